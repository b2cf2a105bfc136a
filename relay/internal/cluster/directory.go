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
	movedSubject = subjects + "moved"
	// leaseLife frees the codes of a relay that died along with its players.
	leaseLife  = time.Hour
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
	got, err := n.changeLease(ctx, l.Code, func(held *lease) (*lease, error) {
		next := &lease{Lease: l, Node: n.id}
		previous = ""
		switch {
		case held == nil:
			return next, nil
		case held.Room != l.Room || held.Ended:
			return nil, hub.ErrConflict
		case held.Node != n.id && n.answers(ctx, held.Node):
			return nil, hub.ErrElsewhere
		case held.Epoch >= l.Epoch:
			next.Lease = held.Lease
		}
		previous = held.Node
		return next, nil
	})
	if err != nil {
		return hub.Lease{}, err
	}
	n.hold(got.Lease)
	if previous != "" && previous != n.id {
		notice, _ := json.Marshal(lease{Lease: got.Lease, Node: previous})
		_ = n.nc.Publish(movedSubject, notice) // one that is cut off finds out as it renews
	}
	return got.Lease, nil
}

func (n *Node) answers(ctx context.Context, node string) bool {
	wait := answerWait
	if n.silentFor(node, quietAfter) {
		wait = lastCallWait
	}
	ctx, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	_, err := n.nc.RequestWithContext(ctx, nodeSubject(node, "ping"), nil)
	return err == nil
}

func (n *Node) hold(l hub.Lease) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.held[l.Code] = l
}

func (n *Node) holding(code signal.Code) (hub.Lease, bool) {
	n.mu.Lock()
	defer n.mu.Unlock()
	l, ok := n.held[code]
	return l, ok
}

// drop forgets a lease, and reports whether it was held.
func (n *Node) drop(l hub.Lease) bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	held := n.held[l.Code].Room == l.Room
	if held {
		delete(n.held, l.Code)
	}
	return held
}

func (n *Node) owns(held *lease, l hub.Lease) bool {
	return held != nil && held.Room == l.Room && held.Node == n.id && !held.Ended
}

// Advance implements hub.Directory.
func (n *Node) Advance(ctx context.Context, from signal.Epoch, next hub.Lease) error {
	_, err := n.changeLease(ctx, next.Code, func(held *lease) (*lease, error) {
		if mine, ok := n.holding(next.Code); ok && held == nil { // NATS has lost it
			held = &lease{Lease: mine, Node: n.id}
		}
		if !n.owns(held, next) || held.Epoch != from && held.Lease != next {
			return nil, hub.ErrConflict
		}
		return &lease{Lease: next, Node: n.id}, nil
	})
	switch {
	case err == nil:
		n.hold(next)
	case errors.Is(err, hub.ErrConflict):
		n.drop(next) // the hub gives the room up
	}
	return err
}

// Release implements hub.Directory. If NATS is away, the lease expires instead.
func (n *Node) Release(l hub.Lease, ended bool) {
	if !n.drop(l) {
		return
	}
	n.releasing.Go(func() {
		ctx, cancel := context.WithTimeout(n.ctx, storeWait)
		defer cancel()
		_, _ = n.changeLease(ctx, l.Code, func(held *lease) (*lease, error) {
			if _, again := n.holding(l.Code); again || !n.owns(held, l) {
				return nil, hub.ErrConflict
			}
			if held.Ended = ended; ended {
				return held, nil
			}
			return nil, nil
		})
	})
}

// home returns the other relay that has a code's room, or "". A room that nobody has
// taken from a relay long lost is over, though a late ticket can still bring it back.
func (n *Node) home(ctx context.Context, code signal.Code) (string, error) {
	if err := n.ready(); err != nil {
		return "", err
	}
	// A replica's word is enough to try another relay, but not to call a code unknown.
	for _, read := range []reader{n.rooms.fromReplica, n.rooms.fromLeader} {
		held, _, err := get[lease](ctx, read, string(code))
		if err != nil {
			return "", err
		}
		if held != nil && !held.Ended && held.Node != n.id && !n.silentFor(held.Node, abandonedAfter) {
			return held.Node, nil
		}
	}
	return "", nil
}

// Elsewhere implements hub.Directory.
func (n *Node) Elsewhere(ctx context.Context, code signal.Code) (bool, error) {
	node, err := n.home(ctx, code)
	return node != "", err
}

// CloseRoom has another relay end its room, and reports whether there was one.
func (n *Node) CloseRoom(code signal.Code) (bool, error) {
	ctx, cancel := context.WithTimeout(n.ctx, storeWait)
	defer cancel()
	node, err := n.home(ctx, code)
	if node == "" {
		return false, err
	}
	reply, err := n.nc.RequestWithContext(ctx, nodeSubject(node, "close"), []byte(code))
	return err == nil && string(reply.Data) == "true", err
}

func (n *Node) askedToClose(m *nats.Msg) {
	_ = m.Respond(strconv.AppendBool(nil, n.hub.CloseRoom(signal.Code(m.Data)))) // unanswered, the asker says so
}

// moved hears that a room has been taken from a relay that did not answer.
func (n *Node) moved(m *nats.Msg) {
	var from lease
	switch {
	case json.Unmarshal(m.Data, &from) != nil:
	case from.Node == n.id:
		n.surrender(from.Lease)
	default:
		n.checkPeers(from.Node)
	}
}

func (n *Node) surrender(l hub.Lease) {
	if n.drop(l) {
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
	codes := slices.Collect(maps.Keys(n.held))
	n.mu.Unlock()
	for _, code := range codes {
		if err := n.renewLease(code); err != nil {
			return err
		}
	}
	return nil
}

func (n *Node) renewLease(code signal.Code) error {
	ctx, cancel := context.WithTimeout(n.ctx, storeWait)
	defer cancel()
	var mine hub.Lease
	_, err := change(ctx, n.rooms, string(code), func(held *lease) (*lease, error) {
		var ok bool
		switch mine, ok = n.holding(code); {
		case ok && held == nil:
			return &lease{Lease: mine, Node: n.id}, nil
		case ok && n.owns(held, mine):
			return held, nil
		}
		return nil, hub.ErrConflict
	})
	if errors.Is(err, hub.ErrConflict) {
		n.surrender(mine)
		return nil
	}
	return err
}
