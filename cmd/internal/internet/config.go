//go:build !js

// Package internet makes a built-in relay reachable from other homes, with no
// server of the player's own. It tries three methods at once: a reverse tunnel,
// the home router, and public STUN. It also chooses the address for friends on
// the same network. Until OpenInternet or Diagnose is called it sends nothing.
package internet

import (
	"net"
	"slices"

	"github.com/shunt/shunt/cmd/internal/internet/tunnel"
	"github.com/shunt/shunt/peer/session"
)

// Config names the outside services. Empty lists mean the defaults.
type Config struct {
	Providers []tunnel.Provider
	STUN      []string // as ParseSTUN gives them
	// Dir keeps the tunnels' keys.
	Dir string
	// Copy tells apart the games that run from one Dir.
	Copy uint8
}

// resolved fills in the defaults. For a player who hides their address, it
// leaves out whatever would show it to a guest.
func (c Config) resolved(hideAddress bool) Config {
	if len(c.Providers) == 0 {
		c.Providers = tunnel.Defaults(c.Copy)
	}
	if len(c.STUN) == 0 {
		c.STUN = defaultSTUN()
	}
	if hideAddress {
		c.Providers = slices.DeleteFunc(slices.Clone(c.Providers), func(p tunnel.Provider) bool { return p.ShowsAddress })
		c.STUN = nil
	}
	return c
}

// Services lists who may be contacted, and what each can see.
func (c Config) Services(hideAddress bool) []session.Service {
	c = c.resolved(hideAddress)
	var services []session.Service
	for _, p := range c.Providers {
		sees := "Carries the link. Sees everyone's address, names, the code and password, and play that finds no direct path."
		if p.ShowsAddress {
			sees += " Its link shows your address."
		}
		services = append(services, session.Service{Name: p.Name, Sees: sees})
	}
	for _, server := range c.STUN {
		name, _, _ := net.SplitHostPort(server) // ParseSTUN has checked it
		services = append(services, session.Service{Name: name, Sees: "Helps players to connect directly. Sees their addresses, and nothing else."})
	}
	if !hideAddress {
		services = append(services, session.Service{Name: "your router", Sees: "Is asked to forward two ports until the room closes. Guests learn your address."})
	}
	return services
}
