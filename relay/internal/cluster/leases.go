//go:build !js

package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/shunt/shunt/signal"
	"github.com/shunt/shunt/signal/hub"
)

const (
	movedSubject = subjectPrefix + "moved"
	// leaseTTL frees the codes of a relay that died along with its players.
	leaseTTL   = time.Hour
	renewEvery = 10 * time.Minute
	renewRetry = time.Second
)

// lease is a code's entry in the directory.
type lease struct {
	hub.Lease
	Node  string `json:"node"`
	Ended bool   `json:"ended,omitempty"`
}

func (n *Node) changeLease(ctx context.Context, code signal.Code, decide func(*lease) (*lease, error)) (*lease, error) {
	if err := n.ready(); err != nil {
		return nil, err
	}
	return change(ctx, n.rooms, string(code), decide)
}

// Claim implements hub.Directory. Taking a room from a relay that was only slow
// is safe: that relay can advance no epoch afterwards.
func (n *Node) Claim(ctx context.Context, l hub.Lease) (hub.Lease, error) {
	var previous string
	reopens := l.Reopens
	l.Reopens = false
	got, err := n.changeLease(ctx, l.Code, func(stored *lease) (*lease, error) {
		next := &lease{Lease: l, Node: n.id}
		previous = ""
		switch {
		case stored == nil:
			return next, nil
		case reopens && stored.Room != l.Room && n.vacant(ctx, stored):
			return next, nil
		case stored.Room != l.Room || stored.Ended:
			return nil, hub.ErrConflict
		case stored.Node != n.id && n.ping(ctx, stored.Node):
			return nil, hub.ErrElsewhere
		case stored.Epoch >= l.Epoch:
			next.Lease = stored.Lease
		}
		previous = stored.Node
		return next, nil
	})
	if err != nil {
		return hub.Lease{}, err
	}
	n.rememberLease(got.Lease)
	if previous != "" && previous != n.id {
		notice, _ := json.Marshal(lease{Lease: got.Lease, Node: previous})
		_ = n.nc.Publish(movedSubject, notice) // a relay that misses this finds out when it renews
	}
	return got.Lease, nil
}

// vacant reports whether a lease's room has ended, or is on no relay that answers.
func (n *Node) vacant(ctx context.Context, stored *lease) bool {
	if stored.Node == n.id {
		_, open := n.ownLease(stored.Code)
		return !open
	}
	return stored.Ended || !n.ping(ctx, stored.Node)
}

// ping reports whether another relay answers.
func (n *Node) ping(ctx context.Context, node string) bool {
	wait := pingTimeout
	if n.silentFor(node, quietAfter) {
		wait = quietPingTimeout
	}
	ctx, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	_, err := n.nc.RequestWithContext(ctx, nodeSubject(node, "ping"), nil)
	return err == nil
}

func (n *Node) rememberLease(l hub.Lease) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.leases[l.Code] = l
}

func (n *Node) ownLease(code signal.Code) (hub.Lease, bool) {
	n.mu.Lock()
	defer n.mu.Unlock()
	l, ok := n.leases[code]
	return l, ok
}

// forgetLease reports whether this relay had the lease.
func (n *Node) forgetLease(l hub.Lease) bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	had := n.leases[l.Code].Room == l.Room
	if had {
		delete(n.leases, l.Code)
	}
	return had
}

func (n *Node) owns(stored *lease, l hub.Lease) bool {
	return stored != nil && stored.Room == l.Room && stored.Node == n.id && !stored.Ended
}

// Advance implements hub.Directory.
func (n *Node) Advance(ctx context.Context, from signal.Epoch, next hub.Lease) error {
	_, err := n.changeLease(ctx, next.Code, func(stored *lease) (*lease, error) {
		if mine, ok := n.ownLease(next.Code); ok && stored == nil { // NATS has lost it
			stored = &lease{Lease: mine, Node: n.id}
		}
		if !n.owns(stored, next) || stored.Epoch != from && stored.Lease != next {
			return nil, hub.ErrConflict
		}
		return &lease{Lease: next, Node: n.id}, nil
	})
	switch {
	case err == nil:
		n.rememberLease(next)
	case errors.Is(err, hub.ErrConflict):
		n.forgetLease(next) // the hub gives the room up
	}
	return err
}

