package game

import "github.com/shunt/shunt/game/fixed"

// Units for tuning constants: speeds are kept in metres a tick.
const (
	ticksPerSecond = fixed.Num(Second)
	metrePerSecond = fixed.One / ticksPerSecond
	// metrePerSecond2 is an acceleration of one metre a second, each second.
	metrePerSecond2 = metrePerSecond / ticksPerSecond
	degreePerSecond = fixed.Circle / 360 / fixed.Turn(Second)
	percent         = fixed.One / 100
)

// handling is how one car drives this tick. Mutators and pickups change it.
type handling struct {
	radius, mass    fixed.Num
	accel, topSpeed fixed.Num
	boostAccel      fixed.Num
	boostSpeed      fixed.Num
	heating         fixed.Num  // heat gained in a tick of boost
	turnRate        fixed.Turn // at full lock
	traction        fixed.Num  // share of the tyres' force that reaches the ground
	bounce          fixed.Num  // restitution against other cars
	punch           fixed.Num  // share of its speed that a nose adds to a hit
}

func defaultHandling() handling {
	return handling{
		radius: carRadius, mass: fixed.One,
		accel: 24 * metrePerSecond2, topSpeed: 13 * metrePerSecond,
		boostAccel: 42 * metrePerSecond2, boostSpeed: 22 * metrePerSecond,
		heating:  fixed.One / 108, // 1.8 s from cold to blowing up
		turnRate: 180 * degreePerSecond,
		traction: fixed.One, bounce: 70 * percent, punch: 25 * percent,
	}
}

const (
	carRadius = 13 * fixed.One / 10

	// Each tick the turn rate and the thrust cover a share of the way to what is
	// asked for. That is a car's weight, and it is also what lets other machines
	// predict it: see docs/netcode.md before making either quicker.
	steerResponse  = 16 * percent
	engineResponse = 10 * percent
	// A stopped car turns at stoppedTurn of the full rate, reached at fullTurnSpeed:
	// nobody should need a three-point turn beside a drop.
	stoppedTurn   = 65 * percent
	fullTurnSpeed = 6 * metrePerSecond
	driftTurn     = 135 * percent

	// Tyres take grip of the sideways speed each tick, up to maxGrip, and
	// cornerCarry of what they take goes on as forward speed.
	grip        = 6 * percent
	driftGrip   = 3 * percent / 2
	maxGrip     = 40 * metrePerSecond2
	cornerCarry = 25 * percent

	brakeForce   = 32 * metrePerSecond2
	reverseSpeed = 7 * metrePerSecond
	coastDrag    = 2 * percent // of forward speed, each tick
	restSpeed    = metrePerSecond / 10
	maxSpeed     = 40 * metrePerSecond // under a car's radius a tick, so nothing tunnels

	iceTraction  = 30 * percent
	shoalKeep    = 96 * percent // of a car's speed, each tick, which about halves its top speed
	skidTraction = 25 * percent // after a hit, so that it carries

	cooling     = fixed.One / 200 // heat lost in a tick
	blastReach  = 7 * fixed.One
	blastSpeed  = 20 * metrePerSecond
	fallingKeep = 96 * percent // of a falling car's speed, each tick
)

// HeatWarning is the Heat from which a driver should be warned.
const HeatWarning = 65 * percent

// Car is the part of a vehicle that only car sumo uses.
type Car struct {
	Radius     fixed.Num // as of the latest tick; mutators change it
	thrust     fixed.Num // the change in forward speed that the engine gives each tick
	Heat       fixed.Num // 0 to 1, at which the car blows up; a ghost can gust at 0
	Skid       Tick      // ticks left with little traction after a hit
	Power      Power     // from a pickup
	PowerTicks Tick      // ticks left of Power
}

func (w *World) handling(s Seat) handling {
	h := defaultHandling()
	if w.Rules.Mutators == 0 {
		return h
	}
	for m := range mutators {
		if w.Rules.Mutators.Has(Mutator(m)) && mutators[m].tuneCar != nil {
			h = mutators[m].tuneCar(w, s, h)
		}
	}
	return h
}

