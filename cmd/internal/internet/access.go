//go:build !js

package internet

import (
	"context"
	"errors"
	"net/netip"
	"net/url"
	"slices"
	"sync"
	"time"

	"github.com/shunt/shunt/cmd/internal/internet/portmap"
	"github.com/shunt/shunt/cmd/internal/internet/tunnel"
	"github.com/shunt/shunt/peer/session"
	"github.com/shunt/shunt/relay"
	"github.com/shunt/shunt/signal"
)

// Access is the session.Access of one built-in relay.
type Access struct {
	cfg    Config
	server *relay.Server
	// bound is the one address on which the relay listens, if it was given one.
	bound netip.Addr

	mu       sync.Mutex
	networks []network
	home     network
	room     signal.Code // once set it stays, so that outsiders never get more than this room
	opening  *opening    // nil while the internet is off
	closing  <-chan struct{}
	target   netip.AddrPort // of tunnels
	status   session.AccessStatus
}

// NewAccess takes charge of the relay's links. listen is the address that it was told to listen on.
func NewAccess(cfg Config, server *relay.Server, listen string) *Access {
	a := &Access{cfg: cfg, server: server, networks: readNetworks()}
	a.home = network{prefix: netip.MustParsePrefix("127.0.0.1/8")}
	if u, err := url.Parse("//" + listen); err == nil && u.Hostname() != "" && u.Hostname() != "0.0.0.0" && u.Hostname() != "::" {
		local, _ := url.Parse(server.LocalURL()) // the relay made it
		a.bound, _ = netip.ParseAddr(local.Hostname())
		a.home.prefix = netip.PrefixFrom(a.bound, a.bound.BitLen())
		a.networks = slices.DeleteFunc(a.networks, func(n network) bool { return n.prefix.Addr() != a.bound })
	}
	if len(a.networks) > 0 {
		a.home = a.networks[0]
	}
	a.change(func() {})
	return a
}

// Status returns the best link at this moment.
func (a *Access) Status() session.AccessStatus {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.status
}

// Services lists the third parties that OpenInternet would contact.
func (a *Access) Services(hideAddress bool) []session.Service { return a.cfg.Services(hideAddress) }

// Addresses lists this machine's addresses, the likeliest home network first.
func (a *Access) Addresses() []session.HomeAddress {
	var addresses []session.HomeAddress
	for _, n := range a.networks {
		addresses = append(addresses, session.HomeAddress{Addr: n.prefix.Addr(), Interface: signal.CleanText(n.name, 32)})
	}
	return addresses
}

// UseAddress chooses the address in the home link.
func (a *Access) UseAddress(addr netip.Addr) {
	if i := slices.IndexFunc(a.networks, func(n network) bool { return n.prefix.Addr() == addr }); i >= 0 {
		a.change(func() { a.home = a.networks[i] })
	}
}

// OpenInternet starts all three methods, unless they are working already.
func (a *Access) OpenInternet(room signal.Code, hideAddress bool) {
	a.change(func() {
		if a.opening != nil && a.status.Internet != session.InternetFailed {
			return
		}
		a.stop()
		ctx, stop := context.WithCancel(context.Background())
		o := &opening{cfg: a.cfg.resolved(hideAddress), hideAddress: hideAddress, began: time.Now(), stop: stop}
		previous, done := a.closing, make(chan struct{})
		a.room, a.opening, a.closing = room, o, done
		go func() {
			defer close(done)
			if previous != nil {
				<-previous // or it might remove the new mappings
			}
			a.run(ctx, o)
		}()
	})
}

// CloseInternet ends the tunnel and removes the mappings.
func (a *Access) CloseInternet() { a.change(a.stop) }

func (a *Access) stop() {
	if a.opening != nil {
		a.opening.stop()
		a.opening = nil
	}
}

// Close is CloseInternet, and waits until the router has been told.
func (a *Access) Close() {
	var closing <-chan struct{}
	a.change(func() { a.stop(); closing = a.closing })
	if closing != nil {
		<-closing
	}
}

