package game

import "github.com/shunt/shunt/game/fixed"

// Side indexes Ship.Guns.
type Side uint8

// The sides.
const (
	Port Side = iota
	Starboard
)

// Key is the key that fires the side's guns.
func (s Side) Key() Input { return [...]Input{PortGuns, StarboardGuns}[s] }

// A volley is VolleyBalls balls, which fly for FlightTicks unless they hit something.
const (
	VolleyBalls      = 3
	FlightTicks Tick = 56
)

const (
	shotSpeed  = 24 * metrePerSecond
	ballRadius = 3 * fixed.One / 10
	// The guns stand gunSpacing apart along the keel, and the outer ones fan out.
	gunSpacing = 13 * fixed.One / 10
	gunFan     = metrePerSecond
	recoil     = metrePerSecond
	// A ball within about 40 degrees of the keel's line rakes the whole deck.
	rakeAngle  = 75 * percent
	rakeDamage = 150 * percent

	blastRange = 10 * fixed.One
	allBalls   = 1<<VolleyBalls - 1
)

// Battery is the guns of one side.
type Battery struct {
	Reload Tick // ticks until they can fire
	Volley Volley
}

// Volley is a broadside in the air. It never changes in flight but to lose
// balls: every machine works out where they are from how they were fired.
type Volley struct {
	Origin, Vel fixed.Vec
	Keel        fixed.Angle // the ship's heading
	Fired       Tick        // the Match.Age
	Live        uint8       // a bit for each ball that still flies
}

// Broadside is the volley that a ship would fire from a side. It keeps the ship's own speed.
func (b *Body) Broadside(side Side) Volley {
	out := b.Angle.Dir().Perp()
	if side == Port {
		out = out.Neg()
	}
	return Volley{Origin: b.Pos.Add(out.Scale(ShipBeam)), Vel: b.Vel.Add(out.Scale(shotSpeed)), Keel: b.Angle, Live: allBalls}
}

// Flies reports whether a ball is still in the air.
func (v *Volley) Flies(ball int) bool { return v.Live&(1<<ball) != 0 }

// Ball is where a ball is some ticks after it was fired.
func (v *Volley) Ball(ball int, age Tick) fixed.Vec {
	t := fixed.Num(age)
	p := fixed.Vec{X: v.Origin.X + v.Vel.X*t, Y: v.Origin.Y + v.Vel.Y*t}
	if ball == VolleyBalls/2 {
		return p
	}
	return p.Add(v.Keel.Dir().Scale(fixed.Num(ball-VolleyBalls/2) * (gunSpacing + gunFan*t)))
}

// ReloadTicks is how long guns take to load under the rules in force.
func (w *World) ReloadTicks() Tick { return w.shipTuning().reload }

// stepGuns loads, and fires each side whose key is down.
func (w *World) stepGuns(s Seat, r *shipTuning) {
	v := &w.Vehicles[s]
	for side := range Side(len(v.Ship.Guns)) {
		guns := &v.Ship.Guns[side]
		if countDown(&guns.Reload); guns.Reload > 0 || !v.Input.Has(side.Key()) {
			continue
		}
		*guns = Battery{Reload: r.reload, Volley: v.Broadside(side)}
		guns.Volley.Fired = w.Match.Age
		v.Vel = v.Vel.Sub(guns.Volley.Origin.Sub(v.Pos).Scale(recoil.Div(ShipBeam)))
		v.Shield = 0 // whoever shoots can be shot at
		w.emit(Event{Kind: FirePort + EventKind(side), Seat: s, Other: NoSeat, Pos: guns.Volley.Origin})
	}
}

// stepShots finds what each ball has hit. A sunk ship's last volley flies on.
func (w *World) stepShots(r *shipTuning) {
	for s := range Seat(Seats) {
		for side := range w.Vehicles[s].Ship.Guns {
			volley := &w.Vehicles[s].Ship.Guns[side].Volley
			if volley.Live == 0 {
				continue
			}
			age := w.Match.Age - volley.Fired
			for ball := range VolleyBalls {
				if volley.Flies(ball) && w.hitWithShot(s, volley.Ball(ball, age), volley.Vel, r) {
					volley.Live &^= 1 << ball
				}
			}
			if volley.Live == 0 || age >= FlightTicks || w.Vehicles[s].State == Vacant {
				*volley = Volley{}
			}
		}
	}
}

// hitWithShot reports whether seat by's ball at p has hit land or an enemy, and does the damage.
func (w *World) hitWithShot(by Seat, p, vel fixed.Vec, r *shipTuning) bool {
	for s := range Seat(Seats) {
		v := &w.Vehicles[s]
		if !v.solid() || !p.Sub(v.Pos).Within(ShipKeel+ShipBeam+ballRadius) || w.Allies(s, by) {
			continue
		}
		ahead := v.Angle.Dir()
		if !p.Sub(v.onKeel(ahead, p)).Within(ShipBeam + ballRadius) {
			continue
		}
		damage := r.shot
		if dir, _ := vel.Unit(); dir.Dot(ahead).Abs() > rakeAngle {
			damage = damage.Mul(rakeDamage)
		}
		v.Ship.Sail = max(v.Ship.Sail-r.tear, 0)
		w.damage(s, by, damage, Shot, p, r)
		return true
	}
	return w.Layout.Obstacle(p, 0) != nil
}

// Allies reports whether two seats are the same, or on one team. Allies do each other no harm.
func (w *World) Allies(a, b Seat) bool {
	return a == b || w.Match.Teams && w.Vehicles[a].Team == w.Vehicles[b].Team
}

// solid reports whether a vehicle can be hit.
func (v *Vehicle) solid() bool { return v.State == Driving && v.Shield == 0 }

// damage harms a ship at a point, on behalf of seat by or NoSeat. In sudden death any blow sinks.
func (w *World) damage(s, by Seat, amount fixed.Num, cause Cause, at fixed.Vec, r *shipTuning) {
	v := &w.Vehicles[s]
	if !v.solid() || amount <= 0 {
		return
	}
	if by != NoSeat {
		w.touch(s, by)
		if w.Match.SuddenDeath && w.Match.Phase == Playing {
			amount = fixed.One
		}
	}
	v.Ship.Damage = min(v.Ship.Damage+min(amount, fixed.One), fixed.One)
	w.emit(Event{Kind: Struck, Seat: s, Other: by, Cause: cause, Pos: at, Force: amount})
	if v.Ship.Damage == fixed.One {
		w.sink(s, cause, r)
	}
}

func (w *World) sink(s Seat, cause Cause, r *shipTuning) {
	v := &w.Vehicles[s]
	w.knockOut(s, cause)
	if w.Match.Teams && w.Match.Phase == Playing && (v.Toucher != NoSeat || !v.Away) {
		w.Match.Goals[v.Team^1]++
		w.award(v.Toucher, 1)
	}
	if v.Toucher != NoSeat && w.Vehicles[v.Toucher].State == Driving {
		victor := &w.Vehicles[v.Toucher].Ship
		victor.Damage = max(victor.Damage-r.plunder, 0)
	}
	for o := range Seat(Seats) {
		if at := w.Vehicles[o].Pos; !w.Allies(o, s) && at.Sub(v.Pos).Within(blastRange) {
			w.damage(o, w.credited(s), r.blast, Bombed, at, r)
		}
	}
}
