package ui

import (
	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/doctor"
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
	return &settingsScreen{
		name: nameField(a.options().Name), art: scene.For(game.Sumo),
		relay: widget.Field{Limit: maxAddress, Hint: "None: rooms run on this computer"},
	}
}

func (s *settingsScreen) frame(a *app) {
	r := a.sheet("Settings", 860, a.tall(484, 800))
	a.Tabs(r.Top(36, 18), &s.tab, "Player", "Keys", "Network", "Account")
	foot := r.Bottom(38, gap)
	done := foot.Trail(130, 12)
	// Other tabs can change the name and the relay too.
	if s.tab != playerTab {
		s.name.Set(a.options().Name)
	}
	if s.tab != networkTab {
		s.relay.Set(a.options().Relay)
	}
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
