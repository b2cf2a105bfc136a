package menus

import (
	"context"

	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/lan"
	"github.com/shunt/shunt/peer/ui/internal/lang"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/prefs"
	"github.com/shunt/shunt/peer/ui/internal/screen"
	"github.com/shunt/shunt/peer/ui/internal/widget"
	"github.com/shunt/shunt/signal"
)

// nearbyInterval is the seconds between looks for rooms on the local network.
const nearbyInterval = 1.5

// joinScreen takes an invite, and shows the rooms on the local network.
type joinScreen struct {
	*Menus
	invite, name widget.Field
	watch        bool
	problem      string

	finder screen.Poller
	nearby []lan.Room
	page   int
}

func newJoinScreen(m *Menus) *joinScreen {
	return &joinScreen{
		Menus: m,
		// Long enough for a whole forwarded message with the link at its end.
		invite: widget.Field{Limit: 2 * screen.MaxAddress, Hint: "Type the code, or paste the link"},
		name:   prefs.NameField(m.Prefs.Options().Name),
	}
}

func (s *joinScreen) Frame(u *screen.UI) {
	height := float32(256)
	if s.FindLAN != nil {
		height = u.ByShape(450, 620)
	}
	r := u.Sheet("Join a friend", 680, height+u.Growth(3))
	foot, line := r.Bottom(u.Target(46), 12), r.Top(u.Target(60), 0)
	paste := line.Trail(u.ByShape(104, 104-u.Growth(0.75)), screen.Gap)
	before := s.invite.Text()
	entered := u.TextField(line, "Invite", &s.invite)
	if u.Button(u.Reach(paste.Inset(0, 9)), "Paste") {
		s.invite.Set("")
		u.PasteInto(&s.invite)
		u.Focus("Invite")
	}
	if s.invite.Text() != before {
		s.problem = ""
	}
	s.drawParsedInvite(u, r.Top(30, 0))
	line = r.Top(u.Target(screen.RowHeight+4), 10)
	watch := line.Trail(u.ByShape(200, 170)+u.Growth(0.6), screen.Gap)
	name := s.name.Text()
	if entered = u.TextField(line, "Name", &s.name) || entered; s.name.Text() != name {
		s.Prefs.SetName(s.name.Text())
	}
	u.Toggle(watch, "Just watch", &s.watch)
	if s.FindLAN != nil {
		s.listNearby(u, r)
	}
	entered = u.ColourButton(foot.Trail(220, 12), "Join", "Join", paint.Mint) || entered
	if u.BackButton(foot.Lead(130, 0), "Back") || !entered {
		return
	}
	if _, err := signal.ParseInvite(s.invite.Text()); err != nil {
		s.problem = err.Error()
		u.Focus("Invite")
		return
	}
	s.join(s.invite.Text())
}

func (s *joinScreen) join(invite string) {
	o := s.Prefs.Options()
	if s.watch {
		o.Sit = room.Sit{}
	}
	s.Join(invite, o)
}

// drawParsedInvite shows how the text was understood, so that a mistake is seen before joining.
func (s *joinScreen) drawParsedInvite(u *screen.UI, r paint.Rect) {
	text, style := s.problem, paint.Body(14.5, screen.ErrorColour)
	if invite, err := signal.ParseInvite(s.invite.Text()); err == nil {
		text, style = lang.F("Room %s", invite.Code), screen.Note()
		if invite.Relay != "" {
			text = lang.F("Room %s on %s", invite.Code, invite.Relay)
		}
	}
	u.Text(text, r.Left().Plus(12, 0), style.Within(r.W-12))
}

func (s *joinScreen) listNearby(u *screen.UI, r paint.Rect) {
	s.finder.Poll(u, nearbyInterval, func(ctx context.Context) func() {
		rooms, _ := s.FindLAN(ctx) // A computer with no network has no rooms near it.
		return func() { s.nearby = rooms }
	})
	u.Text("On this network", r.Top(24, 4).Left(), paint.Label(16, paint.Grape))
	if len(s.nearby) == 0 {
		u.DrawEmpty(r, "Rooms hosted nearby show up here by themselves.", true)
	}
	from, to := u.Pages(&r, &s.page, len(s.nearby), u.Target(screen.RowHeight)+4)
	for _, found := range s.nearby[from:to] {
		if roomRow(u, r.Top(u.Target(screen.RowHeight), 4), found.Invite, signal.PublicRoom{Name: found.Name, Mode: found.Mode, Players: found.Players, Locked: found.Locked}) {
			s.join(found.Invite)
		}
	}
}
