package peer

import (
	"slices"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/wire"
)

// keys is one local player's controls.
type keys struct {
	held game.Input
	// tapped is all that was pressed since the last tick, so that a tap shorter
	// than a tick still counts.
	tapped game.Input
	sent   game.Input
	sentAt game.Tick
}

// SetInput says what a local player, below room.MaxLocal, holds from now on.
func (p *Peer) SetInput(local int, in game.Input) {
	k := &p.keys[local]
	in = in.WithSteer(in.Steer())
	k.tapped = merge(k.tapped, in&^k.held.WithSteer(0), in.Steer() != k.held.Steer())
	k.held = in
}

// merge adds b's buttons to a, and if steer is set and b steers, its steering.
func merge(a, b game.Input, steer bool) game.Input {
	turn := a.Steer()
	if steer && b.Steer() != 0 {
		turn = b.Steer()
	}
	return (a | b).WithSteer(turn)
}

// takeKeys turns each change of input into a move for the coming tick.
func (p *Peer) takeKeys() {
	for local := range p.keys {
		k := &p.keys[local]
		in := merge(k.tapped, k.held, true)
		k.tapped = 0
		if in == k.sent || !p.loaded {
			continue
		}
		// Never at or before the last move, even when the delay has just shrunk.
		at := p.tick + p.delay
		if k.sentAt >= at && k.sentAt < at+maxCatchUp {
			at = k.sentAt + 1
		}
		k.sent, k.sentAt = in, at
		if len(p.moves) == wire.MaxMoves {
			p.dropMove()
		}
		p.moves = append(p.moves, wire.Move{Tick: at, Local: uint8(local), Input: in})
		p.hurry()
	}
}

// dropMove makes room in a long outage by forgetting the oldest move. If that
// was a player's only one, what they hold is sent again.
func (p *Peer) dropMove() {
	local := p.moves[0].Local
	p.moves = slices.Delete(p.moves, 0, 1)
	p.firstMove++
	if !slices.ContainsFunc(p.moves, func(m wire.Move) bool { return m.Local == local }) {
		p.keys[local].sent = ^game.Input(0)
	}
}
