package ui

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/shunt/shunt/game/replay"
	"github.com/shunt/shunt/peer/session"
	"github.com/shunt/shunt/peer/settings"
	"github.com/shunt/shunt/peer/ui/internal/couch"
	"github.com/shunt/shunt/peer/ui/internal/input"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/sound"
	"github.com/shunt/shunt/peer/ui/internal/widget"
	"github.com/shunt/shunt/signal"
)

// Screens are laid out in drawing units. The window is at least this many
// across, one way up or the other.
const longSide, shortSide = 960, 540

const (
	// saveDelay is the seconds that settings wait to be saved, so that typing a
	// name or dragging a slider writes once.
	saveDelay = 0.5
	// leaveWait bounds how long closing the window waits for goodbyes to be sent.
	leaveWait = 3 * time.Second
	// warmUp is the frames drawn before Config.Invite is joined. The first ones compile
	// code and shaders, and can stall a slow device for longer than a join may take.
	warmUp = 4
)

// screen is a menu. The one on top is drawn, over the game or the demo.
type screen interface {
	// frame draws the screen and acts on its controls.
	frame(a *app)
}

// app is the whole interface, apart from the window that shows it.
type app struct {
	*widget.Kit
	cfg  Config
	ctx  context.Context
	quit context.CancelFunc
	// finished carries the results of background work to the next frame.
	finished chan func()
	drawn    int // frames

	settings, saved settings.Settings
	unsavedFor      float32
	keys            couch.Keymap

	stack []stacked
	demo  *demo
	play  *play // nil outside a room
	// lastMatch is nil until a match has been seen.
	lastMatch *replay.Tape
	// sessions are those started here, kept until they have said goodbye.
	sessions []*session.Session
	toasts   []toast
}

type stacked struct {
	screen screen
	// opener is the control that had the focus beneath it.
	opener string
}

func newApp(ctx context.Context, cfg Config, source input.Source) *app {
	clipboard, files := systemServices()
	cfg.Clipboard, cfg.Files = cmp.Or(cfg.Clipboard, clipboard), cmp.Or(cfg.Files, files)
	cfg.Logger = cmp.Or(cfg.Logger, slog.New(slog.DiscardHandler))
	if cfg.Launcher.Identity == nil {
		guest := signal.NewIdentity()
		cfg.Launcher.Identity = func() signal.Identity { return guest }
	}
	a := &app{
		Kit: &widget.Kit{Canvas: paint.NewCanvas(), In: input.New(source), Synth: &sound.Synth{}},
		cfg: cfg, finished: make(chan func()), settings: cfg.Settings.Get(),
	}
	a.ctx, a.quit = context.WithCancel(ctx)
	a.Paste, a.saved, a.demo = a.paste, a.settings, newDemo(a.Kit)

	notices := slices.Clone(cfg.Notices)
	if problem := cfg.Settings.Problem(); problem != "" {
		notices = append(notices, problem)
	}
	var unknown []string
	if a.keys, unknown = couch.KeymapOf(a.settings); unknown != nil {
		notices = append(notices, fmt.Sprintf("Your settings name keys that cannot be used, %q, so the usual ones stand in.", unknown))
	}
	if cfg.Session != nil {
		a.enter(cfg.Session, attempt{invite: cfg.Invite, options: cfg.Options, hosting: cfg.Invite == ""})
	}
	if cfg.Replay != nil {
		a.watch(cfg.Replay)
	}
	if len(notices) > 0 {
		a.push(&message{title: "Heads up", text: strings.Join(notices, "\n")})
	}
	return a
}

// frame reads the input and draws everything, for a window of a size in pixels.
func (a *app) frame(pixels paint.Vec, dt float32) {
	scale := max(min(max(pixels.X, pixels.Y)/longSide, min(pixels.X, pixels.Y)/shortSide), 0.01)
	a.In.Update(dt, scale)
	a.Reset(scale)
	a.Begin(paint.R(0, 0, pixels.X/scale, pixels.Y/scale), dt)
	for more := true; more; {
		select {
		case finish := <-a.finished:
			finish()
		default:
			more = false
		}
	}
	if a.In.Hit(ebiten.KeyF11) {
		a.settings.Fullscreen = !a.settings.Fullscreen
	}

	top := a.top()
	if a.play != nil {
		a.play.frame(a, top)
	} else if _, covers := top.(*viewer); !covers {
		a.demo.frame(a.Kit, top == nil)
		if top == nil {
			a.title()
		}
	}
	// A screen opened in this frame waits for the next, with fresh input.
	if top != nil && a.top() == top {
		top.frame(a)
	}
	a.drawToasts()
	a.End()
	if a.drawn++; a.drawn == warmUp && a.cfg.Session == nil && a.cfg.Invite != "" {
		a.join(a.cfg.Invite, a.cfg.Options)
	}

	a.Synth.SetVolume(float32(a.settings.Volume) / settings.MaxVolume)
	if a.settings == a.saved {
		a.unsavedFor = 0
	} else if a.unsavedFor += dt; a.unsavedFor > saveDelay {
		a.save()
	}
}

func (a *app) save() {
	a.saved = a.settings
	if err := a.cfg.Settings.Update(func(s *settings.Settings) {
		last := s.LastRelay
		*s, s.LastRelay = a.settings, last
	}); err != nil {
		a.cfg.Logger.Warn("settings were not saved", "reason", err)
		a.warn(err)
	}
}

// close saves the settings and leaves any room.
func (a *app) close() {
	a.quit()
	a.leave()
	if a.settings != a.saved {
		a.save()
	}
	deadline := time.After(leaveWait)
	for _, s := range a.sessions {
		select {
		case <-s.Done():
		case <-deadline:
			return
		}
	}
}

func (a *app) push(s screen) {
	a.stack = append(a.stack, stacked{s, a.FocusedID()})
	a.Focus("")
}

func (a *app) pop() {
	last := len(a.stack) - 1
	a.Focus(a.stack[last].opener)
	a.stack = a.stack[:last]
}

// top is the screen that is drawn, or nil.
func (a *app) top() screen {
	if len(a.stack) == 0 {
		return nil
	}
	return a.stack[len(a.stack)-1].screen
}

// showing reports whether a screen is still open.
func (a *app) showing(s screen) bool {
	return slices.ContainsFunc(a.stack, func(open stacked) bool { return open.screen == s })
}

func (a *app) paste(into *widget.Field) {
	a.background(func(context.Context) func() {
		text, err := a.cfg.Clipboard.Paste()
		return func() {
			if err != nil {
				a.warn(fmt.Errorf("nothing was pasted: %w", err))
			}
			into.Insert(strings.TrimSpace(text))
		}
	})
}

// copyText puts text on the clipboard, and says so using what it is called.
func (a *app) copyText(called, text string) {
	a.background(func(context.Context) func() {
		if err := a.cfg.Clipboard.Copy(text); err != nil {
			return func() { a.warn(fmt.Errorf("nothing was copied: %w", err)) }
		}
		return func() { a.toast(called+" copied", paint.Mint) }
	})
}
