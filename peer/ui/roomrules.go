package ui

import (
	"slices"
	"strconv"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/scene"
)

// cycle returns the choice a step along from the current one, going round.
func cycle[T comparable](choices []T, current T, step int) T {
	if step == 0 {
		return current
	}
	return choices[(max(slices.Index(choices, current), 0)+step+len(choices))%len(choices)]
}

// stepped moves a number, and stops at the ends of its range.
func stepped(n uint8, step, low, high int) uint8 { return uint8(min(max(int(n)+step, low), high)) }

// changeMode moves to another game. It keeps the choices that all games have,
// and brings back the others if this menu has been on that game before.
func (m *roomMenu) changeMode(mode game.Mode) game.Rules {
	m.earlier[m.rules.Mode] = m.rules
	rules, seen := m.earlier[mode]
	if !seen {
		rules = game.DefaultRules(mode)
	}
	rules.Tour, rules.Round, rules.Rounds = m.rules.Tour, m.rules.Round, m.rules.Rounds
	return rules
}

func (m *roomMenu) editRules(a *app, r paint.Rect) {
	const height, between = 34, 5
	rules := m.rules
	left, right := a.halves(r, 330)
	if modes := game.Modes(); len(modes) > 1 {
		if step := a.Choice(left.Top(height, between), "Game", rules.Mode.About().Name); step != 0 {
			rules = m.changeMode(cycle(modes, rules.Mode, step))
		}
		m.explain(a, "Game", rules.Mode.About().Blurb)
	}
	rules.Ruleset = cycle(rules.Mode.Rulesets(), rules.Ruleset, a.Choice(left.Top(height, between), "Rule set", rules.Ruleset.About().Name))
	m.explain(a, "Rule set", rules.Ruleset.About().Blurb)
	length, rounds, tour := left.Bottom(height, between), left.Bottom(height, between), left.Bottom(height, between)
	rules.Arena = m.pickArena(a, left, rules)
	a.Toggle(tour, "A new arena each round", &rules.Tour)
	rules.Rounds = stepped(rules.Rounds, a.Choice(rounds, "Rounds", strconv.Itoa(int(rules.Rounds))), 1, game.MaxRounds)
	const s = game.Second
	lengths := []game.Tick{30 * s, 45 * s, 60 * s, 90 * s, 120 * s, 180 * s, 300 * s, 600 * s}
	rules.Round = cycle(lengths, rules.Round, a.Choice(length, "Round length", clockText(rules.Round)))

	mutators, chosen := rules.Ruleset.Mutators(), rules.Mutators
	rules.Mutators = 0 // A new rule set may not allow all that were chosen.
	pitch := min((right.H+between)/float32(max(len(mutators), 1)), row+gap)
	for _, mutator := range mutators {
		about, on := mutator.About(), chosen.Has(mutator)
		a.Toggle(right.Top(pitch-between, between), about.Name, &on)
		m.explain(a, about.Name, about.Blurb)
		rules.Mutators = rules.Mutators.With(mutator, on)
	}
	if rules != m.rules {
		m.rules = rules
		m.p.session.Request(&room.SetRules{Rules: rules})
	}
}

// pickArena shows the mode's arenas as small maps.
func (m *roomMenu) pickArena(a *app, r paint.Rect, rules game.Rules) game.Arena {
	arenas, chosen, art := rules.Mode.Arenas(), rules.Arena, scene.For(rules.Mode)
	across := max((len(arenas)+1)/2, 2)
	rows := float32((len(arenas) + across - 1) / across)
	height := (r.H - 5*(rows-1)) / rows
	for i, arena := range arenas {
		about := arena.About()
		tile := r.Column(i%across, across, 5)
		tile.Y, tile.H = tile.Y+float32(i/across)*(height+5), height
		use := a.Area("arena "+about.ID, tile)
		if use.Clicked {
			chosen = arena
		}
		if m.explain(a, "arena "+about.ID, about.Blurb); use.Lit {
			a.InkBox(tile.Inset(-4, -4), 11, paint.Yellow, 2)
		}
		art.Map(a.Canvas, tile, arena)
		a.Text(about.Name, paint.V(tile.Centre().X, tile.Y+tile.H-13), paint.Headline(13, paint.White).Centred().Within(tile.W-12))
		if arena == chosen {
			a.InkDisc(paint.V(tile.X+15, tile.Y+15), 13, paint.Mint, 2.5)
			a.Tick(paint.V(tile.X+15, tile.Y+15), 7, paint.Ink)
		}
	}
	return chosen
}
