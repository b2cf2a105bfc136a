package game

import "github.com/shunt/shunt/game/fixed"

// Wind is the ship battle's wind.
type Wind struct {
	Toward fixed.Angle // the way it blows
	target fixed.Angle // the way that it is turning to
}

// windShiftTicks is how often the wind picks a new target, up to a quarter turn away.
const windShiftTicks = 20 * Second

func initWind(w *World) {
	toward := fixed.Angle(w.random(int(fixed.Circle)))
	w.Wind = Wind{toward, toward}
}

func (w *World) turnWind(rate fixed.Turn) {
	wind := &w.Wind
	if w.Match.Age%windShiftTicks == 0 {
		wind.target = wind.Toward - fixed.Quarter + fixed.Angle(w.random(int(fixed.Half)))
	}
	wind.Toward = wind.Toward.Add(min(max(wind.Toward.To(wind.target), -rate), rate))
}
