package host

import (
	"time"

	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/game/wire"
)

// resendSlack is how long past a round trip a transfer waits for an acknowledgement.
const resendSlack = 150 * time.Millisecond

// A transfer is how far the log has been sent to a guest. It matters while a custom
// arena fills the log: that is too long to repeat in each update, and a checkpoint
// would be longer still, since it holds the room's other arenas too. So each
// entry goes out once, and again only if the acknowledgements stop.
type transfer struct {
	active bool
	next   wire.Seq // the first entry not sent
	// acked is the latest acknowledgement, which came at ackedAt.
	acked   wire.Seq
	ackedAt time.Duration
}

// resumeAt is the entry from which to send.
func (h *Host) resumeAt(g *guest) wire.Seq {
	t, patience := &g.transfer, g.ping.median+resendSlack
	if h.reliable(g) {
		patience += reliableChunkGap
	}
	if !t.active || t.acked != g.acked {
		t.active, t.acked, t.ackedAt = true, g.acked, h.now
	}
	if h.now > t.ackedAt+patience || t.next-g.acked > h.log.next()-g.acked {
		t.next, t.ackedAt = g.acked, h.now
	}
	return t.next
}

// longOnlyByArenas reports whether a backlog holds arenas, no more than a room
// does, and would be short enough to send without them.
func (h *Host) longOnlyByArenas(backlog []room.Entry) bool {
	arenas := 0
	for _, e := range backlog {
		if part, ok := e.Change.(*room.ArenaPart); ok {
			arenas += len(part.Data)
		}
	}
	return arenas > 0 && arenas <= room.MaxArenaBytes && wire.Size(backlog, h.state.World.Tick)-arenas <= maxBacklog*wire.MaxPacket
}
