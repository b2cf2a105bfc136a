package peer

import (
	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
)

// Feel is a player's choice of input delay on a slow line. A longer delay leaves
// less to predict, so other vehicles are corrected less.
type Feel uint8

// The choices.
const (
	// Automatic takes the delay that the host gives for this line.
	Automatic Feel = iota
	// Quick has no delay.
	Quick
	// Smooth adds two ticks to the host's delay, except on a short line.
	Smooth
)

// smoothFrom is the round trip, in milliseconds, below which corrections are too small to be worth any delay.
const smoothFrom = 80

// inputDelay is the delay to use when the host has given one. The hosting
// player has no choice: theirs is only there to be fair to the others.
func (p *Peer) inputDelay(given game.Tick) game.Tick {
	me := p.confirmed.Find(p.cfg.Player)
	switch {
	case me == room.NoMember || me == p.confirmed.Host:
		return given
	case p.cfg.Feel == Quick:
		return 0
	case p.cfg.Feel == Smooth && p.confirmed.Members[me].Line.Ping >= smoothFrom:
		return given + 2
	}
	return given
}
