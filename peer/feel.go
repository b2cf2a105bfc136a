package peer

import "github.com/shunt/shunt/game"

// Feel is a player's choice of input delay on a slow line. A longer delay leaves
// less to predict, so other vehicles are corrected less.
type Feel uint8

// The choices.
const (
	// Automatic takes the delay that the host gives for this line.
	Automatic Feel = iota
	// Quick has no delay.
	Quick
	// Smooth adds two ticks to any delay that the host gives.
	Smooth
)

// inputDelay is the delay to use when the host has given one. The hosting
// player has no choice: theirs is only there to be fair to the others.
func (p *Peer) inputDelay(given game.Tick) game.Tick {
	switch {
	case given == 0 || p.cfg.Feel == Automatic || p.confirmed.Host == p.confirmed.Find(p.cfg.Player):
		return given
	case p.cfg.Feel == Quick:
		return 0
	}
	return given + 2
}
