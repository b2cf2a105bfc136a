//go:build !js

package cluster

import (
	"slices"
	"time"

	"github.com/shunt/shunt/signal/hub"
)

const (
	peerCheckEvery = 250 * time.Millisecond
	quietAfter     = 2*statusEvery + peerCheckEvery // two missed statuses
	// abandonedAfter is well past the time that a lost relay's players take to move its rooms.
	abandonedAfter = 8 * time.Second
	// forgetAfter is how long players are still told of a quiet relay, since the fault may be in NATS.
	forgetAfter = 10 * time.Minute
)

// peer is another relay, as its statuses describe it.
type peer struct {
	url      string
	lastSeen time.Time
	quiet    bool
	players  int
	parts    map[int][]byte
}

// echo records when this relay's own statuses come back from NATS. While they do,
// a peer's silence is the peer's fault and not a fault of this relay's connection.
type echo struct{ since, last time.Time }

func (e *echo) record() {
	now := time.Now()
	if now.Sub(e.last) > quietAfter {
		e.since = now
	}
	e.last = now
}

// steadyFor reports whether the echo has come without a gap for the last d.
func (e *echo) steadyFor(d time.Duration) bool {
	return time.Since(e.last) < quietAfter-2*peerCheckEvery && time.Since(e.since) > d
}

// HearsAll reports whether this relay has been connected for long enough to know
// every other running relay.
func (n *Node) HearsAll() bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.echo.steadyFor(quietAfter)
}

// silentFor reports whether a relay has sent no status for d, while this one's connection worked.
func (n *Node) silentFor(id string, d time.Duration) bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	p := n.peers[id]
	return n.echo.steadyFor(d) && (p == nil || time.Since(p.lastSeen) > d)
}

// checkPeers closes the tunnels to quiet relays, so that their players resume elsewhere.
// The relay with the ID missing counts as quiet already.
func (n *Node) checkPeers(missing string) {
	var quiet []string
	n.mu.Lock()
	for id, p := range n.peers {
		switch silence := time.Since(p.lastSeen); {
		case silence > forgetAfter && n.nc.IsConnected():
			delete(n.peers, id)
		case (silence > quietAfter || id == missing) && !p.quiet:
			p.quiet, p.players, quiet = true, 0, append(quiet, id)
			clear(p.parts)
		}
	}
	n.mu.Unlock()
	if quiet != nil {
		n.closeTunnels(func(t *tunnel) bool { return slices.Contains(quiet, t.remote) })
	}
}

// Survey implements hub.Directory. Quiet peers come last.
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