// run keeps the three methods going until ctx ends.
func (a *Access) run(ctx context.Context, o *opening) {
	var workers sync.WaitGroup
	defer workers.Wait()
	for _, wait := range []time.Duration{o.tunnelWait(), outcomeWithin} {
		defer time.AfterFunc(wait, func() { a.change(func() {}) }).Stop()
	}
	workers.Go(func() {
		measured := measureSTUN(ctx, o.cfg.STUN)
		a.change(func() { o.stun = measured })
	})
	workers.Go(func() {
		report := func(m portmap.Mapping, err error) { a.change(func() { o.mapping, o.routerErr = m, err }) }
		if cfg, err := a.routerConfig(o.hideAddress); err != nil {
			report(portmap.Mapping{}, err)
		} else {
			portmap.Keep(ctx, cfg, report)
		}
	})
	cfg, err := a.tunnelConfig(o.cfg)
	if err != nil {
		a.change(func() { o.tunnel = tunnel.Status{Failed: true, Failures: []error{err}} })
	} else {
		tunnel.Keep(ctx, cfg, func(status tunnel.Status) {
			a.change(func() {
				opened := status.Link.RoundTrip != nil && !status.Dropped && (o.tunnel.Dropped || o.tunnel.Link.URL != status.Link.URL)
				if o.tunnel = status; opened {
					o.ssh = probe{}
					workers.Go(func() {
						measured := measure(ctx, status.Link.RoundTrip)
						a.change(func() { o.ssh = measured })
					})
				}
			})
		})
	}
	<-ctx.Done()
}

// tunnelConfig is called by one run at a time.
func (a *Access) tunnelConfig(cfg Config) (_ tunnel.Config, err error) {
	if !a.target.IsValid() {
		a.target, err = a.server.ListenForTunnel()
	}
	return tunnel.Config{Providers: cfg.Providers, Dir: cfg.Dir, Target: a.target, Check: a.server.CheckURL}, err
}

// Reasons not to ask the router.
var (
	errHidden   = errors.New("not asked, since it would show your address")
	errNoRouter = errors.New("none was found on this network")
	errLoopback = errors.New("not asked, since the relay listens on this machine only")
)

// routerConfig names the router of the likeliest home network.
func (a *Access) routerConfig(hideAddress bool) (portmap.Config, error) {
	switch {
	case hideAddress:
		return portmap.Config{}, errHidden
	case a.bound.IsLoopback():
		return portmap.Config{}, errLoopback
	case len(a.networks) == 0 || !a.networks[0].router.IsValid() || a.networks[0].public():
		return portmap.Config{}, errNoRouter
	}
	ports := a.server.Ports()
	return portmap.Config{Router: a.networks[0].router, Local: a.networks[0].prefix.Addr(), TCP: ports.Web, UDP: ports.UDP}, nil
}

// change runs edit under the lock, then works out the status and tells the relay.
func (a *Access) change(edit func()) {
	a.mu.Lock()
	defer a.mu.Unlock()
	edit()
	ports, address := a.server.Ports(), a.home.prefix.Addr()
	home := webURL(netip.AddrPortFrom(address, ports.Web))
	a.status = session.AccessStatus{URL: home, HomeURL: home, LANOnly: !a.home.public(), Via: viaAddress}
	access := relay.Access{Room: a.room}
	if len(a.networks) > 0 {
		access.Router = a.networks[0].router
	}
	if o := a.opening; o != nil {
		direct := o.mapping
		if a.home.public() && !o.hideAddress {
			direct = portmap.Mapping{TCP: netip.AddrPortFrom(address, ports.Web), UDP: netip.AddrPortFrom(address, ports.UDP)}
		}
		o.describe(&a.status, direct)
		uplink := o.stun
		if o.ssh.roundTrip != nil && a.status.Via == viaTunnel && !o.tunnel.Dropped {
			uplink = o.ssh
		}
		access.STUN, access.HideAddress, access.TCP, access.UDP = o.cfg.STUN, o.hideAddress, direct.TCP, direct.UDP
		access.RoundTrip, access.IdleRoundTrip = uplink.roundTrip, uplink.idle
	}
	access.URL = a.status.URL
	a.server.SetAccess(access)
}

func webURL(address netip.AddrPort) string {
	if address.Port() == 80 && address.Addr().Is4() {
		return "http://" + address.Addr().String()
	}
	return "http://" + address.String()
}
