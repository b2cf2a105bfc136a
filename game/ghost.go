package game

import "github.com/shunt/shunt/game/fixed"

// A gust is a nudge, well short of a ram: the fallen can tip a fight, not decide it.
const (
	gustReach   = 4 * fixed.One
	gustSpeed   = 8 * metrePerSecond
	gustRecover = fixed.One / (4 * ticksPerSecond)
)

// moveGhost moves a ghost, which drives like a car over floor and drop alike, and
// blows a gust with the boost button.
func (w *World) moveGhost(s Seat) {
	v := &w.Vehicles[s]
	h := defaultHandling()
	h.boostAccel, h.boostSpeed = h.accel, h.topSpeed
	v.drive(&h, nil)
	bounds := w.Layout.Extent.Scale(max(w.Layout.Scale, fixed.One))
	v.Pos = fixed.Vec{X: v.Pos.X.Clamp(-bounds.X, bounds.X), Y: v.Pos.Y.Clamp(-bounds.Y, bounds.Y)}
	v.Car.Heat = max(v.Car.Heat-gustRecover, 0)
	if v.Input.Has(Boost) && v.Car.Heat == 0 {
		v.Car.Heat = fixed.One
		w.gust(s, gustReach, gustSpeed)
	}
}
