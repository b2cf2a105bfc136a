//go:build !js

package main

import (
	"errors"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/session"
	"github.com/shunt/shunt/peer/ui"
	"github.com/shunt/shunt/signal"
)

type menuCommand struct {
	Embed embedFlags `embed:"" hidden:""`
}

func (c *menuCommand) Run(a *app) error {
	if a.flags.Headless {
		return usage("--headless needs a command, such as host or join")
	}
	if err := a.prepare(); err != nil {
		return err
	}
	return a.window(ui.Config{Launcher: a.launcher(c.Embed), Options: a.options()})
}

type hostCommand struct {
	Room     *string       `placeholder:"NAME" help:"Keep the room under this name, with its link, setup, admins, bans and standings. Other flags change what is saved."`
	Rules    ruleFlags     `embed:""`
	Evening  playlistFlags `embed:""`
	Rights   rightsFlags   `embed:""`
	Public   bool          `help:"List the room on the relay."`
	Title    string        `help:"The room's name in lists."`
	Password string        `env:"SHUNT_PASSWORD" help:"What guests must give to join."`
	HostKey  string        `env:"SHUNT_HOST_KEY" placeholder:"KEY" help:"For a relay on which only some may host."`
	Internet bool          `env:"SHUNT_INTERNET" help:"Invite over the internet with no relay: through a public tunnel, your router and STUN."`
	Embed    embedFlags    `embed:""`
}

func (c *hostCommand) Run(a *app, line *kong.Context) error {
	o := a.options()
	if err := c.openSaved(a, &o); err != nil {
		return err
	}
	var rulesErr, settingsErr error
	o.Rules, rulesErr = c.Rules.rules(a.arenas())
	if rulesErr == nil {
		rulesErr = c.Evening.apply(&o, c.Rules, a.arenas())
	}
	if o.Playlist == nil && c.Rules.unasked() && !a.flags.Headless && !a.flags.JSON {
		o.Playlist = new(room.PartyMix()) // as from the main menu
	}
	if signal.ReasonOf(rulesErr) == signal.BadFile {
		return rulesErr
	}
	o.Settings, settingsErr = c.Rules.settings()
	if err := errors.Join(rulesErr, settingsErr, c.Rights.apply(&o), c.Embed.config().Validate()); err != nil {
		return usageError{err}
	}
	if (c.Embed.given() || c.Internet) && a.flags.Relay == "" {
		o.Relay = "" // asking for the built-in relay overrides a saved one
	}
	if err := c.chooseInternet(a, &o); err != nil {
		return err
	}
	if o.Relay == "" && o.RelayOnly && !o.Internet {
		a.out.note("Guests connect to the built-in relay on this machine, so it cannot hide your address. Use --relay for that.")
	}
	o.Public, o.Title, o.Password, o.HostKey = c.Public, c.Title, c.Password, c.HostKey
	c.changeSaved(&o, line)
	if a.flags.Headless && !a.flags.Autopilot {
		o.Sit = room.Sit{}
	}
	return a.play(c.Embed, ui.Config{Options: o}, func(l session.Launcher) *session.Session { return l.Host(o) })
}

func (c *hostCommand) chooseInternet(a *app, o *session.Options) error {
	services, err := c.Embed.Services.config(a)
	switch {
	case err != nil, !c.Internet:
		return err
	case c.Embed.PublicURL != "":
		return usage("--internet makes a link of its own, so it cannot go with --public-url")
	case o.Relay != "":
		a.out.note("The room is on %s, so --internet has nothing to do.", o.Relay)
		return nil
	}
	o.Internet = true
	a.listServices(services.Services(o.RelayOnly))
	return nil
}

type joinCommand struct {
	Invite   []string `arg:"" help:"The link or the code, however it was written."`
	Password string   `env:"SHUNT_PASSWORD" help:"The room's password."`
	Spectate bool     `help:"Watch without taking a seat."`

	Embed embedFlags `embed:"" hidden:""`
}

func (c *joinCommand) Run(a *app) error {
	o := a.options()
	o.Password = c.Password
	if c.Spectate {
		o.Sit = room.Sit{}
	}
	invite := strings.Join(c.Invite, " ")
	return a.play(c.Embed, ui.Config{Options: o, Invite: invite}, func(l session.Launcher) *session.Session { return l.Join(invite, o) })
}

// prepare opens what playing needs.
func (a *app) prepare() error {
	if err := a.startScripts(); err != nil {
		return err
	}
	if err := a.openHome(); err != nil {
		return err
	}
	return a.claimRecording()
}

// play runs a session until it ends or the program is asked to.
func (a *app) play(embed embedFlags, window ui.Config, start func(session.Launcher) *session.Session) error {
	if err := a.prepare(); err != nil {
		return err
	}
	launcher := a.launcher(embed)
	s := start(launcher)
	var err error
	if a.flags.Headless {
		select {
		case <-s.Done():
		case <-a.ctx.Done():
		}
	} else {
		window.Launcher, window.Session = launcher, s
		err = a.window(window)
	}
	s.Leave()
	<-s.Done()
	// In a window the player may have gone on to other rooms, and the last one counts.
	if failure := a.failure.Load(); failure != nil {
		return failure
	}
	return err
}
