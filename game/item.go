package game

import "github.com/shunt/shunt/game/fixed"

// itemReach is how far beyond its radius a car picks things up.
const itemReach = fixed.One

// nearestCar is the car that can pick up an item at p, or NoSeat.
func (w *World) nearestCar(p fixed.Vec) Seat {
	nearest, best := NoSeat, 100*fixed.One
	for s := range Seat(Seats) {
		v := &w.Vehicles[s]
		if gap := v.Pos.Sub(p); v.State == Driving && !v.parked && gap.Within(min(best, v.Car.Radius+itemReach)) {
			nearest, best = s, gap.Len()
		}
	}
	return nearest
}

// itemSpot is a random place inside the spawn ellipse, on firm ground if a few tries find any.
func (w *World) itemSpot() (p fixed.Vec) {
	for range 8 {
		p = w.Layout.onSpawnRing(fixed.Angle(w.random(int(fixed.Circle)))).Scale(fixed.Ratio(2+w.random(9), 10))
		if w.Layout.Firm(p) {
			break
		}
	}
	return p
}
