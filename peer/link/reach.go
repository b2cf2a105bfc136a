package link

import (
	"net/netip"
	"sync"
)

// Reach estimates how easily others connect to this machine. Greater is better.
type Reach uint8

// The kinds of reach.
const (
	Unknown     Reach = iota
	RelayedOnly       // no UDP, or hiding its address
	Strict            // behind a NAT that changes ports, so probably a symmetric one
	Cone              // behind a NAT that keeps ports
	Open              // a public IPv4 address
)

// reachEstimate works out a Reach from the candidates that ICE gathers anyway.
type reachEstimate struct {
	mu   sync.Mutex
	own  map[string]bool
	best Reach
}

func (g *reachEstimate) add(c candidate) {
	g.mu.Lock()
	defer g.mu.Unlock()
	// IPv6 is ignored, since many guests do not have it.
	if address, err := netip.ParseAddr(c.address); err != nil || !address.Is4() {
		return
	}
	switch {
	case c.kind == hostCandidate:
		if g.own == nil {
			g.own = map[string]bool{}
		}
		g.own[c.address] = true
	case c.kind == relayCandidate:
		g.best = max(g.best, RelayedOnly)
	case g.own[c.address]:
		g.best = Open
	case c.port == c.relatedPort:
		g.best = max(g.best, Cone)
	default:
		g.best = max(g.best, Strict)
	}
}

// Reach is this machine's, as far as the link has found out.
func (l *Link) Reach() Reach {
	l.reach.mu.Lock()
	defer l.reach.mu.Unlock()
	return l.reach.best
}
