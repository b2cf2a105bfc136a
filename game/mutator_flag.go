package game

import "github.com/shunt/shunt/game/fixed"

// flagPointTicks is how long the flag must be held for each point.
const flagPointTicks = 4 * Second

// flagCooldown is how long before the flag can be stolen again.
const flagCooldown = 3 * Second / 4

// Flag is the flag that kings carry.
type Flag struct {
	Holder Seat      // NoSeat while it stands at Pos
	Pos    fixed.Vec // follows the holder
	Held   Tick      // ticks since Holder last changed
}

var kingOfTheFlag = mutator{
	About:  About{"flag", "King of the Flag", "The flag earns points and makes you heavy. Hit the king to steal it."},
	scores: true,
	tuneCar: func(w *World, s Seat, h handling) handling {
		if s == w.Flag.Holder {
			h.mass = h.mass * 3 / 2
			h.topSpeed = h.topSpeed * 9 / 10
		}
		return h
	},
	step: stepFlag,
	hit: func(w *World, a, b Seat) {
		if w.Flag.Holder == b {
			a, b = b, a
		}
		if w.Flag.Holder == a && w.Flag.Held >= flagCooldown && !w.Vehicles[b].parked {
			w.giveFlag(b)
		}
	},
}

func stepFlag(w *World) {
	f := &w.Flag
	f.Held++
	switch {
	case f.Holder == NoSeat && !w.Layout.Firm(f.Pos):
		f.Pos = w.itemSpot()
	case f.Holder == NoSeat:
		if s := w.nearestCar(f.Pos); s != NoSeat {
			w.giveFlag(s)
		}
	case w.Vehicles[f.Holder].State != Driving:
		*f = Flag{Holder: NoSeat, Pos: w.itemSpot()}
	default:
		f.Pos = w.Vehicles[f.Holder].Pos
		if f.Held%flagPointTicks == 0 && w.Match.Phase == Playing && !w.Vehicles[f.Holder].Away {
			w.award(f.Holder, 1)
			w.emitAt(FlagPoint, f.Holder, NoSeat)
		}
	}
}

func (w *World) giveFlag(s Seat) {
	w.emitAt(Pass, s, w.Flag.Holder)
	w.Flag.Holder, w.Flag.Held = s, 0
}
