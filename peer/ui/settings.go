package ui

import (
	"context"
	"fmt"
	"strings"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/doctor"
	"github.com/shunt/shunt/peer/settings"
	"github.com/shunt/shunt/peer/ui/internal/couch"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/scene"
	"github.com/shunt/shunt/peer/ui/internal/widget"
)

// The tabs of the settings.
const (
	playerTab = iota
	keysTab
	networkTab
	accountTab
)

type settingsScreen struct {
	tab         int
	name, relay widget.Field
	art         scene.Scene
	account     accountPage

	// checks are the doctor's findings so far.
	checks    []doctor.Check
	examining bool
}

func newSettingsScreen(a *app) *settingsScreen {
	s := &settingsScreen{
		name: nameField(a.options().Name), art: scene.For(game.Sumo),
		relay: widget.Field{Limit: maxAddress, Hint: "None: host on this network only"},
	}
	s.relay.Set(a.options().Relay)
	return s
}

func (s *settingsScreen) frame(a *app) {
	r := a.sheet("Settings", 860, a.tall(484, 800))
	a.Tabs(r.Top(36, 18), &s.tab, "Player", "Keys", "Network", "Account")
	foot := r.Bottom(38, gap)
	done := foot.Trail(130, 12)
	switch s.tab {
	case playerTab:
		s.player(a, r, foot)
	case keysTab:
		s.keys(a, r, foot)
	case networkTab:
		s.network(a, r, foot)
	case accountTab:
		s.account.frame(a, r)
	}
	a.backButton(done, "Done")
}

func (s *settingsScreen) player(a *app, r, foot paint.Rect) {
	left, right := a.halves(r, 330)
	name := s.name.Text()
	if a.TextField(left.Top(row+4, gap), "Name", &s.name); s.name.Text() != name {
		a.setName(s.name.Text())
	}
	if a.play != nil && a.FocusedID() == "Name" {
		a.Paragraph("A new name shows in the next room that you enter.", foot, note())
	}
	for c := range room.Colour(room.Colours) {
		const across = room.Colours / 2
		look := scene.LookOf(c)
		cell := paint.R(left.X, left.Y+left.H-92+float32(c/across)*48, left.W, 44).Column(int(c%across), across, 4)
		use := a.Area(look.Name, cell)
		if use.Clicked {
			a.settings.Colour = int(c)
		}
		if use.Lit {
			a.InkBox(cell, 10, paint.Yellow, 3)
		} else if a.settings.Colour == int(c) {
			a.Box(cell, 10, paint.Grape)
		}
		look.Badge(a.Canvas, cell.Centre(), 17)
	}
	left.Bottom(92, gap)
	look := scene.LookOf(room.Colour(a.settings.Colour))
	a.InkBox(left, 12, look.Own.Mix(paint.White, 0.6), 3)
	a.Print(left.Inset(3, 3), 9, paint.Dots, 9, look.Own.Fade(0.3))
	s.art.Portrait(a.Canvas, left.Centre().Plus(left.W*0.2, 16), left.H*0.72, a.Time*0.9, look)
	a.Text(look.Name, left.Left().Plus(18, 0), paint.Headline(30, paint.White).Within(left.W*0.44))

	a.Slider(right.Top(row+4, gap), "Volume", &a.settings.Volume)
	a.Toggle(right.Top(row+4, gap), "Fullscreen", &a.settings.Fullscreen)
	a.Toggle(right.Top(row+4, gap), "Screen shake", &a.settings.Shake)
	if a.cfg.Replays != "" {
		a.Toggle(right.Top(row+4, gap), "Record every match", &a.settings.Record)
	}
}

func (s *settingsScreen) keys(a *app, r, foot paint.Rect) {
	const height = 37
	first, second := a.halves(r, 7*(height+5))
	for layout, column := range [...]paint.Rect{first, second} {
		a.Text([...]string{"First player", "Second player"}[layout], column.Top(22, 2).Left(), paint.Label(16, paint.Grape))
		for action, verb := range s.art.Verbs() {
			line := column.Top(height, 5)
			use := a.Area(fmt.Sprint(verb, layout), line)
			key := a.In.Label(a.keys[layout][action])
			a.KeyCap(a.Row(line, verb, use.Lit).Right().Plus(-a.KeyCapWidth(key), -1), key)
			if use.Clicked {
				a.push(&keyCapture{layout, settings.Action(action), verb})
			}
		}
	}
	if a.Button(foot.Lead(150, 14), "Reset keys") {
		a.settings.Keys = settings.Default().Keys
		a.keys, _ = couch.KeymapOf(a.settings)
	}
	a.Paragraph("Alone at the keyboard, you can use either set.", foot.Move(0, a.tall(9, 0)), note())
}

// keyCapture waits for the key to bind to an action.
type keyCapture struct {
	layout int
	action settings.Action
	verb   string
}

func (c *keyCapture) frame(a *app) {
	r := a.sheet(c.verb, 420, 180)
	cancel := r.Bottom(40, gap).Inset(r.W/2-70, 0)
	a.Text("Press the key to use.", r.Centre(), paint.Body(20, paint.Ink).Centred())
	for _, key := range a.In.Struck {
		switch {
		case key == ebiten.KeyEscape:
		case couch.Reserved(key):
			a.toast("The game needs "+a.In.Label(key)+" for itself. Pick another key.", paint.Orange)
			return
		default:
			a.settings.Bind(c.layout, c.action, key.String())
			a.keys, _ = couch.KeymapOf(a.settings)
			a.pop()
			return
		}
	}
	a.backButton(cancel, "Cancel")
}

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
	if a.Tinted(foot.Lead(200, 0), "doctor", "Test the relay", paint.Sky) && !s.examining {
		a.withRelay(func() { s.relay.Set(a.options().Relay); s.examine(a) })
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
		address, err, advice = "", nil, "With a relay, friends in other homes can join your rooms."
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
