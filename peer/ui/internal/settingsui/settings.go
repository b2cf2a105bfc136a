// Package settingsui is the settings screen, with its tabs for the player, keys, network and account.
package settingsui

import (
	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/doctor"
	"github.com/shunt/shunt/peer/session"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/prefs"
	"github.com/shunt/shunt/peer/ui/internal/scene"
	"github.com/shunt/shunt/peer/ui/internal/screen"
	"github.com/shunt/shunt/peer/ui/internal/widget"
	"github.com/shunt/shunt/signal"
)

// The tabs of the settings.
const (
	playerTab = iota
	keysTab
	networkTab
	accountTab
)

// Config is what the settings screen needs. ui.Config describes the fields that it shares.
type Config struct {
	Prefs            *prefs.Prefs
	Launcher         session.Launcher
	ReplaceIdentity  func(signal.Identity) error
	FormerIdentities func() []signal.Identity
	Files            screen.Files
	// CanRecord says that there is a folder for replays.
	CanRecord bool
	// Session is the room that the player is in, or nil.
	Session *session.Session
}

type settingsScreen struct {
	*Config
	tab         int
	name, relay widget.Field
	art         scene.Scene
	account     accountPage

	// checks are the doctor's findings so far.
	checks        []doctor.Check
	doctorRunning bool
}

// New returns the settings screen.
func New(cfg Config) screen.Screen {
	return &settingsScreen{
		Config: &cfg, account: accountPage{Config: &cfg},
		name: prefs.NameField(cfg.Prefs.Options().Name), art: scene.For(game.Sumo),
		relay: widget.Field{Limit: screen.MaxAddress, Hint: "None: rooms run on this computer"},
	}
}

func (s *settingsScreen) Frame(u *screen.UI) {
	growingRows := [...]float32{playerTab: u.ByShape(6, 10), keysTab: u.ByShape(8, 13), networkTab: u.ByShape(6, 2), accountTab: u.ByShape(7, 10)}
	r := u.Sheet("Settings", 860, u.ByShape(484, 800)+u.Growth(growingRows[s.tab]))
	u.Tabs(r.Top(u.Target(36), 18), &s.tab, "Player", "Keys", "Network", "Account")
	foot := r.Bottom(u.Target(38), screen.Gap)
	done := foot.Trail(130, 12)
	// Other tabs can change the name and the relay too.
	if s.tab != playerTab {
		s.name.Set(s.Prefs.Options().Name)
	}
	if s.tab != networkTab {
		s.relay.Set(s.Prefs.Options().Relay)
	}
	switch s.tab {
	case playerTab:
		s.player(u, r, foot)
	case keysTab:
		s.keys(u, r, foot)
	case networkTab:
		s.network(u, r, foot)
	case accountTab:
		s.account.draw(u, r)
	}
	u.BackButton(done, "Done")
}

func (s *settingsScreen) player(u *screen.UI, r, foot paint.Rect) {
	left, right := u.Halves(r, 330+u.Growth(3))
	name := s.name.Text()
	if u.TextField(left.Top(u.Target(screen.RowHeight+4), screen.Gap), "Name", &s.name); s.name.Text() != name {
		s.Prefs.SetName(s.name.Text())
	}
	if s.Session != nil && u.FocusedID() == "Name" {
		u.Paragraph("A new name shows in the next room that you enter.", foot, screen.Note())
	}
	pitch, across := u.Target(44)+4, min(room.Colours/2, int((left.W+4)/(u.Target(0)+4)))
	colours := left.Bottom(pitch*float32((room.Colours+across-1)/across)-4, screen.Gap)
	for c := range room.Colour(room.Colours) {
		look := scene.LookOf(c)
		cell := paint.R(colours.X, colours.Y+float32(int(c)/across)*pitch, colours.W, pitch-4).Column(int(c)%across, across, 4)
		use := u.Area(look.Name, cell)
		if use.Clicked {
			s.Prefs.Settings.Colour = int(c)
		}
		if use.Focused {
			u.InkBox(cell, 10, paint.Yellow, 3)
		} else if s.Prefs.Settings.Colour == int(c) {
			u.Box(cell, 10, paint.Grape)
		}
		look.Badge(u.Canvas, cell.Centre(), 17)
	}
	look := scene.LookOf(room.Colour(s.Prefs.Settings.Colour))
	u.InkBox(left, 12, look.Own.Mix(paint.White, 0.6), 3)
	u.FillPattern(left.Inset(3, 3), 9, paint.Dots, 9, look.Own.Fade(0.3))
	s.art.Portrait(u.Canvas, left.Centre().Plus(left.W*0.2, 16), min(left.H*0.72, 140), u.Time*0.9, look)
	u.Text(look.Name, left.Left().Plus(18, 0), paint.Headline(30, paint.White).Within(left.W*0.44))

	s.language(u, right.Top(u.Target(screen.RowHeight+4), screen.Gap), foot)
	u.Slider(right.Top(u.Target(screen.RowHeight+4), screen.Gap), "Volume", &s.Prefs.Settings.Volume)
	u.Slider(right.Top(u.Target(screen.RowHeight+4), screen.Gap), "Music", &s.Prefs.Settings.Music)
	u.Toggle(right.Top(u.Target(screen.RowHeight+4), screen.Gap), "Fullscreen", &s.Prefs.Settings.Fullscreen)
	u.Toggle(right.Top(u.Target(screen.RowHeight+4), screen.Gap), "Screen shake", &s.Prefs.Settings.Shake)
	if s.CanRecord {
		u.Toggle(right.Top(u.Target(screen.RowHeight+4), screen.Gap), "Record every match", &s.Prefs.Settings.Record)
	}
}
