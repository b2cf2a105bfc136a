//go:build !js

package internet

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/shunt/shunt/cmd/internal/internet/portmap"
	"github.com/shunt/shunt/cmd/internal/internet/tunnel"
	"github.com/shunt/shunt/peer/doctor"
	"github.com/shunt/shunt/signal"
)

// Diagnose tries every provider, the router and every STUN server, and undoes
// what it did. It reports whether any of them gives a link. The relay must be an empty one.
func (a *Access) Diagnose(ctx context.Context, hideAddress bool) (checks []doctor.Check, linked bool) {
	cfg := a.cfg.resolved(hideAddress)
	var tunnels []doctor.Check
	var router doctor.Check
	stun := make([]doctor.Check, len(cfg.STUN))
	var workers sync.WaitGroup
	workers.Go(func() { tunnels = a.checkTunnels(ctx, cfg) })
	workers.Go(func() { router = a.checkRouter(ctx, hideAddress) })
	for i, server := range cfg.STUN {
		workers.Go(func() { stun[i] = checkSTUN(ctx, server) })
	}
	workers.Wait()
	checks = slices.Concat(tunnels, []doctor.Check{router})
	linked = slices.ContainsFunc(checks, func(c doctor.Check) bool { return c.OK })
	checks = append(checks, stun...)
	for i := range checks {
		checks[i].Message = signal.CleanText(checks[i].Message, 2*maxMessage)
	}
	return checks, linked
}

func (a *Access) checkTunnels(ctx context.Context, cfg Config) (checks []doctor.Check) {
	tunnels, err := a.tunnelConfig(cfg)
	if err != nil {
		return []doctor.Check{{Name: "tunnel", Message: err.Error()}}
	}
	for i, result := range tunnel.Try(ctx, tunnels) {
		check := doctor.Check{Name: "tunnel", OK: result.Err == nil}
		if name := cfg.Providers[i].Name; check.OK {
			check.Message = fmt.Sprintf("%s: a request to %s reached this program.", name, result.URL)
		} else {
			check.Message = fmt.Sprintf("%s: %v. Check your connection and firewall, or name another server with --tunnel.", name, result.Err)
		}
		checks = append(checks, check)
	}
	return checks
}

func (a *Access) checkRouter(ctx context.Context, hideAddress bool) doctor.Check {
	check := doctor.Check{Name: "router"}
	cfg, err := a.routerConfig(hideAddress)
	switch {
	case errors.Is(err, errNoRouter) && a.home.public():
		check.Skipped, check.Message = true, fmt.Sprintf("This machine has a public address, %s, so only its firewall must let friends in.", a.home.prefix.Addr())
	case err != nil:
		check.Skipped, check.Message = true, fmt.Sprintf("Your router: %v.", err)
	default:
		ctx, stop := context.WithCancel(ctx)
		defer stop()
		portmap.Keep(ctx, cfg, func(m portmap.Mapping, err error) {
			if stop(); err != nil {
				check.Message = fmt.Sprintf("%s: %v. Turn on UPnP or NAT-PMP there if you can; a tunnel works without it.", cfg.Router, err)
				return
			}
			check.OK = true
			check.Message = fmt.Sprintf("%s agreed by %s to forward TCP %s and UDP %s. That cannot be tested from inside.", cfg.Router, m.Protocol, m.TCP, m.UDP)
		})
	}
	return check
}

func checkSTUN(ctx context.Context, server string) doctor.Check {
	seen, _, err := askSTUN(ctx, server)
	if err != nil {
		return doctor.Check{Name: "stun", Message: server + " does not answer. If none does, UDP is blocked, and play stays in the tunnel."}
	}
	return doctor.Check{Name: "stun", OK: true, Message: fmt.Sprintf("%s sees this machine as %s.", server, seen)}
}
