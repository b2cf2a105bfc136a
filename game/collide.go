package game

import "github.com/shunt/shunt/game/fixed"

const (
	// A touch softer than minEventSpeed still earns credit, but makes no sound or spark.
	minEventSpeed = 3 * metrePerSecond / 2
	// A car skids for a tick for each skidSpeed that a hit gives it, up to maxSkid.
	skidSpeed      = 55 * metrePerSecond / 100
	maxSkid   Tick = 40
	// hitSpin is how much a blow to the side spins a car, for each metre a tick.
	hitSpin = fixed.Circle / 40

	// Cars that find themselves inside each other, as when a shield ends, part at
	// this speed rather than in one jump.
	separationSpeed = 4 * metrePerSecond

	wallBounce  = 60 * percent
	bumperSpeed = 15 * metrePerSecond // the least with which a bumper returns anything
	// maxRebound bounds the speed of a body that is caught between moving walls.
	maxRebound = 2 * maxSpeed
)

func (w *World) collideCars(cars *[Seats]handling) {
	solid := func(s Seat) bool { return w.Vehicles[s].State == Driving && w.Vehicles[s].Shield == 0 }
	for a := range Seat(Seats) {
		if !solid(a) {
			continue
		}
		for b := a + 1; b < Seats; b++ {
			if solid(b) && w.Vehicles[b].Pos.Sub(w.Vehicles[a].Pos).Within(cars[a].radius+cars[b].radius) {
				w.collide(a, b, &cars[a], &cars[b])
			}
		}
	}
}

// collide bounces two overlapping cars apart. On top of the bounce, each gives
// the other a punch that grows with its own speed and with how squarely its
// nose points at it: a T-bone sends the victim flying and spares the rammer.
func (w *World) collide(sa, sb Seat, ha, hb *handling) {
	a, b := &w.Vehicles[sa], &w.Vehicles[sb]
	normal, dist := b.Pos.Sub(a.Pos).Unit()
	shareA := hb.mass.Div(ha.mass + hb.mass)
	shareB := fixed.One - shareA
	closing := a.Vel.Sub(b.Vel).Dot(normal)
	overlap := min(ha.radius+hb.radius-dist, max(closing, 0)+separationSpeed)
	a.Pos = a.Pos.Sub(normal.Scale(overlap.Mul(shareA)))
	b.Pos = b.Pos.Add(normal.Scale(overlap.Mul(shareB)))
	w.touch(sa, w.credited(sb))
	w.touch(sb, w.credited(sa))

	if closing <= 0 {
		return
	}
	punch := func(v *Vehicle, h *handling, at fixed.Vec) fixed.Num {
		return v.Vel.Dot(at).Clamp(0, closing).Mul(max(v.Angle.Dir().Dot(at), 0)).Mul(2 * h.punch)
	}
	bounce := closing.Mul(fixed.One + max(ha.bounce, hb.bounce))
	punchA, punchB := punch(a, ha, normal), punch(b, hb, normal.Neg())
	// The faster car keeps more of its grip, so it can follow up.
	a.shove(normal.Neg(), (bounce + punchB).Mul(shareA), punchA > punchB)
	b.shove(normal, (bounce + punchA).Mul(shareB), punchB > punchA)

	if closing < minEventSpeed {
		return
	}
	w.emit(Event{Kind: Hit, Seat: sa, Other: sb, Pos: a.Pos.Add(normal.Scale(ha.radius)), Force: closing * ticksPerSecond})
	for m := range mutators {
		if w.Rules.Mutators.Has(Mutator(m)) && mutators[m].hit != nil {
			mutators[m].hit(w, sa, sb)
		}
	}
}

// shove adds speed along dir, and sets the car skidding and spinning.
func (v *Vehicle) shove(dir fixed.Vec, speed fixed.Num, braced bool) {
	v.Vel = v.Vel.Add(dir.Scale(speed))
	skid := min(Tick(max(speed, 0)/skidSpeed), maxSkid)
	if braced {
		skid /= 3
	}
	v.Car.Skid = max(v.Car.Skid, skid)
	v.Spin += hitSpin.Scale(speed.Mul(dir.Dot(v.Angle.Dir().Perp())))
}

// shockwave pushes cars away from seat by's vehicle, harder the nearer they are.
func (w *World) shockwave(by Seat, reach, speed fixed.Num) {
	for s := range Seat(Seats) {
		v := &w.Vehicles[s]
		away := v.Pos.Sub(w.Vehicles[by].Pos)
		if s == by || v.State != Driving || v.Shield > 0 || !away.Within(reach) {
			continue
		}
		dir, dist := away.Unit()
		v.shove(dir, speed.Mul(fixed.One-dist.Div(reach)/2), false)
		w.touch(s, w.credited(by))
	}
}

// gust is a shockwave that players see as one.
func (w *World) gust(by Seat, reach, speed fixed.Num) {
	w.shockwave(by, reach, speed)
	w.emit(Event{Kind: Gust, Seat: by, Other: NoSeat, Pos: w.Vehicles[by].Pos, Force: reach})
}

// collideWithArena bounces a round body off walls and bumpers. It returns a piece that it hit hard, or noPiece.
func (w *World) collideWithArena(b *Body, seat Seat, radius fixed.Num) (hit int) {
	l, hit := &w.Layout, noPiece
	var scratch Piece
	near := l.solidsNear(b.Pos, radius)
	for i := near.takeFirst(); i != noPiece; i = near.takeFirst() {
		piece := l.pieceNear(i, b.Pos, radius, &scratch)
		if piece == nil {
			continue
		}
		normal, gap := piece.Gap(b.Pos)
		b.Pos = b.Pos.Add(normal.Scale(radius - gap))
		contact := b.Pos.Sub(normal.Scale(radius))
		closing := piece.surfaceVel(contact).Sub(b.Vel).Dot(normal)
		if closing <= 0 {
			continue
		}
		kind, back := Bump, closing.Mul(wallBounce)
		if piece.Kind == Bumper {
			kind, back = Bounce, max(closing, bumperSpeed)
			if seat != NoSeat {
				w.Vehicles[seat].Car.Skid = maxSkid / 2
			}
		}
		b.Vel = b.Vel.Add(normal.Scale(closing + back)).Limit(maxRebound)
		if closing+back >= 2*minEventSpeed {
			hit = i
			w.emit(Event{Kind: kind, Seat: seat, Other: NoSeat, Pos: contact, Force: closing * ticksPerSecond})
		}
	}
	return hit
}
