package peer

import (
	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
)

// maxAhead is the most ticks predicted past the confirmed world: more than a
// round trip to the antipodes and a slow heartbeat. Past it the picture holds still.
const maxAhead = 72

// predict brings both states to the current tick. If anything has been learnt
// since the last one, it rewinds to the confirmed world and replays all vehicles.
func (p *Peer) predict(seats [room.MaxCouch]game.Seat) {
	s, confirmed := &p.states, &p.confirmed.World
	target := max(min(p.tick, confirmed.Tick+maxAhead), confirmed.Tick+1)
	if !p.loaded || p.tick > target && !s.stale {
		s.hold()
		return
	}
	if s.stale || s.predicted.Tick != target-1 {
		s.predicted, s.stale = *confirmed, false
		for s.predicted.Tick < target-1 {
			in := p.inputs(&s.predicted, seats)
			game.Step(&s.predicted, &in)
			p.show(&s.predicted, false)
		}
	}
	in := p.inputs(&s.predicted, seats)
	s.step(&in)
	p.show(&s.predicted, false)
	s.visible.Withhold(confirmed)
}

// inputs is the best guess at the inputs for a world's next tick: what the host
// has logged, then this peer's own moves still on their way, and otherwise what
// each seat held last.
func (p *Peer) inputs(w *game.World, seats [room.MaxCouch]game.Seat) game.Inputs {
	in := room.NextInputs(w, p.entries)
	for _, m := range p.moves {
		if seat := seats[m.Local]; seat != game.NoSeat && m.Tick <= w.Tick+1 {
			in[seat] = m.Input
		}
	}
	return in
}
