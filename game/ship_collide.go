package game

import "github.com/shunt/shunt/game/fixed"

const (
	// Hulls that meet slower than scrapeSpeed only rub.
	scrapeSpeed = 2 * metrePerSecond
	hullBounce  = 30 * percent
	// hullSpin is how much a blow turns a ship, for each metre a tick and each metre from its middle.
	hullSpin = fixed.Circle / 120
	// maxHullSpin bounds the turning of a ship that is caught between moving walls.
	maxHullSpin = 720 * degreePerSecond
	// groundDamage is for each metre a second at which a ship strikes land.
	groundDamage = 3 * percent
	// A rammer's own bow suffers this share of what it deals.
	ramRecoil = 20 * percent
)

// onKeel is the point of a ship's keel nearest to p. ahead is the ship's heading.
func (b *Body) onKeel(ahead, p fixed.Vec) fixed.Vec {
	return b.Pos.Add(ahead.Scale(p.Sub(b.Pos).Dot(ahead).Clamp(-ShipKeel, ShipKeel)))
}

// pushAt pushes a ship at a point of its keel, which also turns it.
func (b *Body) pushAt(at, push fixed.Vec) {
	b.Vel = b.Vel.Add(push)
	b.Spin += hullSpin.Scale(push.Dot(at.Sub(b.Pos).Perp()))
}

func (w *World) collideShips(r *shipTuning) {
	for a := range Seat(Seats) {
		for b := a + 1; b < Seats && w.Vehicles[a].solid(); b++ {
			if w.Vehicles[b].solid() && w.Vehicles[b].Pos.Sub(w.Vehicles[a].Pos).Within(2*(ShipKeel+ShipBeam)) {
				w.collideHulls(a, b, r)
			}
		}
	}
}

// collideHulls parts two ships if they overlap. Each harms the other by the
// speed at which its own bow came on.
func (w *World) collideHulls(sa, sb Seat, r *shipTuning) {
	a, b := &w.Vehicles[sa], &w.Vehicles[sb]
	aheadA, aheadB := a.Angle.Dir(), b.Angle.Dir()
	// Going back and forth between the keels finds their nearest points.
	onA, onB := a.Pos, b.Pos
	for range 3 {
		onA, onB = a.onKeel(aheadA, onB), b.onKeel(aheadB, onA)
	}
	onB = b.onKeel(aheadB, onA)
	if !onB.Sub(onA).Within(2 * ShipBeam) {
		return
	}
	normal, dist := onB.Sub(onA).Unit()
	closing := a.Vel.Sub(b.Vel).Dot(normal)
	ram := func(v *Vehicle, ahead, at fixed.Vec) fixed.Num {
		return (min(v.Vel.Dot(at), closing) * ticksPerSecond).Mul(max(ahead.Dot(at), 0)).Mul(r.ram)
	}
	byA, byB := max(ram(a, aheadA, normal), 0), max(ram(b, aheadB, normal.Neg()), 0)
	if closing > 0 {
		push := normal.Scale(closing.Mul(fixed.One+hullBounce) / 2)
		a.pushAt(onA, push.Neg())
		b.pushAt(onB, push)
	}
	apart := normal.Scale(ShipBeam - dist/2)
	a.Pos, b.Pos = a.Pos.Sub(apart), b.Pos.Add(apart)
	if closing < scrapeSpeed {
		return
	}
	contact := onA.Add(normal.Scale(ShipBeam))
	w.emit(Event{Kind: Hit, Seat: sa, Other: sb, Pos: contact, Force: closing * ticksPerSecond})
	if !w.Allies(sa, sb) {
		w.damage(sb, w.credited(sa), byA+byB.Mul(ramRecoil), Rammed, contact, r)
		w.damage(sa, w.credited(sb), byB+byA.Mul(ramRecoil), Rammed, contact, r)
	}
}

// collideWithLand keeps a ship off the islands and inside the reef.
func (w *World) collideWithLand(s Seat, r *shipTuning) {
	hit := w.Layout.pushOffLand(&w.Vehicles[s].Body)
	if hit.speed < scrapeSpeed {
		return
	}
	w.Layout.wearByHit(hit.piece)
	event := Event{Kind: Bump, Seat: s, Other: NoSeat, Pos: hit.contact, Force: hit.speed * ticksPerSecond}
	if hit.bumper {
		event.Kind = Bounce
	}
	if w.emit(event); !hit.bumper {
		w.damage(s, NoSeat, event.Force.Mul(groundDamage), Wrecked, hit.contact, r)
	}
}

// A landHit is a blow that a hull took from a piece.
type landHit struct {
	piece   int
	contact fixed.Vec
	speed   fixed.Num
	bumper  bool // which does no damage
}

// pushOffLand moves a hull clear of land, and gives the hardest blow that it took.
// The first piece is the sea, whose edge is a reef.
func (l *Layout) pushOffLand(b *Body) (hardest landHit) {
	const reach = ShipKeel + ShipBeam
	var scratch Piece
	if sea := l.Sea(); !sea.Near(b.Pos, -reach) {
		b.pushOff(sea, 0, &hardest)
	}
	near := l.solidsNear(b.Pos, reach)
	for i := near.takeFirst(); i != noPiece; i = near.takeFirst() {
		if piece := l.pieceNear(i, b.Pos, reach, &scratch); piece != nil {
			b.pushOff(piece, i, &hardest)
		}
	}
	return hardest
}

// pushOff moves a hull out of a solid piece, or back into the sea.
func (b *Body) pushOff(piece *Piece, index int, hardest *landHit) {
	for _, along := range [...]fixed.Num{ShipKeel, 0, -ShipKeel} {
		at := b.Pos.Add(b.Angle.Dir().Scale(along))
		normal, gap := piece.Gap(at)
		if !piece.Kind.Solid() {
			normal, gap = normal.Neg(), -gap
		}
		if gap >= ShipBeam {
			continue
		}
		contact := at.Sub(normal.Scale(ShipBeam))
		closing := piece.surfaceVel(contact).Sub(b.Vel).Dot(normal)
		push := max(closing, 0).Mul(fixed.One + hullBounce)
		if piece.Kind == Bumper && closing > 0 {
			push = closing + max(closing, bumperSpeed/2)
		}
		b.pushAt(at, normal.Scale(push))
		b.Pos, b.Vel = b.Pos.Add(normal.Scale(ShipBeam-gap)), b.Vel.Limit(maxSpeed)
		b.Spin = min(max(b.Spin, -maxHullSpin), maxHullSpin)
		if closing > hardest.speed {
			*hardest = landHit{index, contact, closing, piece.Kind == Bumper}
		}
	}
}
