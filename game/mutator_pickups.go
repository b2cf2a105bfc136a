package game

import "github.com/shunt/shunt/game/fixed"

// Power is what a pickup gives.
type Power uint8

// The powers.
const (
	NoPower Power = iota
	Anvil         // three times the mass
	Coolant       // a boost that does not heat
	Shock         // a shockwave, at once
)

const (
	powerTicks = 7 * Second
	pickupGap  = 5 * Second // before an empty slot fills
	shockReach = 8 * fixed.One
	shockSpeed = 17 * metrePerSecond
)

// Pickup is a power lying on the floor, or with NoPower an empty slot.
type Pickup struct {
	Power Power
	Pos   fixed.Vec
	Since Tick // ticks since it appeared or was taken
}

var powerUps = mutator{
	About: About{"pickups", "Pickups", "Anvils, coolant and shockwaves lie about the floor."},
	tuneCar: func(w *World, s Seat, h handling) handling {
		switch w.Vehicles[s].Car.Power {
		case Anvil:
			h.mass *= 3
			h.radius = h.radius * 6 / 5
		case Coolant:
			h.heating = 0
		}
		return h
	},
	step: stepPickups,
}

func stepPickups(w *World) {
	for s := range w.Vehicles {
		car := &w.Vehicles[s].Car
		if countDown(&car.PowerTicks); car.PowerTicks == 0 {
			car.Power = NoPower
		}
	}
	for i := range w.Pickups {
		p := &w.Pickups[i]
		p.Since++
		switch {
		case p.Power == NoPower:
			if p.Since >= pickupGap+Tick(i)*Second {
				*p = Pickup{Power: Anvil + Power(w.random(int(Shock))), Pos: w.itemSpot()}
			}
		case w.Layout.Ground(p.Pos) == nil:
			*p = Pickup{}
		default:
			if s := w.nearestCar(p.Pos); s != NoSeat {
				w.collect(s, p.Power)
				*p = Pickup{}
			}
		}
	}
}

func (w *World) collect(s Seat, power Power) {
	w.emitAt(Collect, s, NoSeat)
	if power == Shock {
		w.gust(s, shockReach, shockSpeed)
		return
	}
	w.Vehicles[s].Car.Power, w.Vehicles[s].Car.PowerTicks = power, powerTicks
}
