package ui

import (
	"context"

	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/lan"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/widget"
	"github.com/shunt/shunt/signal"
)

// nearbyInterval is the seconds between looks for rooms on the local network.
const nearbyInterval = 1.5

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
