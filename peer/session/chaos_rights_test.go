package session

import (
	"math/rand/v2"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
)

var firstOwner = keyOf("p0")

// rights is what a tick says of ownership and pause.
type rights struct {
	owner room.Key
	pause game.Pause
	clock game.Tick
}

func rightsOf(state *room.State) rights {
	return rights{state.Owner, state.World.Pause, state.World.Match.Clock}
}

// orders is what a room's players have rightly asked for so far.
type orders struct {
	heir          room.Key
	pause, resume bool
}

// giveOrder has the room handed over, paused or resumed, between faults.
// Meanwhile p2, who is never given it, asks for the room.
func (r *chaosRoom) giveOrder(random *rand.Rand) {
	r.audit.mu.Lock()
	defer r.audit.mu.Unlock()
	var change room.Change
	switch asked := &r.audit.asked; random.IntN(5) {
	case 0:
		asked.heir = keyOf("p1")
		change = &room.SetOwner{Key: asked.heir}
	case 1, 2:
		if !asked.resume {
			change = &room.SetPause{On: !asked.pause}
			asked.pause, asked.resume = true, asked.pause
		}
	}
	for _, m := range r.machines {
		if change != nil {
			m.Request(change) // only those with the right are heard
		}
		if m.name == "p2" {
			m.Request(&room.SetOwner{Key: keyOf("p2")})
		}
	}
}

// follows reports whether a tick's rights can come after another's, in one host's time
// or across two. Since all who confirm a tick agree on its record, the room has one owner.
func (now rights) follows(before rights, asked orders) bool {
	switch {
	case now.owner != firstOwner && (now.owner != asked.heir || asked.heir == room.Key{}):
		return false
	case before.pause == game.Paused && !asked.resume:
		return now.pause == game.Paused && now.clock == before.clock
	}
	return now.pause == 0 || asked.pause
}
