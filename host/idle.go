package host

import (
	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
)

// watchActivity marks and then benches those who touch no key, and brings them
// back when they do. Someone who is alone in the room holds nobody up.
func (h *Host) watchActivity() {
	limit := game.Tick(h.state.Policy.IdleAfter) * game.Second
	counting := limit > 0 && h.state.World.Match.Phase == game.Playing && h.state.World.Pause == 0 && h.membersHere() > 1
	for _, g := range h.guests {
		id := h.member(g)
		if id == room.NoMember {
			continue
		}
		m := &h.state.Members[id]
		activity := m.Activity
		switch {
		case g.acted || limit == 0:
			g.acted, g.idleTicks, activity = false, 0, room.Active
		case counting && m.Presence == room.Here && h.driving(id):
			// A program has no hands with which to come back, so it keeps its seat.
			if g.idleTicks++; g.idleTicks >= 2*limit && !m.Unattended {
				activity = room.SittingOut
			} else if g.idleTicks >= limit {
				activity = room.Idle
			}
		}
		if activity != m.Activity {
			h.change(&room.SetActivity{Member: id, Activity: activity})
			h.unseatIfBenched(id)
		}
	}
}

func (h *Host) membersHere() (n int) {
	for id := range room.NoMember {
		if h.state.Members[id].Presence == room.Here {
			n++
		}
	}
	return n
}

// driving reports whether one of a member's players has a vehicle to steer just now.
func (h *Host) driving(id room.MemberID) bool {
	for _, seat := range h.state.CouchSeats(id) {
		if seat != game.NoSeat && h.state.World.Vehicles[seat].State == game.Driving {
			return true
		}
	}
	return false
}
