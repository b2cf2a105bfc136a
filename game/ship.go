package game

import "github.com/shunt/shunt/game/fixed"

// A ship's keys. Sails stay as they were left; with none set, Furl rows backward.
const (
	MakeSail      = Throttle
	Furl          = Brake
	PortGuns      = Drift
	StarboardGuns = Boost
)

// A hull is all that lies within ShipBeam of a keel ShipKeel long each way from its middle.
const (
	ShipKeel = 2 * fixed.One
	ShipBeam = 5 * fixed.One / 4
)

// shipTuning is how ships sail and fight. Mutators change it.
type shipTuning struct {
	topSpeed fixed.Num
	windTurn fixed.Turn // the most that the wind turns in a tick
	reload   Tick       // longer than FlightTicks, so that a side has one volley in the air
	shot     fixed.Num  // damage of one ball
	ram      fixed.Num  // damage for each metre a second, bow first
	tear     fixed.Num  // sail lost to one ball
	blast    fixed.Num  // damage that a sinking ship does to those beside it
	plunder  fixed.Num  // damage mended by sinking another
}

func defaultShipTuning() shipTuning {
	return shipTuning{
		topSpeed: 8 * metrePerSecond, windTurn: 4 * degreePerSecond,
		reload: 3 * Second, shot: fixed.One/12 + 1, ram: 4 * percent,
	}
}

const (
	hoistRate  = fixed.One / 50 // of the sails, each tick
	rudderRate = fixed.One / 20 // of full steering, each tick

	// A ship takes up these shares of the way to its due speed and turn each tick.
	// They are small, which gives it weight and makes it easy to predict on a bad line.
	speedResponse = 15 * percent / 10
	turnResponse  = 7 * percent
	keelGrip      = 5 * percent // of sideways speed, each tick

	shipTurn = 70 * degreePerSecond
	// A ship that is not moving turns at stillTurn of that, reached at shipFullTurnSpeed.
	// Full sail costs sailTurn of it, so shortening sail wins a turning fight.
	stillTurn         = 45 * percent
	shipFullTurnSpeed = 4 * metrePerSecond
	sailTurn          = 25 * percent

	// Facing the wind, a ship makes headwindSpeed of its speed: slow, but never stuck.
	headwindSpeed    = 30 * percent
	shipReverseSpeed = 5 * metrePerSecond / 2
	shoalSpeed       = 45 * percent
)

// Ship is the part of a vehicle that only the ship battle uses.
type Ship struct {
	Sail   fixed.Num // 0 (furled) to 1
	Rudder fixed.Num // -1 (to port) to 1
	Damage fixed.Num // 0 to 1, at which it sinks
	Guns   [2]Battery
}

func (w *World) shipTuning() shipTuning {
	r := defaultShipTuning()
	if w.Rules.Mutators == 0 {
		return r
	}
	for m := range mutators {
		if w.Rules.Mutators.Has(Mutator(m)) && mutators[m].tuneShip != nil {
			r = mutators[m].tuneShip(r)
		}
	}
	return r
}

// initShip prepares a fresh ship. Its guns are empty, since it starts
// broadside on to its neighbours. In the lobby it lies still until asked.
func initShip(w *World, v *Vehicle) {
	reload := w.shipTuning().reload
	v.Ship = Ship{Guns: [2]Battery{{Reload: reload}, {Reload: reload}}}
	if w.Match.Phase != Lobby {
		v.Ship.Sail = fixed.One / 2
	}
}

// moveShips is one tick of the ship battle.
func moveShips(w *World) {
	r := w.shipTuning()
	w.turnWind(r.windTurn)
	wind := w.Wind.Toward.Dir()
	for s := range Seat(Seats) {
		switch v := &w.Vehicles[s]; v.State {
		case Driving:
			water := w.Layout.Ground(v.Pos)
			v.sail(&r, wind, water)
			w.stepGuns(s, &r)
			w.collideWithLand(s, &r)
			if water == nil && v.State == Driving {
				w.sink(s, Fell, &r)
			}
		case Falling:
			v.Vel = v.Vel.Scale(fallingKeep)
			v.advance()
		}
	}
	w.collideShips(&r)
	w.stepShots(&r)
}

func foreseeShip(w *World, s Seat, plan []Input) Vehicle {
	v, r := w.Vehicles[s], w.shipTuning()
	wind, water := w.Wind.Toward.Dir(), w.Layout.Ground(v.Pos)
	for _, v.Input = range plan {
		v.sail(&r, wind, water)
	}
	return v
}

// sail applies the sails and the rudder, and moves the ship.
func (v *Vehicle) sail(r *shipTuning, wind fixed.Vec, water *Piece) {
	ship := &v.Ship
	switch {
	case v.Input.Has(MakeSail):
		ship.Sail = min(ship.Sail+hoistRate, fixed.One)
	case v.Input.Has(Furl) || v.Away:
		ship.Sail = max(ship.Sail-hoistRate, 0)
	}
	steering := fixed.One * fixed.Num(v.Input.Steer()) / MaxSteer
	ship.Rudder += (steering - ship.Rudder).Clamp(-rudderRate, rudderRate)

	ahead := v.Angle.Dir()
	along, across := v.Vel.Dot(ahead), v.Vel.Dot(ahead.Perp())
	due := r.topSpeed.Mul(ship.Sail).Mul(Draw(ahead, wind))
	if ship.Sail == 0 && v.Input.Has(Furl) {
		due = -shipReverseSpeed
	}
	if water != nil && water.Kind == Shoal {
		due = due.Mul(shoalSpeed)
	}
	// What is left is scaled, which rounds toward zero, so that a ship comes to rest.
	along = due + (along - due).Mul(fixed.One-speedResponse)
	hold := keelGrip
	if water != nil && water.Kind == Ice {
		hold = hold.Mul(iceTraction)
	}
	v.Vel = ahead.Scale(along).Add(ahead.Perp().Scale(across.Mul(fixed.One - hold)))

	bite := stillTurn + (fixed.One - stillTurn).Mul(min(along.Abs().Div(shipFullTurnSpeed), fixed.One))
	turn := shipTurn.Scale(ship.Rudder.Mul(bite).Mul(fixed.One - sailTurn.Mul(ship.Sail)))
	v.Spin = turn + (v.Spin - turn).Scale(fixed.One-turnResponse)
	v.advance()
	v.ride(water, shipFullWhirl)
}

// Draw is how well sails draw, up to 1, on a heading in a wind; both are unit
// vectors. It is best with the wind from the side, and falls sharply when heading into it.
func Draw(heading, wind fixed.Vec) fixed.Num {
	const closeHauled = -35 * percent
	following := heading.Dot(wind)
	if following < closeHauled {
		return headwindSpeed + (fixed.One - headwindSpeed).Mul((fixed.One + following).Div(fixed.One+closeHauled))
	}
	return fixed.One - max(following, 0)/8
}