// Release implements hub.Directory. If NATS is away, the lease expires instead.
func (n *Node) Release(l hub.Lease, ended bool) {
	if !n.forgetLease(l) {
		return
	}
	n.releasing.Go(func() {
		ctx, cancel := context.WithTimeout(n.ctx, storeTimeout)
		defer cancel()
		_, _ = n.changeLease(ctx, l.Code, func(stored *lease) (*lease, error) {
			if _, again := n.ownLease(l.Code); again || !n.owns(stored, l) {
				return nil, hub.ErrConflict
			}
			if stored.Ended = ended; ended {
				return stored, nil
			}
			return nil, nil
		})
	})
}

// remoteNode returns the other relay that has a code's room, or "". A room whose relay has
// been silent for abandonedAfter counts as ended, though a ticket can still bring it back.
func (n *Node) remoteNode(ctx context.Context, code signal.Code) (string, error) {
	if err := n.ready(); err != nil {
		return "", err
	}
	// A replica's answer is enough to try another relay, but not to call a code unknown.
	for _, read := range []reader{n.rooms.fromReplica, n.rooms.fromLeader} {
		stored, _, err := get[lease](ctx, read, string(code))
		if err != nil {
			return "", err
		}
		if stored != nil && !stored.Ended && stored.Node != n.id && !n.silentFor(stored.Node, abandonedAfter) {
			return stored.Node, nil
		}
	}
	return "", nil
}

// Elsewhere implements hub.Directory.
func (n *Node) Elsewhere(ctx context.Context, code signal.Code) (bool, error) {
	node, err := n.remoteNode(ctx, code)
	return node != "", err
}

// CloseRoom has another relay end its room, and reports whether there was one.
func (n *Node) CloseRoom(code signal.Code) (bool, error) {
	ctx, cancel := context.WithTimeout(n.ctx, storeTimeout)
	defer cancel()
	node, err := n.remoteNode(ctx, code)
	if node == "" {
		return false, err
	}
	reply, err := n.nc.RequestWithContext(ctx, nodeSubject(node, "close"), []byte(code))
	return err == nil && string(reply.Data) == "true", err
}

func (n *Node) onCloseRoom(m *nats.Msg) {
	_ = m.Respond(strconv.AppendBool(nil, n.hub.CloseRoom(signal.Code(m.Data)))) // if this fails, the sender times out
}

// onMoved handles the news that a room has been taken from a relay that did not answer.
func (n *Node) onMoved(m *nats.Msg) {
	var from lease
	switch {
	case json.Unmarshal(m.Data, &from) != nil:
	case from.Node == n.id:
		n.surrender(from.Lease)
	default:
		n.checkPeers(from.Node)
	}
}

// surrender closes a room here because another relay has it now.
func (n *Node) surrender(l hub.Lease) {
	if n.forgetLease(l) {
		n.hub.Surrender(l)
	}
}

// keepLeases renews this relay's leases before they expire, and after an outage.
func (n *Node) keepLeases() {
	for wait := renewEvery; n.sleep(wait, n.renewNow); {
		if wait = renewEvery; !n.nc.IsConnected() || n.renewLeases() != nil {
			wait = renewRetry
		}
	}
}

// renewLeases writes each lease again, and gives up the rooms that have moved to another relay.
func (n *Node) renewLeases() error {
	n.mu.Lock()
	codes := slices.Collect(maps.Keys(n.leases))
	n.mu.Unlock()
	for _, code := range codes {
		if err := n.renewLease(code); err != nil {
			return err
		}
	}
	return nil
}

func (n *Node) renewLease(code signal.Code) error {
	ctx, cancel := context.WithTimeout(n.ctx, storeTimeout)
	defer cancel()
	var mine hub.Lease
	_, err := change(ctx, n.rooms, string(code), func(stored *lease) (*lease, error) {
		var ok bool
		switch mine, ok = n.ownLease(code); {
		case ok && stored == nil:
			return &lease{Lease: mine, Node: n.id}, nil
		case ok && n.owns(stored, mine):
			return stored, nil
		}
		return nil, hub.ErrConflict
	})
	if errors.Is(err, hub.ErrConflict) {
		n.surrender(mine)
		return nil
	}
	return err
}
