package menus

import (
	"context"
	"fmt"
	"strings"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/wire"
	"github.com/shunt/shunt/peer/ui/internal/lang"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/screen"
	"github.com/shunt/shunt/peer/ui/internal/widget"
	"github.com/shunt/shunt/signal"
)

const (
	// maxListed is how many rooms are fetched. A search reaches the rest.
	maxListed    = 200
	listInterval = 4 // seconds
)

// roomList is a relay's public rooms.
type roomList struct {
	*Menus
	search widget.Field
	filter signal.RoomFilter

	lister screen.Poller
	rooms  []signal.PublicRoom
	loaded bool
	err    error
	page   int
}

func newRoomList(m *Menus) *roomList {
	return &roomList{
		Menus:  m,
		search: widget.Field{Limit: signal.MaxName, Hint: "Room name"},
		filter: signal.RoomFilter{Game: wire.Version, Limit: maxListed},
	}
}

func (s *roomList) Frame(u *screen.UI) {
	relay := s.Prefs.Relay()
	r := u.Sheet("Room list", 860, u.ByShape(484, 860))
	foot := r.Bottom(u.Target(44), 12)
	s.editFilter(u, &r)
	filter := s.filter
	s.lister.Poll(u, listInterval, func(ctx context.Context) func() {
		rooms, err := signal.ListRooms(ctx, relay, filter)
		return func() { s.rooms, s.err, s.loaded = rooms, err, true }
	})
	switch {
	case s.err != nil:
		u.DrawEmpty(r, screen.Sentence(s.err.Error()), false)
	case !s.loaded:
		u.DrawEmpty(r, lang.F("Asking %s", relay), true)
	case len(s.rooms) == 0:
		u.DrawEmpty(r, lang.F("No public room on %s matches. Quick play opens one.", relay), false)
	}
	from, to := u.Pages(&r, &s.page, len(s.rooms), u.Target(screen.RowHeight)+4)
	for _, listed := range s.rooms[from:to] {
		invite := signal.Invite{Relay: relay, Code: listed.Code}.String()
		if roomRow(u, r.Top(u.Target(screen.RowHeight), 4), invite, listed) {
			s.Prefs.WithName(func() { s.Join(invite, s.Prefs.Options()) })
		}
	}
	if u.ColourButton(foot.Trail(u.ByShape(220, 170), 12), "Quick play", "Quick play", paint.Mint) {
		s.Prefs.WithName(s.quickPlay)
	}
	back := foot.Lead(u.ByShape(130, 110), 12)
	if !screen.InBrowser && u.Button(foot.Lead(min(foot.W, 200), 0), "Change relay") {
		s.Prefs.AskRelay(func() { u.Pop(); u.Push(newRoomList(s.Menus)) })
	}
	u.BackButton(back, "Back")
}

func (s *roomList) editFilter(u *screen.UI, r *paint.Rect) {
	// typingPause is the seconds after a change before the relay is asked.
	const typingPause = 0.3
	filter, line := s.filter, r.Top(u.Target(screen.RowHeight+2), 10)
	search := line
	if u.Portrait() {
		line = r.Top(u.Target(screen.RowHeight+2), 10)
	} else {
		search = line.Lead(330, screen.Gap)
	}
	u.TextField(search, "Search", &s.search)
	filter.Search = strings.TrimSpace(s.search.Text())
	modes, shown := []string{""}, "Any"
	for _, mode := range game.Modes() {
		modes = append(modes, mode.String())
	}
	if filter.Mode != "" {
		shown = modeName(filter.Mode)
	}
	open := line.Trail(190, screen.Gap)
	filter.Mode = screen.Cycle(modes, filter.Mode, u.Choice(line, "Game", shown))
	u.Toggle(open, "Open only", &filter.Open)
	if filter != s.filter {
		s.filter, s.page, s.lister.Due = filter, 0, u.Time+typingPause
	}
}

// roomRow is a room in a list. It reports whether it was chosen.
func roomRow(u *screen.UI, r paint.Rect, id string, listed signal.PublicRoom) bool {
	use := u.Area(id, r)
	r = u.Row(r, "", use.Focused)
	small := paint.Body(14, paint.Grape).Ended()
	if listed.Ping > 0 {
		u.Text(fmt.Sprintf("~%d ms", max(listed.Ping.Milliseconds(), 1)), r.Trail(64, 6).Right(), small.Within(64))
	}
	players := lang.N(listed.Players, "%d player", "%d players")
	if listed.Capacity > 0 {
		players = fmt.Sprintf("%d/%d", listed.Players, listed.Capacity)
	}
	u.Text(players, r.Trail(66, 6).Right(), small.Within(66))
	u.Text(modeName(listed.Mode), r.Trail(84, 6).Right(), small.Within(84))
	if listed.Locked {
		lock := r.Lead(16, 8).Centre()
		u.Frame(paint.Around(lock.Plus(0, -3), 11, 14), 5.5, paint.Ink, 2.2)
		u.InkBox(paint.Around(lock.Plus(0, 3), 16, 12), 3, paint.Orange, 2)
	}
	u.Text(screen.RoomTitle(listed.Name), r.Left(), paint.Body(17, paint.Ink).Within(r.W))
	return use.Clicked
}

func modeName(id string) string {
	for _, mode := range game.Modes() {
		if mode.String() == id {
			return mode.About().Name
		}
	}
	return id
}
