package game

import (
	"fmt"
	"slices"

	"github.com/shunt/shunt/game/arena"
	"github.com/shunt/shunt/game/fixed"
)

// A Warning is a likely mistake in an arena that can still be played, and where on the arena it is.
type Warning struct {
	arena.Problem
	At fixed.Vec
}

// Warnings lists the likely mistakes, under the rule sets that the arena suits.
// For football it searches the whole pitch, so call it after an edit and not for each frame.
func (m *Map) Warnings() (list []Warning) {
	warn := func(field string, at fixed.Vec, message string) {
		if !slices.ContainsFunc(list, func(w Warning) bool { return w.Field == field }) {
			list = append(list, Warning{arena.Problem{Field: field, Message: message}, at})
		}
	}
	for _, r := range m.Rulesets() {
		w := World{Layout: m.Layout(r, 0, fixed.One)}
		for i, spawn := range m.spawns {
			if fault := w.Layout.fault(spawn.at); fault != "" {
				warn(fmt.Sprintf("spawns[%d]", i), spawn.at, "this spawn point is "+fault)
			}
		}
		for i := uint8(0); i < spawnPoints && len(m.spawns) == 0; i++ {
			if fault := w.Layout.fault(w.SpawnPoint(i)); fault != "" {
				warn("spawn_ring", w.SpawnPoint(i), "part of the spawn ring is "+fault)
			}
		}
		for _, p := range w.Layout.Pieces() {
			if m.mode == Ships && p.Kind == Whirl && p.Round > 2*shipFullWhirl/3 && w.Layout.Ground(p.Center) != nil {
				warn(fmt.Sprintf("pieces[%d]", p.index), p.Center, "a ship cannot sail out of a whirlpool this large; put a hole in its eye")
			}
		}
		if !r.Teams() {
			continue
		}
		for team := range Team(2) {
			if len(m.spawns) > 0 && !slices.ContainsFunc(m.spawns, func(s spawnPoint) bool { return s.team == team }) {
				warn("spawns", fixed.Vec{}, team.Name()+" has no spawn point, and will use the other team's")
			}
		}
		if r == Football {
			w.Layout.checkPitch(warn)
		}
	}
	return list
}

// fault says what makes p a bad place to start from, or is empty.
func (l *Layout) fault(p fixed.Vec) string {
	switch {
	case l.m.mode == Ships && !l.Sea().Near(p, -ShipKeel):
		return "on or beyond the reef"
	case l.Ground(p) == nil:
		return "over a hole, or off the floor"
	case l.Obstacle(p, fixed.One) != nil:
		return "in or against a wall or a bumper"
	case l.Ground(p).Kind == BoostPad:
		return "on a boost pad"
	}
	return ""
}

func (l *Layout) checkPitch(warn func(field string, at fixed.Vec, message string)) {
	if fault := l.fault(fixed.Vec{}); fault != "" {
		warn("pitch", fixed.Vec{}, "the middle, where the ball starts, is "+fault)
		return
	}
	for team := range Team(2) {
		if !slices.ContainsFunc(l.Goals(), func(g GoalLine) bool { return g.Team == team }) {
			warn("goals", fixed.Vec{}, team.Name()+" has no goal to defend")
		}
	}
	for i, reached := range l.reachGoals() {
		if g := l.Goals()[i]; !reached {
			warn(fmt.Sprintf("goals[%d]", i), g.Center, "the ball cannot reach "+g.Team.Name()+"'s goal from the middle")
		}
	}
}

// reachGoals floods the pitch from the middle, in steps of a metre, and reports
// which goals a ball gets into. Pieces that move or crumble do not stop it.
func (l *Layout) reachGoals() []bool {
	const step = fixed.One
	open := *l
	fixedWalls := *l.m
	fixedWalls.solids[l.ruleset] = pieceSet{}
	for solids := l.m.solids[l.ruleset]; !solids.empty(); {
		if i := solids.takeFirst(); l.m.traits[i].still && !l.m.pieces[i].Crumbles {
			fixedWalls.solids[l.ruleset].add(i)
		}
	}
	open.m = &fixedWalls

	reached := make([]bool, len(l.Goals()))
	seen := map[fixed.Vec]bool{{}: true}
	for queue := []fixed.Vec{{}}; len(queue) > 0 && slices.Contains(reached, false); queue = queue[1:] {
		for _, way := range [...]fixed.Vec{{X: step}, {X: -step}, {Y: step}, {Y: -step}} {
			p := queue[0].Add(way)
			// The margin is short by half a step, since a gap that fits may lie between two steps.
			if seen[p] || open.Obstacle(p, BallRadius-step/2) != nil {
				continue
			}
			inside := l.Pitch.Near(p, step/2-BallRadius)
			for i, g := range l.Goals() {
				past, inMouth := g.mouth(p)
				before, _ := g.mouth(queue[0])
				reached[i] = reached[i] || inMouth && before < 0 && past >= 0
				inside = inside || inMouth
			}
			if inside {
				seen[p], queue = true, append(queue, p)
			}
		}
	}
	return reached
}
