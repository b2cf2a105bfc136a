package ui

import (
	"cmp"
	"context"
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/peer/session"
	"github.com/shunt/shunt/peer/settings"
	"github.com/shunt/shunt/peer/ui/internal/editor"
	"github.com/shunt/shunt/peer/ui/internal/input"
	"github.com/shunt/shunt/peer/ui/internal/match"
	"github.com/shunt/shunt/peer/ui/internal/menus"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/prefs"
	"github.com/shunt/shunt/peer/ui/internal/replays"
	"github.com/shunt/shunt/peer/ui/internal/roomui"
	"github.com/shunt/shunt/peer/ui/internal/screen"
	"github.com/shunt/shunt/peer/ui/internal/settingsui"
	"github.com/shunt/shunt/peer/ui/internal/sound"
	"github.com/shunt/shunt/signal"
)

// leaveWait is how long closing the window waits for the room to be told.
const leaveWait = 3 * time.Second

// app gives each package of screens what it needs, and draws the room or the main menu behind them.
type app struct {
	*screen.UI
	cfg  Config
	ctx  context.Context
	quit context.CancelFunc

	prefs   *prefs.Prefs
	menus   *menus.Menus
	replays *replays.Library
	editor  *editor.Workshop
	demo    *match.Demo
	phones  *roomui.Phones
	play    *roomui.Play // nil outside a room
}

func newApp(ctx context.Context, cfg Config, source input.Source) *app {
	clipboard, files := systemServices()
	cfg.Clipboard, cfg.Files = cmp.Or(cfg.Clipboard, clipboard), cmp.Or(cfg.Files, files)
	cfg.Logger = cmp.Or(cfg.Logger, slog.New(slog.DiscardHandler))
	if cfg.Launcher.Identity == nil {
		guest := signal.NewIdentity()
		cfg.Launcher.Identity = func() signal.Identity { return guest }
	}
	a := &app{cfg: cfg}
	a.ctx, a.quit = context.WithCancel(ctx)
	a.UI = screen.New(a.ctx, source, cfg.Clipboard)
	a.phones = &roomui.Phones{Serve: cfg.ServePhones, Relay: cfg.Options.Relay, Dial: cfg.Launcher.Dial}
	a.demo = match.NewDemo(a.Kit)
	var notices []string
	a.prefs, notices = prefs.Load(a.UI, cfg.Settings, cfg.Options, cfg.Logger)
	a.replays = &replays.Library{UI: a.UI, Folder: cfg.Replays, Files: cfg.Files, Settings: &a.prefs.Settings}
	a.menus = &menus.Menus{
		UI: a.UI, Prefs: a.prefs, Launcher: cfg.Launcher, FindLAN: cfg.FindLAN, Divert: cfg.Divert, MyRooms: cfg.MyRooms,
		Enter: a.enter, OpenReplays: a.replays.Open, OpenSettings: a.openSettings, Quit: a.quit,
	}
	a.editor = a.newWorkshop()
	a.menus.OpenEditor = a.editor.Open

	if cfg.Session != nil {
		a.menus.Connect(cfg.Session, menus.Attempt{Invite: cfg.Invite, Options: cfg.Options, Hosting: cfg.Invite == ""})
	}
	if cfg.Replay != nil {
		a.replays.Watch(cfg.Replay)
	}
	if notices = slices.Concat(cfg.Notices, notices); len(notices) > 0 {
		a.Push(&screen.Message{Title: "Heads up", Text: strings.Join(notices, "\n")})
	}
	if cfg.Session == nil && cfg.Invite != "" {
		a.menus.JoinAtStart(cfg.Invite, cfg.Options)
	}
	return a
}

// frame reads the input and draws everything, for a window of a size in pixels.
func (a *app) frame(pixels paint.Vec, dt float32) {
	a.RunFrame(pixels, dt, a.drawBehind)
	if a.In.Dropped != nil {
		a.editor.OpenDropped(a.In.Dropped)
	}
	if a.In.KeyPressed(ebiten.KeyF11) {
		a.prefs.Settings.Fullscreen = !a.prefs.Settings.Fullscreen
	}
	a.Synth.SetVolume(float32(a.prefs.Settings.Volume) / settings.MaxVolume)
	a.Synth.SetMusic(a.tune(), float32(a.prefs.Settings.Music)/settings.MaxVolume)
	a.prefs.SaveSoon()
	if a.play == nil {
		a.phones.Wait()
	}
}

// tune is the music for what is showing. Countdowns and results have sounds of their own.
func (a *app) tune() sound.Tune {
	switch {
	case a.play == nil || a.play.World.Match.Phase == game.Lobby:
		return sound.MenuTune
	case a.play.World.Match.Phase != game.Playing:
		return sound.NoTune
	case a.play.World.Rules.Mode == game.Ships:
		return sound.ShipTune
	}
	return sound.CarTune
}

func (a *app) drawBehind(top screen.Screen) {
	if a.play != nil {
		a.play.Frame(a.UI, top)
	} else if _, covers := top.(*replays.Viewer); !covers && !a.editor.Covers() {
		a.demo.Frame(a.Kit, top == nil)
		if top == nil {
			a.menus.DrawTitle(a.UI)
		}
	}
	if a.editor.Covers() {
		a.editor.DrawBehind(top)
	}
}

// enter shows a session's room, and reports false if it has no world yet.
func (a *app) enter(s *session.Session, how menus.Attempt) bool {
	a.play = roomui.New(a.UI, roomui.Config{
		Session: s, Options: how.Options, BuiltIn: how.Hosting && how.Options.Relay == "",
		Prefs: a.prefs, Phones: a.phones, Replays: a.replays, Arenas: a.cfg.Arenas, Share: a.cfg.Share,
		Leave: a.leave, OpenSettings: a.openSettings, OpenEditor: a.editor.Open, Join: a.menus.Join,
	})
	return a.play != nil
}

func (a *app) openSettings() {
	cfg := settingsui.Config{
		Prefs: a.prefs, Launcher: a.cfg.Launcher, ReplaceIdentity: a.cfg.ReplaceIdentity, FormerIdentities: a.cfg.FormerIdentities,
		Files: a.cfg.Files, CanRecord: a.cfg.Replays != "",
	}
	if a.play != nil {
		cfg.Session = a.play.Session
	}
	a.Push(settingsui.New(cfg))
}

// leave quits the room, if there is one, for the main menu.
func (a *app) leave() {
	a.menus.LeaveRooms()
	a.play = nil
	a.CloseAll()
	a.Synth.Stop()
	a.Focus("")
}

// close saves the settings and leaves any room.
func (a *app) close() {
	a.quit()
	a.leave()
	a.prefs.Save()
	a.editor.Close()
	a.phones.Close()
	a.menus.Wait(leaveWait)
}
