package hub

import (
	"context"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/shunt/shunt/signal"
)

// A player who starts anew, by a reload or on another device, normally gets the
// game's state from the host. If nobody else is there to host, they reopen the
// room themselves: from the state that they saved, from their other device's,
// or from a new lobby.

// snapshotWait is how long a host has to send its state to the device that replaces it.
const snapshotWait = time.Second

// noOtherHost reports whether none of members, apart from p, hosts or could host.
func (r *room) noOtherHost(p signal.Player, members []*member) bool {
	return !slices.ContainsFunc(members, func(m *member) bool {
		return m.Player != p && (m.Player == r.Host || r.mayHost(m.Player))
	})
}

// awaitSnapshot asks the host for its state, and reports whether to wait on for it.
func (r *room) awaitSnapshot() bool {
	if time.Since(r.snapshotAsked) > helloTimeout {
		r.snapshotAsked, r.snapshot = time.Now(), nil
		r.host().conn.sendMessage(signal.Message{WantSnapshot: true})
	}
	return r.snapshot == nil && time.Since(r.snapshotAsked) < snapshotWait
}

// replaceHost ends the host's earlier run. Its member may be nil.
func (r *room) replaceHost(old *member) {
	r.hostGone = true
	if old != nil && old.conn != nil {
		old.conn.finish(signal.Message{Error: signal.Replaced.Err()})
		old.conn = nil
		r.expireLater(old)
	}
	r.advanceElection()
}

func (r *room) mayReopen(hello *signal.Hello, known *member, revived bool) bool {
	switch t, ok := r.hub.sealer.open(hello.OldTicket, hello.Player); {
	case !hello.CanHost:
		return false
	case revived:
		return true
	case hello.Player != r.Host && (known == nil || !r.mayHost(hello.Player)):
		return false
	case ok && t.Room.ID == r.id, hello.Player == r.Host && r.snapshot != nil:
		return r.hostGone || time.Since(r.hostLost) > restartWait
	}
	// A new lobby would wipe the scores of a member who is only away.
	return r.hostGone && r.noOtherHost(hello.Player, r.members)
}

func (r *room) reopen(c *conn, hello *signal.Hello) *signal.Error {
	if hello.Player != r.Host {
		r.snapshot = nil
	}
	if !r.setHost(signal.HostChanged{Epoch: r.nextEpoch(), Host: hello.Player, Freshest: hello.Player}) {
		if len(r.members) == 0 {
			r.close(nil, false)
		}
		return signal.RelayUnavailable.Err()
	}
	r.restored = false
	r.attach(c, hello, rand.Uint64(), time.Now())
	return nil
}

// revive brings back a room that has timed out, if the player has a ticket for it.
func (h *Hub) revive(ctx context.Context, c *conn, hello *signal.Hello, code signal.Code) *room {
	t, ok := h.sealer.open(hello.OldTicket, hello.Player)
	if !ok || !hello.CanHost || t.Room.Code != code || t.Room.Game != hello.Game {
		return nil
	}
	r, _ := h.findOrCreateRoom(ctx, c, t.Room, true) // on failure the player is told that there is no such room
	return r
}

// A closure is what a hub remembers of a room that is gone.
type closure struct {
	at    time.Time
	final bool // otherwise it timed out, and a ticket can bring it back
}

// explainMissing says why no room has a code: RoomClosed if it may yet come
// back, and RoomShut if the code is held.
func (h *Hub) explainMissing(code signal.Code) *signal.Error {
	if keeper, held := h.keeper(code); held && !h.cfg.Banned(keeper) {
		return signal.RoomShut.Err()
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	switch closed, _ := h.closed.Get(code); {
	case closed.final:
		return &signal.Error{Reason: signal.NoSuchRoom, Message: signal.RoomClosed.Err().Message}
	case time.Since(closed.at) < dormantLife:
		return errHostAway
	}
	return signal.NoSuchRoom.Err()
}
