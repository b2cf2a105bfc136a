package scene

import (
	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/peer/ui/internal/lang"
	"github.com/shunt/shunt/peer/ui/internal/paint"
)

// DrawGoalLabels says whose goal is whose, after Draw. Where this computer has
// players in both teams, or in neither, the labels name the teams.
func (s *Stage) DrawGoalLabels(f *Frame) {
	if f.World.Rules.Ruleset != game.Football {
		return
	}
	var mine [2]bool
	for seat := range game.NoSeat {
		if f.Mine(seat) {
			mine[f.World.Vehicles[seat].Team] = true
		}
	}
	for _, g := range f.World.Layout.Goals() {
		text := "Score here"
		if mine[0] == mine[1] {
			text = lang.F("%s defends", lang.T(g.Team.Name()))
		} else if mine[g.Team] {
			text = "Your goal"
		}
		style := paint.Label(16.5, paint.White).Centred().Inked()
		width := s.Measure(text, style) + 18
		// The label stands beside a post, clear of the goal's mouth.
		goal := s.view.At(vec(g.Center)).Turned(radians(g.Angle))
		at, other := goal.Apply(paint.V(1, num(g.HalfWidth))), goal.Apply(paint.V(1, -num(g.HalfWidth)))
		if other.Y > at.Y {
			at, other = other, at
		}
		way := at.Sub(other).Unit()
		at = at.Plus(way.X*(width/2+10), way.Y*22)
		at.X = paint.Clamp(at.X, f.Window.X+width/2+4, f.Window.X+f.Window.W-width/2-4)
		s.InkBox(paint.Around(at, width, 26), 9, TeamColour(g.Team), 2.5)
		s.Text(text, at, style)
	}
}
