package host

import (
	"slices"
	"time"

	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/game/wire"
)

const (
	// moveNoticeWait is how long a move waits for a peer that has not heard of it.
	moveNoticeWait = time.Second
	// moveHold is how long a room waits for its move before it carries on under this host.
	moveHold = 4 * time.Second
)

// A move is this host's plan to pass the room on.
type move struct {
	change   *room.MoveHost // until it is logged
	loggedAt time.Duration
	through  wire.Seq // the entry after it
	until    time.Duration
}

// AnnounceMove tells the room that it is about to move. Until it has, or for a few
// seconds, no match starts and requests are left for the next host.
func (h *Host) AnnounceMove(change room.MoveHost) {
	h.move = move{change: &change, until: h.now + moveHold}
}

// MoveAnnounced reports whether the peers have heard of the move, or have had the time to.
func (h *Host) MoveAnnounced() bool {
	m := &h.move
	unaware := func(g *guest) bool { return g.following() && int32(m.through-g.acked) > 0 }
	return h.moving() && m.change == nil && (h.now >= m.loggedAt+moveNoticeWait || !slices.ContainsFunc(h.guests, unaware))
}

func (h *Host) moving() bool { return h.now < h.move.until }

func (h *Host) logMove() {
	if m := &h.move; m.change != nil {
		h.change(m.change)
		m.change, m.loggedAt, m.through = nil, h.now, h.log.next()
	}
}

// autoStart reports whether matches start by themselves. A move to a better host does not change that.
func (h *Host) autoStart() bool {
	if usual := h.state.UsualHost(); usual != h.state.Host {
		return h.state.Members[usual].Unattended
	}
	return h.cfg.AutoStart
}
