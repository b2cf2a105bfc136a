//go:build !js

package cluster

import (
	"slices"
	"time"

	"github.com/shunt/shunt/signal/hub"
)

const (
	checkEvery = 250 * time.Millisecond
	quietAfter = 2*statusEvery + checkEvery // two missed statuses
	// abandonedAfter is well past the time that a lost relay's players take to move its rooms.
	abandonedAfter = 8 * time.Second
	// listedFor keeps a quiet relay's address on offer, as NATS may be what is away.
	listedFor = 10 * time.Minute
)

// peer is another relay, as its statuses describe it.
type peer struct {
	url     string
	heard   time.Time
	quiet   bool
	players int
	parts   map[int][]byte
}

// echo is the return of this relay's own statuses, which tells another's
// silence from its own deafness.
type echo struct{ since, last time.Time }

func (e *echo) hear() {
	now := time.Now()
	if now.Sub(e.last) > quietAfter {
		e.since = now
	}
	e.last = now
}

// steadyFor reports whether the echo has come without a gap for the last d.
func (e *echo) steadyFor(d time.Duration) bool {
	return time.Since(e.last) < quietAfter-2*checkEvery && time.Since(e.since) > d
}

// HearsAll reports whether this relay has been listening for long enough to
// know of every other that is speaking.
func (n *Node) HearsAll() bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.echo.steadyFor(quietAfter)
}

// silentFor reports whether a relay has said nothing for d, during which this one would have heard it.
func (n *Node) silentFor(id string, d time.Duration) bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	p := n.peers[id]
	return n.echo.steadyFor(d) && (p == nil || time.Since(p.heard) > d)
}

// checkPeers sends the players who depend on a quiet relay off to resume.
// The relay named missing counts as quiet already.
func (n *Node) checkPeers(missing string) {
	var quiet []string
	n.mu.Lock()
	for id, p := range n.peers {
		switch silence := time.Since(p.heard); {
		case silence > listedFor && n.nc.IsConnected():
			delete(n.peers, id)
		case (silence > quietAfter || id == missing) && !p.quiet:
			p.quiet, p.players, quiet = true, 0, append(quiet, id)
			clear(p.parts)
		}
	}
	n.mu.Unlock()
	if quiet != nil {
		n.closeTunnels(func(t *tunnel) bool { return slices.Contains(quiet, t.far) })
	}
}

// Survey implements hub.Directory. The peers that are speaking come first.
func (n *Node) Survey() hub.Survey {
	s := hub.Survey{Away: n.ready() != nil}
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, p := range n.peers {
		if !p.quiet {
			s.Peers = append(s.Peers, p.url)
		}
	}
	for _, p := range n.peers {
		// A relay that has restarted is here twice.
		if p.quiet && !slices.Contains(s.Peers, p.url) {
			if s.Peers = append(s.Peers, p.url); n.echo.steadyFor(quietAfter) {
				s.Lost = append(s.Lost, p.url)
			}
		}
	}
	return s
}

// Peers returns the base URLs of the other relays.
func (n *Node) Peers() []string { return n.Survey().Peers }
