package roomui

import (
	"strconv"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/screen"
)

// stepNumber moves a number, and stops at the ends of its range.
func stepNumber(n uint8, step, low, high int) uint8 { return uint8(min(max(int(n)+step, low), high)) }

// changeMode moves to another game. It keeps the choices that all games have,
// and brings back the others if this menu has been on that game before.
func (m *roomMenu) changeMode(mode game.Mode) game.Rules {
	m.earlier[m.rules.value.Mode] = m.rules.value
	rules, seen := m.earlier[mode]
	if !seen {
		rules = game.DefaultRules(mode)
	}
	rules.Tour, rules.Round, rules.Rounds = m.rules.value.Tour && rules.Custom == nil, m.rules.value.Round, m.rules.value.Rounds
	return rules
}

// changeRuleset moves to another rule set. Those that are only passed on the way take away no arena or mutator.
func (m *roomMenu) changeRuleset(set game.Ruleset) game.Rules {
	if m.rules.value != m.stepped.to {
		m.stepped.from = m.rules.value
	}
	m.stepped.to = m.stepped.from.WithRuleset(set)
	return m.stepped.to
}

// rulesChoices is the rows beside the arenas, from Game to Round length.
const rulesChoices = 5

// rulesRows is how many rows editRules must make room for when they grow for a finger.
func (m *roomMenu) rulesRows(u *screen.UI) float32 {
	choices, mutators := float32(rulesChoices+1), float32(len(m.rules.value.Ruleset.Mutators()))
	return u.ByShape(max(choices, mutators), choices+mutators)
}

func (m *roomMenu) editRules(u *screen.UI, r paint.Rect) {
	const between = 5
	rules, height := m.rules.value, u.Target(34)
	left, right := u.Halves(r, 330+u.Growth(rulesChoices+1))
	if modes := game.Modes(); len(modes) > 1 {
		if step := u.Choice(left.Top(height, between), "Game", rules.Mode.About().Name); step != 0 {
			rules = m.changeMode(screen.Cycle(modes, rules.Mode, step))
		}
		m.helpFor(u, "Game", rules.Mode.About().Blurb)
	}
	if step := u.Choice(left.Top(height, between), "Rule set", rules.Ruleset.About().Name); step != 0 {
		rules = m.changeRuleset(screen.Cycle(rules.Mode.Rulesets(), rules.Ruleset, step))
	}
	m.helpFor(u, "Rule set", rules.Ruleset.About().Blurb)
	length, rounds, tour := left.Bottom(height, between), left.Bottom(height, between), left.Bottom(height, between)
	rules = m.pickArena(u, left, rules)
	if toggle := func() { u.Toggle(tour, "A new arena each round", &rules.Tour) }; rules.Custom == nil {
		toggle()
	} else {
		u.Disabled(toggle)
	}
	rules.Rounds = stepNumber(rules.Rounds, u.Choice(rounds, "Rounds", strconv.Itoa(int(rules.Rounds))), 1, game.MaxRounds)
	const s = game.Second
	lengths := []game.Tick{30 * s, 45 * s, 60 * s, 90 * s, 120 * s, 180 * s, 300 * s, 600 * s}
	rules.Round = screen.Cycle(lengths, rules.Round, u.Choice(length, "Round length", screen.ClockText(rules.Round)))

	mutators := rules.Ruleset.Mutators()
	pitch := min((right.H+between)/float32(max(len(mutators), 1)), screen.RowHeight+screen.Gap)
	for _, mutator := range mutators {
		about, on := mutator.About(), rules.Mutators.Has(mutator)
		u.Toggle(right.Top(u.Target(pitch-between), between), about.Name, &on)
		m.helpFor(u, about.Name, about.Blurb)
		rules.Mutators = rules.Mutators.With(mutator, on)
	}
	if rules != m.rules.value {
		m.setRules(u, rules)
	}
}
