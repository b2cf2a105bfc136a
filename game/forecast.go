package game

import "github.com/shunt/shunt/game/fixed"

// Forecast is a scratch copy of a world, in which a bot tries out what might
// happen: the real physics, for a few bodies, which check the arena only
// every few ticks. The vehicles that it moves are the caller's own copies.
type Forecast struct {
	w     World
	cars  [Seats]handling
	known SeatSet // those in cars
	// flat says that no floor lies on another, so that last is worth trying first.
	flat, solids bool
	last         int
	turned       Tick // how far the moving pieces have been turned
}

// Begin starts from a world. Times given to the other methods count from its tick.
func (f *Forecast) Begin(w *World) {
	f.w, f.known, f.flat, f.solids, f.last, f.turned = *w, 0, true, false, 0, 0
	for i := range f.w.Layout.Pieces() {
		kind := f.w.Layout.pieces[i].Kind
		f.flat, f.solids = f.flat && (kind == Floor || kind.Solid()), f.solids || kind.Solid()
	}
}

func (f *Forecast) handling(s Seat) *handling {
	if !f.known.Has(s) {
		f.cars[s], f.known = f.w.handling(s), f.known|1<<s
	}
	return &f.cars[s]
}

// Ground is the floor that will be under p at a time, or nil.
func (f *Forecast) Ground(p fixed.Vec, at Tick) *Piece {
	l := &f.w.Layout
	ground := &l.pieces[f.last]
	switch {
	case !f.flat:
		ground = l.Ground(p)
	case !ground.Near(p, 0):
		ground = nil
		for i := range l.Pieces() {
			if piece := &l.pieces[i]; piece.Kind == Floor && piece.Near(p, 0) {
				ground, f.last = piece, i
				break
			}
		}
	}
	const crackRate = (fixed.One - CrackWarning) / fixed.Num(tileGone-tileCracked)
	if ground != nil && ground.Crack >= CrackWarning && ground.Crack+crackRate*fixed.Num(at) >= fixed.One {
		return nil
	}
	return ground
}

// Drive moves seat s's car v from a time on, for a few ticks of v.Input. It
// reports whether the car started on floor.
func (f *Forecast) Drive(s Seat, v *Vehicle, at, ticks Tick) (floored bool) {
	h, ground := f.handling(s), f.Ground(v.Pos, at)
	for range ticks {
		v.drive(h, ground)
		v.Car.updateHeat(v.Input.Has(Boost), h.heating)
	}
	if f.solids {
		f.turnTo(at + ticks)
		f.w.Vehicles[s].Car.Skid = v.Car.Skid
		f.w.collideWithArena(&v.Body, s, h.radius)
		v.Car.Skid = f.w.Vehicles[s].Car.Skid
	}
	return ground != nil
}

func (f *Forecast) turnTo(at Tick) {
	for i := range f.w.Layout.Pieces() {
		piece := &f.w.Layout.pieces[i]
		piece.Angle = piece.Angle.Add(piece.spin * (fixed.Turn(at) - fixed.Turn(f.turned)))
	}
	f.turned = at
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
	if f.solids {
		w.collideWithArena(&w.Ball.Body, NoSeat, BallRadius)
	}
	if w.keepBallIn(); w.Ball.Dead > 0 {
		w.Ball.Vel = fixed.Vec{}
	}
	*ball = w.Ball.Body
}

// Sail moves a ship v on for a few ticks of v.Input. It gives the speed at which
// the ship struck land, if it did, and reports whether it is still afloat.
func (f *Forecast) Sail(v *Vehicle, ticks Tick) (struck fixed.Num, afloat bool) {
	r, wind, water := f.w.shipTuning(), f.w.Wind.Toward.Dir(), f.w.Layout.Ground(v.Pos)
	for range ticks {
		v.sail(&r, wind, water)
	}
	_, struck = f.w.Layout.pushOffLand(&v.Body)
	return struck, water != nil
}
