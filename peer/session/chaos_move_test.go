package session

import (
	"time"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
)

// planMove gives a room a far host, and a first round after which it can move.
func (r *chaosRoom) planMove(state room.State) room.State {
	r.far, r.moves = "p0", true
	state.Policy.BestHost = room.BestHostOn
	return state
}

// awaitMove lets the faults begin during the survey, so that they meet each step of the move.
func (r *chaosRoom) awaitMove(state room.State) {
	time.Sleep(state.World.Rules.Round.Duration().Truncate(time.Millisecond) + r.between(time.Second, 4*time.Second))
}

func (a *audit) checkMove(tick Tick) {
	for _, notice := range tick.Notices {
		if phase := tick.State.World.Match.Phase; notice.Kind == room.HostMoving {
			if a.plannedMoves++; phase == game.Playing {
				a.t.Errorf("the room moved to %s in a round", notice.Name)
			}
		}
	}
}
