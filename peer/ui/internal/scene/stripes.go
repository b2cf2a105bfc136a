package scene

import (
	"math"
	"slices"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/fixed"
	"github.com/shunt/shunt/peer/ui/internal/paint"
)

// Hazard stripes follow what they mark. Held to the arena instead, they would
// stretch along whatever runs their own way.

// The width of a stripe, in metres along what it marks.
const wallStripe, rimStripe = 0.9, 0.6

// stripeWall prints stripes on a wall's top.
func (l *pieceList) stripeWall(s *Stage, p *game.Piece) {
	s.shapes.place(s.planeOf(p, wallHeight), &p.Shape, 0)
	o := s.shapes.outlineOf(&p.Shape, 0)
	l.spots = l.wallSpots(l.spots[:0], &s.shapes, p, o.Points)
	s.FillOutlineMapped(o, l.spots, paint.Stripes, wallStripe, paint.Ink)
}

// wallSpots appends the place in the pattern of each point round a wall.
func (l *pieceList) wallSpots(spots []paint.Vec, shapes *shapePainter, p *game.Piece, points []paint.Vec) []paint.Vec {
	if p.Radius > 0 {
		scale := wholeStripes(2*math.Pi*num(p.Radius), wallStripe) / (2 * math.Pi)
		angle, before := float32(0), points[0]
		for _, at := range points {
			angle += float32(math.Atan2(float64(before.Cross(at)), float64(before.Dot(at))))
			spots, before = append(spots, paint.V(angle*scale, at.Len())), at
		}
		return spots
	}
	anchor := identity
	if p.IsPolygon() {
		along := longestSide(shapes.cornersOf(&p.Shape)).Unit()
		anchor = identity.Facing(paint.V(along.X, -along.Y))
	} else if p.Angle%fixed.Quarter == 0 {
		anchor = l.anchor(p)
	}
	for _, at := range points {
		spots = append(spots, anchor.Apply(at))
	}
	return spots
}

// stripeRim prints stripes on a band of some width round a hole.
func (l *pieceList) stripeRim(s *Stage, p *game.Piece, width float32) {
	s.shapes.place(s.planeOf(p, 0), &p.Shape, width)
	o := &s.shapes.outline
	o.Points = s.shapes.trace(o.Points[:0], &p.Shape, width, 0)
	n := len(o.Points)
	if n == 0 {
		return
	}
	o.Points, l.spots = append(o.Points, o.Points[0]), append(l.spots[:0], paint.Vec{})
	for i := range n {
		l.spots = append(l.spots, l.spots[i].Plus(o.Points[i+1].Sub(o.Points[i]).Len(), 0))
	}
	length := max(l.spots[n].X, rimStripe)
	for i := range l.spots {
		l.spots[i].X *= wholeStripes(length, rimStripe) / length
	}
	outward := func(side int) paint.Vec { return o.Points[side%n].Sub(o.Points[side%n+1]).Unit().Perp() }
	for i, spot := range slices.Backward(l.spots) {
		o.Points = append(o.Points, o.Points[i].Sub(mitre(outward(i+n-1), outward(i)).Mul(width)))
		l.spots = append(l.spots, spot.Plus(0, width))
	}
	o.Strip()
	s.FillOutlineMapped(o, l.spots, paint.Stripes, rimStripe, paint.Ink)
}

// wholeStripes rounds a length to whole pairs of stripes, so that a loop closes without a seam.
func wholeStripes(length, stripe float32) float32 {
	return 2 * stripe * max(float32(math.Round(float64(length/stripe/2))), 1)
}

func longestSide(corners []paint.Vec) (longest paint.Vec) {
	for i, a := range corners {
		if side := corners[(i+1)%len(corners)].Sub(a); side.Len() > longest.Len() {
			longest = side
		}
	}
	return longest
}
