package peer

import (
	"slices"
	"time"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/wire"
)

// keys is one local player's controls.
type keys struct {
	held game.Input
	// pressed is the changes since the last Advance.
	pressed []game.Input
	// sent is the input of the latest move, and sentAt its tick.
	sent   game.Input
	sentAt game.Tick
}

// maxQueued is how many ticks a move may wait behind others. Changes that come
// faster than that are merged, so they cannot build up lag.
const maxQueued = 2

// SetInput says what a local player, below room.MaxCouch, holds from now on. Each
// change becomes a move of its own, so a tap shorter than a tick still counts,
// and goes out with the next Advance rather than waiting for its tick.
func (p *Peer) SetInput(local int, in game.Input) {
	k := &p.keys[local]
	k.pressed = append(k.pressed[:min(len(k.pressed), maxQueued)], in.WithSteer(in.Steer()))
}

// delayTime is the input delay. It stops a little short of whole ticks, since
// inputs that arrive late add about that much on the lines that need a delay.
func (p *Peer) delayTime() time.Duration { return max(p.delay.Duration()-tickLength/4, 0) }

// takePresses turns what has been pressed into moves, for the first tick that
// begins after the input delay.
func (p *Peer) takePresses() {
	at := max(p.clock.tick(p.now+p.delayTime()), p.tick) + 1
	for local := range p.keys {
		k := &p.keys[local]
		for _, k.held = range k.pressed {
			p.takeKeys(local, at)
		}
		k.pressed = k.pressed[:0]
	}
}

// takeKeys turns a change of input into a move, for a tick that is yet to be played.
func (p *Peer) takeKeys(local int, at game.Tick) {
	k := &p.keys[local]
	if k.held == k.sent || !p.loaded || k.sentAt >= at+maxQueued && k.sentAt < at+maxCatchUp {
		return
	}
	if k.sentAt >= at && k.sentAt < at+maxQueued {
		at = k.sentAt + 1
	}
	k.sent, k.sentAt = k.held, at
	if len(p.moves) == wire.MaxMoves {
		p.dropMove()
	}
	p.moves = append(p.moves, wire.Move{Tick: at, Local: uint8(local), Input: k.held})
	p.sendSoon()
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
