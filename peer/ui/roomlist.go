package ui

import (
	"context"
	"fmt"
	"strings"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/wire"
	"github.com/shunt/shunt/peer/ui/internal/paint"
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
	search widget.Field
	filter signal.RoomFilter

	lister poller
	rooms  []signal.PublicRoom
	loaded bool
	err    error
	page   int
}

func newRoomList() *roomList {
	return &roomList{
		search: widget.Field{Limit: signal.MaxName, Hint: "Room name"},
		filter: signal.RoomFilter{Game: wire.Version, Limit: maxListed},
	}
}

func (s *roomList) frame(a *app) {
	relay := a.relay()
	r := a.sheet("Room list", 860, a.tall(484, 860))
	foot := r.Bottom(44, 12)
	s.editFilter(a, &r)
	filter := s.filter
	s.lister.poll(a, listInterval, func(ctx context.Context) func() {
		rooms, err := signal.ListRooms(ctx, relay, filter)
		return func() { s.rooms, s.err, s.loaded = rooms, err, true }
	})
	switch {
	case s.err != nil:
		a.drawEmpty(r, sentence(s.err.Error()), false)
	case !s.loaded:
		a.drawEmpty(r, "Asking "+relay, true)
	case len(s.rooms) == 0:
		a.drawEmpty(r, "No public room on "+relay+" matches. Quick play opens one.", false)
	}
	from, to := a.Pages(&r, &s.page, len(s.rooms), row+4)
	for _, listed := range s.rooms[from:to] {
		invite := signal.Invite{Relay: relay, Code: listed.Code}.String()
		if a.roomRow(r.Top(row, 4), invite, listed) {
			a.named(func() { a.join(invite, a.options()) })
		}
	}
	if a.Tinted(foot.Trail(a.tall(220, 170), 12), "Quick play", "Quick play", paint.Mint) {
		a.named(a.quickPlay)
	}
	back := foot.Lead(a.tall(130, 110), 12)
	if !inBrowser && a.Button(foot.Lead(min(foot.W, 200), 0), "Change relay") {
		a.askRelay(func() { a.pop(); a.push(newRoomList()) })
	}
	a.backButton(back, "Back")
}

func (s *roomList) editFilter(a *app, r *paint.Rect) {
	// typingPause is the seconds after a change before the relay is asked.
	const typingPause = 0.3
	filter, line := s.filter, r.Top(row+2, 10)
	search := line
	if a.Portrait() {
		line = r.Top(row+2, 10)
	} else {
		search = line.Lead(330, gap)
	}
	a.TextField(search, "Search", &s.search)
	filter.Search = strings.TrimSpace(s.search.Text())
	modes, shown := []string{""}, "Any"
	for _, mode := range game.Modes() {
		modes = append(modes, mode.String())
	}
	if filter.Mode != "" {
		shown = modeName(filter.Mode)
	}
	open := line.Trail(190, gap)
	filter.Mode = cycle(modes, filter.Mode, a.Choice(line, "Game", shown))
	a.Toggle(open, "Open only", &filter.Open)
	if filter != s.filter {
		s.filter, s.page, s.lister.due = filter, 0, a.Time+typingPause
	}
}

// roomRow is a room in a list. It reports whether it was chosen.
func (a *app) roomRow(r paint.Rect, id string, listed signal.PublicRoom) bool {
	use := a.Area(id, r)
	r = a.Row(r, "", use.Lit)
	small := paint.Body(14, paint.Grape).Ended()
	if listed.Ping > 0 {
		a.Text(fmt.Sprintf("~%d ms", max(listed.Ping.Milliseconds(), 1)), r.Trail(64, 6).Right(), small.Within(64))
	}
	players := plural(listed.Players, "player")
	if listed.Capacity > 0 {
		players = fmt.Sprintf("%d/%d", listed.Players, listed.Capacity)
	}
	a.Text(players, r.Trail(66, 6).Right(), small.Within(66))
	a.Text(modeName(listed.Mode), r.Trail(84, 6).Right(), small.Within(84))
	if listed.Locked {
		lock := r.Lead(16, 8).Centre()
		a.Frame(paint.Around(lock.Plus(0, -3), 11, 14), 5.5, paint.Ink, 2.2)
		a.InkBox(paint.Around(lock.Plus(0, 3), 16, 12), 3, paint.Orange, 2)
	}
	a.Text(listed.Name, r.Left(), paint.Body(17, paint.Ink).Within(r.W))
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
