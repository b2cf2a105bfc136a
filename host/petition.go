package host

import (
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/game/wire"
)

// petition counts a member's vote, and acts if it decides the matter.
func (h *Host) petition(id room.MemberID, kick room.Key) {
	h.change(&room.Petition{Member: id, Kick: kick})
	switch votes, needed := h.state.Support(kick, h.state.World.Tick); {
	case votes < needed:
	case kick == room.Key{}:
		h.skip()
	default:
		h.removeKey(kick, wire.Kicked)
	}
}
