package roomui

import (
	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/peer/ui/internal/lang"
	"github.com/shunt/shunt/peer/ui/internal/screen"
)

// objectives say how a round of each rule set is won.
var objectives = map[game.Ruleset]string{
	game.Points:     "Shove cars off. The most points take the round.",
	game.LastCar:    "The last car left takes the round.",
	game.Football:   "The team with more goals takes the round.",
	game.FreeForAll: "Sink ships. The most points take the round.",
	game.Fleets:     "The team that sinks more ships takes the round.",
}

// objectiveHints say how the round and the match are won.
func (p *Play) objectiveHints(u *screen.UI) [][]screen.Hint {
	rules := &p.World.Rules
	round := screen.KeyHint(objectives[rules.Ruleset])
	match := screen.KeyHint(lang.N(int(rules.Rounds), "%d round decides the match.", "Take the most of %d rounds to win the match."))
	if u.Portrait() {
		return [][]screen.Hint{{round}, {match}}
	}
	return [][]screen.Hint{{round, match}}
}

// countDriving adds up how long this computer's players have driven under the current rule set.
func (p *Play) countDriving() {
	if p.World.Rules.Ruleset != p.drivenUnder {
		p.drivenUnder, p.driven = p.World.Rules.Ruleset, 0
	}
	for seat := range game.NoSeat {
		if p.World.Match.Phase == game.Playing && p.Shown.Mine(seat) && p.World.Vehicles[seat].State == game.Driving {
			p.driven += p.Shown.Dt
			return
		}
	}
}

// needsHints is true as a match starts, and for a player who came later until they have driven as long.
func (p *Play) needsHints() bool {
	m := &p.World.Match
	const seconds = float32((controlsHintTime - game.CountdownTicks) / game.Second)
	return m.Round == 1 && m.Age < controlsHintTime || p.Shown.Players() > 0 && p.driven < seconds
}
