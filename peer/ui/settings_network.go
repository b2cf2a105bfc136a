package ui

import (
	"context"
	"strings"

	"github.com/shunt/shunt/peer/doctor"
	"github.com/shunt/shunt/peer/ui/internal/paint"
)

func (s *settingsScreen) network(a *app, r, foot paint.Rect) {
	if inBrowser {
		a.Text("This page plays on "+a.relay()+".", r.Top(24, 6).Left().Plus(12, 0), note().Within(r.W-12))
	} else {
		s.chooseRelay(a, &r)
	}
	line := r.Top(row, 2)
	if hide := a.options().RelayOnly; a.Toggle(line, "Hide my address", &hide) {
		a.settings.HideAddress, a.cfg.Options.RelayOnly = hide, false
	}
	effect := "Play then goes through the relay, so others never learn your IP address."
	if a.play != nil && a.play.online() {
		effect = "A change counts from the next room that you enter, not in this one."
	}
	a.Text(effect, r.Top(24, 4).Left().Plus(12, 0), note().Within(r.W-12))
	if a.settings.Services != "" {
		line := r.Top(34, 6)
		if a.Button(line.Trail(150, gap), "Take back") {
			a.forgetInternet()
		}
		a.Paragraph("Invites over the internet may use "+a.settings.Services+".", line.Inset(6, 0).Move(6, 0), paint.Body(13, paint.Grape))
	}
	if a.Tinted(foot.Lead(200, 14), "doctor", "Test the relay", paint.Sky) && !s.examining {
		a.withRelay(func() { s.relay.Set(a.options().Relay); s.examine(a) })
	}
	if last := a.lastRelay(); last != "" && a.options().Relay == "" {
		a.Paragraph("Tests "+last+", where you last played.", foot.Move(0, a.tall(9, 0)), note())
	}
	if s.checks == nil && !s.examining {
		a.drawEmpty(r, "If friends cannot join, test the relay. Real data goes down each path to it, and what to fix shows here.", false)
	}
	s.drawChecks(a, r)
}

func (s *settingsScreen) chooseRelay(a *app, r *paint.Rect) {
	typed := s.relay.Text()
	a.TextField(r.Top(row+4, 2), "Relay", &s.relay)
	address, err := parseRelay(s.relay.Text())
	advice, style := "Rooms that you host are opened here, and friends anywhere can join them.", note()
	switch {
	case strings.TrimSpace(s.relay.Text()) == "":
		address, err, advice = "", nil, "With a relay, your rooms need no tunnel, and go on when you leave."
	case err != nil:
		advice, style.Colour = err.Error(), errorColour
	}
	if s.relay.Text() != typed && err == nil {
		a.setRelay(address)
	}
	a.Text(advice, r.Top(24, 6).Left().Plus(12, 0), style.Within(r.W-12))
}

func (s *settingsScreen) examine(a *app) {
	cfg := doctor.Config{Relay: a.relay(), HostKey: a.options().HostKey}
	s.checks, s.examining = nil, true
	a.background(func(ctx context.Context) func() {
		doctor.Run(ctx, cfg, func(c doctor.Check) { a.post(func() { s.checks = append(s.checks, c) }) })
		return func() { s.examining = false }
	})
}

func (s *settingsScreen) drawChecks(a *app, r paint.Rect) {
	const indent = 122
	style, lines := paint.Body(14, paint.Ink), 0
	for _, check := range s.checks {
		lines += len(a.Wrap(check.Message, style, r.W-indent))
	}
	// Advice on several failures is long, and none of it may be cut off.
	style.Size = min(style.Size, (r.H-8*float32(len(s.checks)))/float32(max(lines, 1))/paint.Leading)
	for _, check := range s.checks {
		text := r
		text.Lead(indent, 0)
		line := r.Top(max(a.Paragraph(check.Message, text, style), 20), 3)
		mark := paint.V(line.X+12, line.Y+9)
		switch {
		case check.Skipped:
			a.InkDisc(mark, 10, paint.Lilac, 2)
		case check.OK:
			a.InkDisc(mark, 10, paint.Mint, 2)
			a.Tick(mark, 5, paint.Ink)
		default:
			a.InkDisc(mark, 10, paint.Red, 2)
			a.Text("!", mark, paint.Label(13, paint.White).Centred())
		}
		a.Text(check.Name, mark.Plus(16, 0), paint.Label(13, paint.Ink).Within(88))
	}
	if s.examining {
		a.Spinner(paint.V(r.X+12, r.Y+12), 11)
	}
}
