// Package portmap asks the home router to forward ports to this machine, by
// PCP, NAT-PMP or UPnP. It talks to that router and to nothing else, apart from
// UPnP's one multicast search.
package portmap

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"sync"
	"time"
)

const (
	// lease is how long a mapping outlives a crash.
	lease = 10 * time.Minute
	// Mappings are renewed at half of their lease, within these bounds. The upper
	// one is how long a restarted router or a new address goes unnoticed.
	minRenewal, maxRenewal = time.Second, time.Minute
	// answerWithin is the wait for a PCP or NAT-PMP answer. It covers one resend.
	answerWithin = 600 * time.Millisecond
	// removeWithin bounds the time that removing the mappings adds to an exit.
	removeWithin = 2 * time.Second
)

// Config says what to map.
type Config struct {
	// Router is the gateway, and Local this machine's address on its network.
	Router, Local netip.Addr
	TCP, UDP      uint16
}

// Mapping gives the public addresses that lead to the ports.
type Mapping struct {
	Protocol string // PCP, NAT-PMP or UPnP
	TCP, UDP netip.AddrPort
}

type transport string

const (
	tcp transport = "tcp"
	udp transport = "udp"
)

// A port is one forwarded port. Until the router has answered, outside is only what was requested.
type port struct {
	transport transport
	inside    uint16
	outside   netip.AddrPort
	lease     time.Duration // as granted
}

// A protocol is one way to talk to the router.
type protocol interface {
	name() string
	// add makes or renews a mapping, and fills in its outside address and lease.
	add(ctx context.Context, p *port) error
	remove(ctx context.Context, p port)
}

// errSilent says that the router does not speak a protocol.
var errSilent = errors.New("it does not answer PCP, NAT-PMP or UPnP")

// Keep holds the mappings until ctx ends, and then removes them. It reports the
// outcome of each attempt and each renewal.
func Keep(ctx context.Context, cfg Config, report func(Mapping, error)) {
	var m *mappings
	defer func() { m.remove(ctx) }()
	for wait := time.Duration(0); ; {
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return
		}
		// A router that has restarted gives the same ports again, if it is asked for them.
		ports := cfg.ports()
		if m != nil {
			ports = m.ports
		}
		var err error
		if m == nil || m.add(ctx) != nil && ctx.Err() == nil {
			m.remove(ctx)
			m, err = open(ctx, cfg, ports)
		}
		if wait = maxRenewal; err != nil {
			report(Mapping{}, err)
			continue
		}
		wait = max(min(m.ports[0].lease/2, m.ports[1].lease/2, maxRenewal), minRenewal)
		report(Mapping{Protocol: m.protocol.name(), TCP: m.ports[0].outside, UDP: m.ports[1].outside}, nil)
	}
}

func (c Config) ports() [2]port {
	request := func(t transport, number uint16) port {
		return port{transport: t, inside: number, outside: netip.AddrPortFrom(netip.IPv4Unspecified(), number)}
	}
	return [2]port{request(tcp, c.TCP), request(udp, c.UDP)}
}

// mappings are the two ports at one router.
type mappings struct {
	protocol protocol
	ports    [2]port
	held     []port // what the router has granted
}

// open tries the protocols, the quickest first. The search for UPnP takes a second, so it runs meanwhile.
func open(ctx context.Context, cfg Config, ports [2]port) (*mappings, error) {
	var search sync.WaitGroup
	defer search.Wait()
	searching, stopSearch := context.WithCancel(ctx)
	defer stopSearch()
	var found []protocol
	search.Go(func() { found = findUPnP(searching, cfg) })
	failure := errSilent
	try := func(protocols ...protocol) *mappings {
		for _, p := range protocols {
			m := &mappings{protocol: p, ports: ports}
			err := m.add(ctx)
			if err == nil {
				return m
			} else if m.remove(ctx); !errors.Is(err, errSilent) {
				failure = err
			}
		}
		return nil
	}
	m := try(newPCP(cfg), newNATPMP(cfg))
	if m == nil {
		search.Wait()
		m = try(found...)
	}
	if m == nil {
		return nil, failure
	}
	return m, nil
}

func (m *mappings) add(ctx context.Context) error {
	for i := range m.ports {
		p := &m.ports[i]
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := m.protocol.add(ctx, p); err != nil {
			return err
		}
		m.held = append(slices.DeleteFunc(m.held, func(old port) bool { return old.transport == p.transport }), *p)
		if err := checkPublic(p.outside.Addr()); err != nil {
			return err
		} else if p.outside.Port() == 0 {
			return errors.New("it gave no outside port")
		}
	}
	return nil
}

func (m *mappings) remove(ctx context.Context) {
	if m == nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), removeWithin)
	defer cancel()
	for _, p := range m.held {
		m.protocol.remove(ctx, p)
	}
}

func checkPublic(outside netip.Addr) error {
	if !outside.Is4() || !Public(outside) {
		return fmt.Errorf("its outside address, %s, is not public, so another router stands before it", outside)
	}
	return nil
}

// Public reports whether other homes can reach an address.
func Public(ip netip.Addr) bool {
	notPublic := []string{
		"0.0.0.0/8",     // "this network"
		"100.64.0.0/10", // carrier NAT
		"192.0.0.0/24",  // DS-Lite and 464XLAT
		"198.18.0.0/15", // benchmarking, used as private space
		"240.0.0.0/4",   // reserved
	}
	return ip.IsGlobalUnicast() && !ip.IsPrivate() &&
		!slices.ContainsFunc(notPublic, func(block string) bool { return netip.MustParsePrefix(block).Contains(ip) })
}
