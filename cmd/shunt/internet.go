//go:build !js

package main

import (
	"fmt"
	"path/filepath"

	"github.com/shunt/shunt/cmd/internal/internet"
	"github.com/shunt/shunt/cmd/internal/internet/tunnel"
	"github.com/shunt/shunt/peer/session"
	"github.com/shunt/shunt/peer/settings"
)

// serviceFlags replace the outside services of an invite over the internet.
type serviceFlags struct {
	Tunnel []tunnelFlag `env:"SHUNT_TUNNEL" placeholder:"ssh://USER@HOST:PORT/REMOTEPORT" help:"An sshd or sish to use in place of the public tunnels. Can be repeated."`
	STUN   []stunFlag   `name:"stun" env:"SHUNT_STUN" placeholder:"HOST:PORT" help:"A STUN server to use in place of the public ones. Can be repeated."`
}

type tunnelFlag struct{ provider tunnel.Provider }

func (f *tunnelFlag) UnmarshalText(text []byte) (err error) {
	f.provider, err = tunnel.Parse(string(text))
	return err
}

type stunFlag struct{ server string }

func (f *stunFlag) UnmarshalText(text []byte) (err error) {
	f.server, err = internet.ParseSTUN(string(text))
	return err
}

func (f serviceFlags) config(a *app) (internet.Config, error) {
	if len(f.Tunnel) > tunnel.MaxProviders || len(f.STUN) > internet.MaxSTUN {
		return internet.Config{}, usage(fmt.Sprintf("give --tunnel at most %d times, and --stun at most %d", tunnel.MaxProviders, internet.MaxSTUN))
	}
	cfg := internet.Config{Dir: filepath.Join(a.dir, "tunnel")}
	if a.home != nil {
		cfg.Copy = a.home.Identity.Copy
	}
	for _, t := range f.Tunnel {
		cfg.Providers = append(cfg.Providers, t.provider)
	}
	for _, s := range f.STUN {
		cfg.STUN = append(cfg.STUN, s.server)
	}
	return cfg, nil
}

// listServices says who will be contacted, unless the player has agreed to them
// before. Giving --internet is the agreement.
func (a *app) listServices(services []session.Service) {
	var names []string
	for _, s := range services {
		names = append(names, s.Name)
	}
	if a.settings.Get().Allows(names) {
		return
	}
	a.out.note("--internet may contact these:")
	for _, s := range services {
		a.out.note("  %s: %s", s.Name, s.Sees)
	}
	if err := a.settings.Update(func(s *settings.Settings) { s.Allow(names) }); err != nil {
		a.log.Warn("cannot remember the services", "error", err)
	}
}
