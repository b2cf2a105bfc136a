package bot

import (
	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/fixed"
)

const degree = fixed.Circle / 360

// driveCar rams the nearest rival, unless it is about to run out of floor.
func (b *Bot) driveCar(w *game.World, seat game.Seat) game.Input {
	me := w.Foresee(seat, b.queue)
	goal := target(w, seat, &me, fixed.Num(len(b.queue)))
	danger := me.State == game.Driving && !floored(w, me.Pos, me.Vel.Scale(28*fixed.One).Add(me.Angle.Dir().Scale(2*fixed.One)))
	if danger {
		goal = fixed.Vec{}
	}
	off := me.Angle.Add(me.Spin * 4).To(goal.Sub(me.Pos).Angle())
	in := game.Throttle
	switch {
	case danger && off.Abs() > 60*degree && me.Vel.Dot(me.Angle.Dir()) > 0:
		in = game.Brake
	case !danger && off.Abs() < 15*degree && goal.Sub(me.Pos).Within(9*fixed.One) && me.Car.Heat < game.HeatWarning:
		in |= game.Boost
	}
	if off.Abs() > 12*degree {
		in = in.WithSteer(int(off))
	}
	return in
}

// target is where the nearest rival, or the ball, will be after some ticks.
func target(w *game.World, seat game.Seat, me *game.Vehicle, ticks fixed.Num) (goal fixed.Vec) {
	if w.Match.Teams {
		return w.Ball.Pos.Add(w.Ball.Vel.Scale(ticks * fixed.One))
	}
	best := 1000 * fixed.One
	for s := range game.NoSeat {
		v := &w.Vehicles[s]
		at := v.Pos.Add(v.Vel.Scale((ticks + 10) * fixed.One))
		if gap := at.Sub(me.Pos); s != seat && v.State == game.Driving && gap.Within(best) {
			goal, best = at, gap.Len()
		}
	}
	return goal
}

// floored reports whether there is floor all along a step from a point.
func floored(w *game.World, from, step fixed.Vec) bool {
	for i := range 3 {
		if w.Layout.Ground(from.Add(step.Scale(fixed.Ratio(i+1, 3)))) == nil {
			return false
		}
	}
	return true
}
