//go:build !js

package main

import (
	"cmp"
	"context"
	"io"
	"log/slog"
	"sync"
	"sync/atomic"

	"github.com/shunt/shunt/cmd/internal/version"
	"github.com/shunt/shunt/cmd/internal/webhook"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer"
	"github.com/shunt/shunt/peer/script"
	"github.com/shunt/shunt/peer/session"
	"github.com/shunt/shunt/peer/settings"
	"github.com/shunt/shunt/signal"
)

// An app is what the commands share for one run of the program.
type app struct {
	ctx        context.Context
	flags      commonFlags
	dir        string
	dirErr     error // why dir must not be made
	settings   *settings.File
	home       *signal.Home // nil until openHome
	out        *output
	log        *slog.Logger
	recording  recording
	background sync.WaitGroup
	failure    atomic.Pointer[signal.Error] // of the latest session

	scriptFlags scriptFlags
	script      *script.Script  // nil without --commands
	webhook     *webhook.Poster // nil without --webhook
}

func newApp(ctx context.Context, flags commonFlags, stdout, stderr io.Writer) *app {
	a := &app{ctx: ctx, flags: flags, dir: flags.Home, out: newOutput(stdout, stderr, flags.JSON)}
	if a.dir == "" {
		if a.dir, a.dirErr = defaultHome(); a.dir == localHome && a.dirErr == nil {
			a.out.note("HOME is not set, so your account and settings are in %s in the working folder. Name a safer folder with --home.", localHome)
		}
	}
	level := slog.LevelWarn
	if flags.Verbose {
		level = slog.LevelDebug
	}
	a.log = slog.New(slog.NewTextHandler(a.out.stderr, &slog.HandlerOptions{Level: level}))
	a.settings = settings.Open(settings.Dir(a.dir))
	if problem := a.settings.Problem(); problem != "" {
		a.out.note("%s", problem)
	}
	return a
}

func (a *app) openHome() (err error) {
	if a.dirErr != nil {
		return badFile(a.dirErr)
	}
	if a.home, err = signal.OpenHome(a.dir); err == nil && a.home.SetAside != "" {
		a.out.note("%s", a.accountSetAside())
	}
	return err
}

func (a *app) accountSetAside() string {
	return "Your account file was damaged, so you have a new account. The old file is kept as " + a.home.SetAside + "."
}

func (a *app) close() {
	a.background.Wait()
	if a.home != nil {
		_ = a.home.Close() // exiting releases the lock too
	}
	if a.webhook != nil {
		a.webhook.Close()
	}
	a.out.close()
}

// relay is the relay that the player has chosen, or "".
func (a *app) relay() string {
	return cmp.Or(a.flags.Relay, a.settings.Get().Relay, version.DefaultRelay())
}

// knownRelay is the relay to ask about rooms and accounts.
func (a *app) knownRelay() (string, error) {
	if relay := cmp.Or(a.relay(), a.settings.Get().LastRelay); relay != "" {
		return relay, nil
	}
	return "", usage("name a relay with --relay")
}

// options merges the flags over the settings.
func (a *app) options() session.Options {
	saved := a.settings.Get()
	o := session.Options{
		Name: cmp.Or(a.flags.Name, saved.Name), Sit: room.Solo(room.Colour(saved.Colour)), Autopilot: a.flags.Autopilot,
		Relay: a.relay(), RelayOnly: a.flags.RelayOnly || saved.HideAddress, Feel: peer.Feel(saved.Feel),
		Unattended: a.flags.Headless, MinPlayers: a.flags.MinPlayers, Policy: room.DefaultPolicy(),
	}
	if a.flags.Relay == "" {
		o.LastRelay = saved.LastRelay
	}
	return o
}

func (a *app) launcher(embed embedFlags) session.Launcher {
	l := session.Launcher{
		Identity: func() signal.Identity { return a.home.Identity },
		Embed:    func() (session.Embedded, error) { return embed.start(a) },
		Observe:  a.observe,
		Lag:      a.flags.Lag, Loss: float64(a.flags.Loss), Log: a.log,
	}
	if !a.flags.NoLAN {
		l.Announce, l.Nearby = a.announce, nearby
	}
	return l
}

func (a *app) observe(event session.Event) {
	if events := a.out.session(event); a.webhook != nil {
		a.postResults(events)
	}
	if a.script != nil {
		a.script.Observe(event) // after the output, so that a reply follows the events that its command caused
	}
	switch e := event.(type) {
	case session.Tick:
		a.record(e.State)
	case session.Finished:
		a.endMatchRecording()
		a.failure.Store(e.Err)
	case session.Joined:
		a.background.Go(func() {
			if err := a.settings.Update(func(s *settings.Settings) { s.LastRelay = e.Invite.Relay }); err != nil {
				a.log.Warn("cannot remember the relay", "error", err)
			}
		})
	}
}
