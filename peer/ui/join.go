package ui

import (
	"context"
	"fmt"
	"strings"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/game/wire"
	"github.com/shunt/shunt/peer/lan"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/widget"
	"github.com/shunt/shunt/signal"
)

// Seconds between looks for rooms.
const (
	nearbyInterval = 1.5
	listInterval   = 4
)

// poller repeats background work while a screen is showing, one at a time.
type poller struct {
	busy bool
	due  float32
}

func (p *poller) poll(a *app, interval float32, work func(context.Context) func()) {
	if p.busy || a.Time < p.due {
		return
	}
	p.busy, p.due = true, a.Time+interval
	a.background(func(ctx context.Context) func() {
		finish := work(ctx)
		return func() { p.busy = false; finish() }
	})
}

// joinScreen takes an invite, and shows the rooms on the local network.
type joinScreen struct {
	invite, name widget.Field
	watch        bool
	fault        string

	finder poller
	nearby []lan.Room
	page   int
}

func newJoinScreen(a *app) *joinScreen {
	return &joinScreen{
		// Long enough for a whole forwarded message with the link at its end.
		invite: widget.Field{Limit: 2 * maxAddress, Hint: "Type the code, or paste the link"},
		name:   nameField(a.options().Name),
	}
}

func (s *joinScreen) frame(a *app) {
	height := float32(256)
	if a.cfg.FindLAN != nil {
		height = a.tall(450, 620)
	}
	r := a.sheet("Join a friend", 680, height)
	foot, line := r.Bottom(46, 12), r.Top(60, 0)
	paste := line.Trail(104, gap)
	before := s.invite.Text()
	entered := a.TextField(line, "Invite", &s.invite)
	if a.Button(paste.Inset(0, 9), "Paste") {
		s.invite.Set("")
		a.paste(&s.invite)
		a.Focus("Invite")
	}
	if s.invite.Text() != before {
		s.fault = ""
	}
	s.drawReading(a, r.Top(30, 0))
	line = r.Top(row+4, 10)
	watch := line.Trail(a.tall(200, 170), gap)
	name := s.name.Text()
	if entered = a.TextField(line, "Name", &s.name) || entered; s.name.Text() != name {
		a.setName(s.name.Text())
	}
	a.Toggle(watch, "Just watch", &s.watch)
	if a.cfg.FindLAN != nil {
		s.listNearby(a, r)
	}
	entered = a.Tinted(foot.Trail(220, 12), "Join", "Join", paint.Mint) || entered
	if a.backButton(foot.Lead(130, 0), "Back") || !entered {
		return
	}
	if _, err := signal.ParseInvite(s.invite.Text()); err != nil {
		s.fault = err.Error()
		a.Focus("Invite")
		return
	}
	s.join(a, s.invite.Text())
}

func (s *joinScreen) join(a *app, invite string) {
	o := a.options()
	if s.watch {
		o.Sit = room.Sit{}
	}
	a.join(invite, o)
}

// drawReading shows how the text was understood, so that a slip is seen before joining.
func (s *joinScreen) drawReading(a *app, r paint.Rect) {
	text, style := s.fault, paint.Body(14.5, errorColour)
	if invite, err := signal.ParseInvite(s.invite.Text()); err == nil {
		text, style = "Room "+string(invite.Code), note()
		if invite.Relay != "" {
			text += " on " + invite.Relay
		}
	}
	a.Text(text, r.Left().Plus(12, 0), style.Within(r.W-12))
}

func (s *joinScreen) listNearby(a *app, r paint.Rect) {
	s.finder.poll(a, nearbyInterval, func(ctx context.Context) func() {
		rooms, _ := a.cfg.FindLAN(ctx) // A computer with no network has no rooms near it.
		return func() { s.nearby = rooms }
	})
	a.Text("On this network", r.Top(24, 4).Left(), paint.Label(16, paint.Grape))
	if len(s.nearby) == 0 {
		a.drawEmpty(r, "Rooms hosted nearby show up here by themselves.", true)
	}
	from, to := a.Pages(&r, &s.page, len(s.nearby), row+4)
	for _, found := range s.nearby[from:to] {
		if a.roomRow(r.Top(row, 4), found.Invite, signal.PublicRoom{Name: found.Name, Mode: found.Mode, Players: found.Players, Locked: found.Locked}) {
			s.join(a, found.Invite)
		}
	}
}

// drawEmpty stands in for a list that has no rows.
func (a *app) drawEmpty(r paint.Rect, text string, busy bool) {
	a.Box(r, 12, paint.Sand)
	if busy {
		a.Spinner(r.Centre().Plus(0, -26), 16)
	}
	a.Paragraph(text, paint.R(r.X+20, r.Centre().Y-4, r.W-40, r.H/2), note().Centred())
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

// maxListed is how many rooms are fetched. A search reaches the rest.
const maxListed = 200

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
		a.drawEmpty(r, "No public room on "+relay+" matches. Quick Play opens one.", false)
	}
	from, to := a.Pages(&r, &s.page, len(s.rooms), row+4)
	for _, listed := range s.rooms[from:to] {
		invite := signal.Invite{Relay: relay, Code: listed.Code}.String()
		if a.roomRow(r.Top(row, 4), invite, listed) {
			a.named(func() { a.join(invite, a.options()) })
		}
	}
	if a.Tinted(foot.Trail(220, 12), "Quick play", "Quick play", paint.Mint) {
		a.named(a.quickPlay)
	}
	a.backButton(foot.Lead(130, 0), "Back")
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
