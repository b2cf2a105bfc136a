//go:build !js

package main

import (
	"fmt"
	"path/filepath"

	"github.com/shunt/shunt/cmd/internal/internet"
	"github.com/shunt/shunt/peer/session"
	"github.com/shunt/shunt/relay"
)

// embedFlags set up the relay that a host runs when it is given none.
type embedFlags struct {
	Listen     string `env:"SHUNT_LISTEN" placeholder:"ADDR" help:"Where the built-in relay listens. Default: port 9293, or any free one."`
	TURNListen string `name:"turn-listen" env:"SHUNT_TURN_LISTEN" placeholder:"ADDR" help:"Where the built-in relay serves STUN and TURN. Default: port 3478, or any free one."`
	PublicURL  string `name:"public-url" placeholder:"URL" help:"The built-in relay's address as friends see it, through a tunnel or a forwarded port."`

	Services serviceFlags `embed:""`
}

// given reports whether any flag asks for the built-in relay.
func (f embedFlags) given() bool { return f.Listen != "" || f.TURNListen != "" || f.PublicURL != "" }

func (f embedFlags) config() relay.Config {
	return relay.Config{Listen: f.Listen, TURNListen: f.TURNListen, PublicURL: f.PublicURL, Embedded: true}
}

func (f embedFlags) start(a *app) (session.Embedded, error) {
	services, err := f.Services.config(a)
	if err != nil {
		return session.Embedded{}, err
	}
	config := f.config()
	config.Logger, config.DataDir = a.log, filepath.Join(a.dir, "relay")
	if n := a.home.Identity.Copy; n > 0 {
		config.DataDir += fmt.Sprint("-", n+1) // two relays cannot share a folder
	}
	server, err := relay.Start(config)
	if err != nil {
		return session.Embedded{}, err
	}
	stop := func() {
		if err := server.Close(); err != nil {
			a.log.Warn("the built-in relay did not stop cleanly", "error", err)
		}
	}
	if f.PublicURL != "" {
		return session.Embedded{URL: server.URL(), LocalURL: server.LocalURL(), LANOnly: server.LANOnly(), Close: stop}, nil
	}
	access := internet.NewAccess(services, server, f.Listen)
	status := access.Status()
	return session.Embedded{
		URL: status.URL, LocalURL: server.LocalURL(), LANOnly: status.LANOnly, Access: access,
		Close: func() { stop(); access.Close() }, // in this order, so that a tunnel carries the relay's last messages
	}, nil
}

func (a *app) servePhones() (session.Embedded, error) {
	server, err := relay.ServePhones(a.flags.PhoneListen)
	if err != nil {
		return session.Embedded{}, err
	}
	return session.Embedded{LocalURL: server.LocalURL(), Close: func() { _ = server.Close() }}, nil // it has nothing to save
}
