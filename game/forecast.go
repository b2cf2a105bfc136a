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

// SailFrom is Sail from a time on, by which pieces may have moved.
func (f *Forecast) SailFrom(v *Vehicle, at, ticks Tick) (struck fixed.Num, afloat bool) {
	l := &f.w.Layout
	l.ahead = at
	r, wind, water := f.w.shipTuning(), f.w.Wind.Toward.Dir(), l.ground(v.Pos, &f.floor)
	for range ticks {
		v.sail(&r, wind, water)
	}
	l.ahead = at + ticks
	return l.pushOffLand(&v.Body).speed, water != nil
}
