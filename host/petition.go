package host

import (
	"maps"
	"time"

	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/game/wire"
)

// votedOutFor is how long this host refuses a key that was voted out, who could otherwise come straight back.
const votedOutFor = 10 * time.Minute

// petition counts a member's vote, and acts if it decides the matter.
func (h *Host) petition(id room.MemberID, kick room.Key) {
	h.change(&room.Petition{Member: id, Kick: kick})
	if votes, needed := h.state.Support(kick, h.state.World.Tick); votes < needed {
		return
	}
	if kick == (room.Key{}) {
		h.skip()
		return
	}
	maps.DeleteFunc(h.votedOut, func(_ room.Key, until time.Duration) bool { return until <= h.now })
	h.votedOut[kick] = h.now + votedOutFor
	h.removeKey(kick, wire.Kicked)
}
