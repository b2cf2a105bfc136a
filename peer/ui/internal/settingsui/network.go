package settingsui

import (
	"context"
	"strings"

	"github.com/shunt/shunt/peer"
	"github.com/shunt/shunt/peer/doctor"
	"github.com/shunt/shunt/peer/ui/internal/lang"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/prefs"
	"github.com/shunt/shunt/peer/ui/internal/screen"
)

func (s *settingsScreen) network(u *screen.UI, r, foot paint.Rect) {
	if screen.InBrowser {
		u.NoteRow(&r, lang.F("This page plays on %s.", s.Prefs.Relay()), screen.Note())
	} else {
		s.chooseRelay(u, &r)
	}
	feels := []string{peer.Automatic: "Automatic", peer.Quick: "Quick", peer.Smooth: "Smooth"}
	line, feel := r.Top(u.Target(screen.RowHeight), 2), &s.Prefs.Settings.Feel
	var choice paint.Rect
	if u.Portrait() {
		choice = r.Top(line.H, 2)
	} else {
		choice = line.Trail(line.W*0.55, screen.Gap)
	}
	if hide := s.Prefs.Options().RelayOnly; u.Toggle(line, "Hide my address", &hide) {
		s.Prefs.Settings.HideAddress, s.Prefs.Flags.RelayOnly = hide, false
	}
	*feel = (*feel + u.Choice(choice, "On a slow line", feels[*feel]) + len(feels)) % len(feels)
	effect := "Play then goes through the relay, so others never learn your IP address."
	if u.FocusedID() == "On a slow line" {
		effect = "Quick answers your keys at once. Smooth waits a little, and corrects other cars less."
	}
	if s.Session != nil && s.Session.State().Invite.Code != "" {
		effect = "A change counts from the next room that you enter, not in this one."
	}
	u.NoteRow(&r, effect, screen.Note())
	if s.Prefs.Settings.Services != "" {
		line := r.Top(u.Target(34), 6)
		if u.Button(line.Trail(150, screen.Gap), "Take back") {
			s.forgetInternet()
		}
		u.Paragraph(lang.F("Invites over the internet may use %s.", s.Prefs.Settings.Services), line.Inset(6, 0).Move(6, 0), paint.Body(13, paint.Grape))
	}
	if u.ColourButton(foot.Lead(200, 14), "doctor", "Test the relay", paint.Sky) && !s.doctorRunning {
		s.Prefs.WithRelay(func() { s.relay.Set(s.Prefs.Options().Relay); s.runDoctor(u) })
	}
	if last := s.Prefs.LastRelay(); last != "" && s.Prefs.Options().Relay == "" {
		u.Paragraph(lang.F("Tests %s, where you last played.", last), foot.Move(0, u.ByShape(9, 0)), screen.Note())
	}
	if s.checks == nil && !s.doctorRunning {
		u.DrawEmpty(r, "If friends cannot join, test the relay. Real data goes down each path to it, and what to fix shows here.", false)
	}
	s.drawChecks(u, r)
}

func (s *settingsScreen) chooseRelay(u *screen.UI, r *paint.Rect) {
	typed := s.relay.Text()
	u.TextField(r.Top(u.Target(screen.RowHeight+4), 2), "Relay", &s.relay)
	address, err := prefs.ParseRelay(s.relay.Text())
	advice, style := "Rooms that you host are opened here, and friends anywhere can join them.", screen.Note()
	switch {
	case strings.TrimSpace(s.relay.Text()) == "":
		address, err, advice = "", nil, "With a relay, your rooms need no tunnel, and go on when you leave."
	case err != nil:
		advice, style.Colour = err.Error(), screen.ErrorColour
	}
	if s.relay.Text() != typed && err == nil {
		s.Prefs.SetRelay(address)
	}
	u.NoteRow(r, advice, style)
}

func (s *settingsScreen) runDoctor(u *screen.UI) {
	cfg := doctor.Config{Relay: s.Prefs.Relay(), HostKey: s.Prefs.Options().HostKey}
	s.checks, s.doctorRunning = nil, true
	u.Background(func(ctx context.Context) func() {
		doctor.Run(ctx, cfg, func(c doctor.Check) { u.Post(func() { s.checks = append(s.checks, c) }) })
		return func() { s.doctorRunning = false }
	})
}

func (s *settingsScreen) drawChecks(u *screen.UI, r paint.Rect) {
	const indent = 122
	style, lines := paint.Body(14, paint.Ink), 0
	for _, check := range s.checks {
		lines += len(u.Wrap(check.Message, style, r.W-indent))
	}
	// Advice on several failures is long, and none of it may be cut off.
	style.Size = min(style.Size, (r.H-8*float32(len(s.checks)))/float32(max(lines, 1))/paint.Leading)
	for _, check := range s.checks {
		text := r
		text.Lead(indent, 0)
		line := r.Top(max(u.Paragraph(check.Message, text, style), 20), 3)
		mark := paint.V(line.X+12, line.Y+9)
		switch {
		case check.Skipped:
			u.InkDisc(mark, 10, paint.Lilac, 2)
		case check.OK:
			u.InkDisc(mark, 10, paint.Mint, 2)
			u.Tick(mark, 5, paint.Ink)
		default:
			u.InkDisc(mark, 10, paint.Red, 2)
			u.Text("!", mark, paint.Label(13, paint.White).Centred())
		}
		u.Text(check.Name, mark.Plus(16, 0), paint.Label(13, paint.Ink).Within(88))
	}
	if s.doctorRunning {
		u.Spinner(paint.V(r.X+12, r.Y+12), 11)
	}
}

// forgetInternet takes the player's agreement back, and closes the open room's link.
func (s *settingsScreen) forgetInternet() {
	s.Prefs.Settings.Services = ""
	if s.Session != nil {
		if access := s.Session.Access(); access != nil {
			access.CloseInternet()
		}
	}
}