// moveCars is one tick of car sumo's physics.
func moveCars(w *World) {
	var cars [Seats]handling
	var scratch Piece
	for s := range Seat(Seats) {
		switch v := &w.Vehicles[s]; v.State {
		case Driving:
			cars[s] = w.handling(s)
			v.drive(&cars[s], w.Layout.ground(v.Pos, &scratch))
			v.Car.updateHeat(v.Input.Has(Boost), cars[s].heating)
		case Falling:
			v.Vel = v.Vel.Scale(fallingKeep)
			v.advance()
		case Ghost:
			w.moveGhost(s)
		}
	}
	w.collideCars(&cars)
	for s := range Seat(Seats) {
		v := &w.Vehicles[s]
		if v.State != Driving {
			continue
		}
		v.Car.Radius = cars[s].radius
		w.Layout.wearByHit(w.collideWithArena(&v.Body, s, cars[s].radius))
		if w.Layout.ground(v.Pos, &scratch) == nil {
			w.knockOut(s, Fell)
		} else if v.Car.Heat >= fixed.One {
			v.Toucher = NoSeat // nobody else is to blame
			w.explode(s, Overheated)
		}
	}
}

func foreseeCar(w *World, s Seat, plan []Input) Vehicle {
	v, h := w.Vehicles[s], w.handling(s)
	ground := w.Layout.Ground(v.Pos)
	for _, v.Input = range plan {
		v.drive(&h, ground)
		v.Car.updateHeat(v.Input.Has(Boost), h.heating)
	}
	return v
}

// drive applies the engine, steering and tyres, and moves the car.
func (v *Vehicle) drive(h *handling, ground *Piece) {
	traction := h.traction
	if ground != nil && ground.Kind == Ice {
		traction = min(traction, iceTraction)
	}
	if v.Car.Skid > 0 {
		v.Car.Skid--
		traction = min(traction, skidTraction)
	}
	ahead := v.Angle.Dir()
	along, across := v.Vel.Dot(ahead), v.Vel.Dot(ahead.Perp())

	turn := h.turnRate * fixed.Turn(v.Input.Steer()) / MaxSteer
	turn = turn.Scale(stoppedTurn + (fixed.One - stoppedTurn).Mul(min((along.Abs()+across.Abs()).Div(fullTurnSpeed), fixed.One)))
	hold := grip
	if v.Input.Has(Drift) {
		turn, hold = turn.Scale(driftTurn), driftGrip
	}
	v.Spin = turn + (v.Spin - turn).Scale(fixed.One-steerResponse)

	slip := across.Mul(hold).Clamp(-maxGrip, maxGrip).Mul(traction)
	thrust := v.thrust(h, along, traction)
	v.Car.thrust = thrust + (v.Car.thrust - thrust).Mul(fixed.One-engineResponse)
	push := v.Car.thrust
	if along > 0 && v.Input.Has(Throttle|Boost) {
		push += slip.Abs().Mul(cornerCarry)
	}
	v.Vel = v.Vel.Add(ahead.Scale(push)).Sub(ahead.Perp().Scale(slip)).Limit(maxSpeed)
	if ground != nil && ground.Kind == Shoal {
		v.Vel = v.Vel.Scale(shoalKeep)
	}
	if !v.Input.Has(Throttle|Brake|Boost) && v.Vel.Within(restSpeed) {
		v.Vel, v.Car.thrust = fixed.Vec{}, 0
	}
	v.advance()
	v.ride(ground, carFullWhirl)
}

// thrust is the change in forward speed that the pedals ask for. The boost is a
// rocket and needs no traction, which makes it the way to save oneself from a shove.
func (v *Vehicle) thrust(h *handling, along, traction fixed.Num) fixed.Num {
	toward := func(top, accel fixed.Num) fixed.Num {
		return accel.Mul((fixed.One - along.Div(top)).Clamp(-fixed.One/4, fixed.One))
	}
	// Pedals lose less to ice than corners do, or nobody could get going on it.
	pedals := (fixed.One + 2*traction) / 3
	switch {
	case v.Input.Has(Boost):
		return toward(h.boostSpeed, h.boostAccel)
	case v.Input.Has(Brake):
		return -toward(-reverseSpeed, brakeForce).Mul(pedals)
	case v.Input.Has(Throttle):
		return toward(h.topSpeed, h.accel).Mul(pedals)
	}
	return -along.Mul(coastDrag).Mul(traction)
}

func (c *Car) updateHeat(boosting bool, heating fixed.Num) {
	if !boosting || heating == 0 {
		heating = -cooling
	}
	c.Heat = (c.Heat + heating).Clamp(0, fixed.One)
}

func (b *Body) advance() {
	b.Pos, b.Angle = b.Pos.Add(b.Vel), b.Angle.Add(b.Spin)
}

// explode takes a car out and throws its neighbours about.
func (w *World) explode(s Seat, cause Cause) {
	w.knockOut(s, cause)
	w.shockwave(s, blastReach, blastSpeed)
}
