package game

import "github.com/shunt/shunt/game/fixed"

// Forecast is a scratch copy of a world, in which a bot tries out what might
// happen: the real physics, for a few bodies, which check the arena only
// every few ticks. The vehicles that it moves are the caller's own copies.
type Forecast struct {
	w     World
	cars  [Seats]handling
	known SeatSet // those in cars
	// ground and floor hold the pieces that Ground and Drive look up.
	ground, floor Piece
}

// Begin starts from a world. Times given to the other methods count from its tick.
func (f *Forecast) Begin(w *World) { f.w, f.known = *w, 0 }

func (f *Forecast) handling(s Seat) *handling {
	if !f.known.Has(s) {
		f.cars[s], f.known = f.w.handling(s), f.known|1<<s
	}
	return &f.cars[s]
}

// Ground is the floor that will be under p at a time, or nil. It is valid until the next call.
func (f *Forecast) Ground(p fixed.Vec, at Tick) *Piece {
	f.w.Layout.ahead = at
	return f.w.Layout.ground(p, &f.ground)
}

// Drive moves seat s's car v from a time on, for a few ticks of v.Input. It
// reports whether the car started on floor.
func (f *Forecast) Drive(s Seat, v *Vehicle, at, ticks Tick) (floored bool) {
	l := &f.w.Layout
	l.ahead = at
	h, ground := f.handling(s), l.ground(v.Pos, &f.floor)
	for range ticks {
		v.drive(h, ground)
		v.Car.updateHeat(v.Input.Has(Boost), h.heating)
	}
	l.ahead, f.w.Vehicles[s].Car.Skid = at+ticks, v.Car.Skid
	f.w.collideWithArena(&v.Body, s, h.radius)
	v.Car.Skid = f.w.Vehicles[s].Car.Skid
	return ground != nil
}

// Clash bounces two touching cars apart.
func (f *Forecast) Clash(sa Seat, a *Vehicle, sb Seat, b *Vehicle) {
	w := &f.w
	ha, hb := f.handling(sa), f.handling(sb)
	w.Vehicles[sa], w.Vehicles[sb] = *a, *b
	w.collide(sa, sb, ha, hb)
	*a, *b = w.Vehicles[sa], w.Vehicles[sb]
}

// Kick bounces the ball off a car that touches it.
func (f *Forecast) Kick(s Seat, v *Vehicle, ball *Body) {
	w := &f.w
	w.Vehicles[s], w.Ball.Body = *v, *ball
	w.kick(s)
	*v, *ball = w.Vehicles[s], w.Ball.Body
}

// Roll moves the ball on for a few ticks. One that has gone in lies still.
func (f *Forecast) Roll(ball *Body, ticks Tick) {
	w := &f.w
	w.Ball = Ball{Body: *ball, toucher: NoSeat}
	for range ticks {
		w.Ball.Vel = w.Ball.Vel.Scale(ballKeep)
		w.Ball.advance()
	}
	w.collideWithArena(&w.Ball.Body, NoSeat, BallRadius)
	if w.keepBallIn(); w.Ball.Dead > 0 {
		w.Ball.Vel = fixed.Vec{}
	}
	*ball = w.Ball.Body
}

// Sail moves a ship v on for a few ticks of v.Input. It gives the speed at which
// the ship struck land, if it did, and reports whether it is still afloat.
func (f *Forecast) Sail(v *Vehicle, ticks Tick) (struck fixed.Num, afloat bool) {
	return f.SailFrom(v, 0, ticks)
}

// SailFrom is Sail from a time on, by which pieces may have moved. Near a piece it looks
// at the water in every tick, since one tick on a boost pad changes where a ship ends up.
func (f *Forecast) SailFrom(v *Vehicle, at, ticks Tick) (struck fixed.Num, afloat bool) {
	const hull, landEvery = ShipKeel + ShipBeam, 3
	l := &f.w.Layout
	r, wind := f.w.shipTuning(), f.w.Wind.Toward.Dir()
	l.ahead = at
	water := l.ground(v.Pos, &f.floor)
	way := (v.Vel.Len() + metrePerSecond) * fixed.Num(ticks)
	open := water != nil && water.index == 0 && water.Kind == Floor && !l.mayMeet(l.m.grounds[l.ruleset], v.Pos, way, ticks)
	deep := open && l.Sea().Near(v.Pos, -way-hull) && !l.mayMeet(l.m.solids[l.ruleset], v.Pos, way+hull, ticks)
	for left := ticks; left > 0 && water != nil; left-- {
		v.sail(&r, wind, water)
		if !deep && left%landEvery == 1 {
			struck = max(struck, l.pushOffLand(&v.Body).speed)
		}
		if l.ahead++; !open {
			water = l.ground(v.Pos, &f.floor)
		}
	}
	return struck, water != nil
}

// mayMeet reports whether a piece of set, other than the sea, can come within margin of p in the next ticks.
func (l *Layout) mayMeet(set pieceSet, p fixed.Vec, margin fixed.Num, ticks Tick) bool {
	var scratch Piece
	l.keepNear(&set, p, margin)
	for i := set.takeLast(); i > 0; i = set.takeLast() {
		t, spin := &l.m.traits[i], l.m.pieces[i].spin.Abs()
		speed := 2*t.topSpeed + t.reach.Mul(fixed.Num(spin).Mul(radiansPerTurn))
		if l.pieceNear(i, p, margin+speed.Mul(l.Scale)*fixed.Num(ticks), &scratch) != nil {
			return true
		}
	}
	return false
}
