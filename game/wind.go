package game

import "github.com/shunt/shunt/game/fixed"

// Wind is the ship battle's wind.
type Wind struct {
	Toward fixed.Angle // the way it blows
	goal   fixed.Angle // what it is veering to
}

// windShiftTicks is how often the wind picks a new goal, up to a quarter turn away.
const windShiftTicks = 20 * Second

func raiseWind(w *World) {
	toward := fixed.Angle(w.random(int(fixed.Circle)))
	w.Wind = Wind{toward, toward}
}

func (w *World) veer(rate fixed.Turn) {
	wind := &w.Wind
	if w.Match.Age%windShiftTicks == 0 {
		wind.goal = wind.Toward - fixed.Quarter + fixed.Angle(w.random(int(fixed.Half)))
	}
	wind.Toward = wind.Toward.Add(min(max(wind.Toward.To(wind.goal), -rate), rate))
}
