package scene

import (
	"math"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/fixed"
	"github.com/shunt/shunt/peer/ui/internal/paint"
)

var identity = paint.Transform{X: paint.V(1, 0), Y: paint.V(0, 1)}

// shapePainter draws any game.Shape. Its methods take a plane, which maps metres
// to pixels, and a margin in metres by which the shape is grown, or shrunk if it is negative.
type shapePainter struct {
	*paint.Canvas
	outline      paint.Outline
	fixedCorners []fixed.Vec
	corners      []paint.Vec
}

// placement moves a plane's origin to a shape's centre, and turns it with the shape.
func placement(plane paint.Transform, shape *game.Shape) paint.Transform {
	return plane.At(vec(shape.Center)).Turned(radians(shape.Angle))
}

// isBox is also true of a disc, which is a box that is all corners.
func isBox(shape *game.Shape) bool { return shape.Radius == 0 && !shape.IsPolygon() }

// boxOf returns a box about its own middle, and the radius of its corners.
func boxOf(shape *game.Shape, margin float32) (paint.Rect, float32) {
	round := num(shape.Round) + margin
	return paint.Around(paint.Vec{}, 2*(num(shape.Half.X)+round), 2*(num(shape.Half.Y)+round)), max(round, 0)
}

// cornersOf returns a polygon's corners before it is placed. They last until the next call.
func (p *shapePainter) cornersOf(shape *game.Shape) []paint.Vec {
	local := *shape
	local.Center, local.Angle = fixed.Vec{}, 0
	p.fixedCorners, p.corners = local.AppendCorners(p.fixedCorners[:0]), p.corners[:0]
	for _, corner := range p.fixedCorners {
		p.corners = append(p.corners, vec(corner))
	}
	return p.corners
}

// depth is how far a shape can be shrunk before nothing is left. For a polygon it is a low estimate.
func (p *shapePainter) depth(shape *game.Shape) float32 {
	if !shape.IsPolygon() {
		return num(min(shape.Half.X, shape.Half.Y) + shape.Round)
	}
	var area, length float32
	corners := p.cornersOf(shape)
	for i, a := range corners {
		b := corners[(i+1)%len(corners)]
		area, length = area+a.Cross(b)/2, length+b.Sub(a).Len()
	}
	return paint.Abs(area) / max(length, 1e-3)
}

// middle is a point well inside a shape before it is placed, and how far that is from the edge.
func (p *shapePainter) middle(shape *game.Shape) (at paint.Vec, room float32) {
	if room = p.depth(shape); !shape.IsPolygon() {
		return paint.V(num(shape.Radius), 0), room
	}
	var mean, longest paint.Vec
	for i, a := range p.corners {
		mean = mean.Add(a.Mul(1 / float32(len(p.corners))))
		if side := p.corners[(i+1)%len(p.corners)].Sub(a); side.Len() > longest.Len() {
			longest, at = side, a.Add(side.Mul(0.5)).Add(side.Unit().Perp().Mul(room))
		}
	}
	if _, gap := shape.Gap(fixedVec(placement(identity, shape).Apply(mean))); -num(gap) > room {
		return mean, -num(gap)
	}
	return at, room
}

func fixedVec(v paint.Vec) fixed.Vec {
	return fixed.Vec{X: fixed.Num(v.X * float32(fixed.One)), Y: fixed.Num(v.Y * float32(fixed.One))}
}

// trace appends points clockwise round a shape before it is placed. They are about
// spacing apart, and as many at any margin that is not positive. With no
// spacing, they are as few as look smooth under the canvas's transform.
func (p *shapePainter) trace(points []paint.Vec, shape *game.Shape, margin, spacing float32) []paint.Vec {
	half, round, pixels := vec(shape.Half), num(shape.Round), p.Transform().X.Len()
	grown := max(round+margin, 0)
	pairs := func(length float32) int { return 2 * int(length/spacing/2+0.45) }
	line := func(from, to paint.Vec, length float32) {
		n := 1
		if spacing > 0 {
			n = max(pairs(length), 1)
		}
		for i := 0; i < n && length > 0; i++ {
			points = append(points, from.Lerp(to, float32(i)/float32(n)))
		}
	}
	steps := func(radius, sweep float32) int {
		switch {
		case spacing == 0 && radius+margin > 0:
			return 1 + int(sweep*float32(math.Sqrt(float64((radius+margin)*pixels/2.5))))
		case spacing > 0 && radius+max(margin, 0) > 0:
			return max(pairs(radius*sweep), 2*int(sweep*min(radius, 1.3)+0.5), 2)
		}
		return 0
	}
	// curve leaves out its last point.
	curve := func(centre paint.Vec, radius, from, sweep float32, n int) {
		way, turn := paint.Polar(radius, from), paint.Polar(1, sweep/float32(max(n, 1)))
		for range n {
			points = append(points, centre.Add(way))
			way = way.Mul(turn.X).Add(way.Perp().Mul(turn.Y))
		}
	}
	switch {
	case shape.IsPolygon():
		corners := p.cornersOf(shape)
		outward := func(i int) paint.Vec {
			return corners[i%len(corners)].Sub(corners[(i+1)%len(corners)]).Unit().Perp()
		}
		before := outward(len(corners) - 1)
		for i, corner := range corners {
			next, out, after := corners[(i+1)%len(corners)], outward(i), outward(i+1)
			from := corner.Add(mitre(before, out).Mul(margin))
			if margin > 0.3 && before.Cross(out) > 0.3 {
				points = append(points, corner.Add(before.Mul(margin)), corner.Add(before.Add(out).Unit().Mul(margin)))
				from = corner.Add(out.Mul(margin))
			}
			line(from, next.Add(mitre(out, after).Mul(margin)), next.Sub(corner).Len())
			before = out
		}
	case shape.Radius > 0:
		// It starts at the tip of one end, as Outline.Strip needs.
		radius, sweep := num(shape.Radius), radians(shape.HalfSweep)
		along, ends := steps(radius+round, 2*sweep), steps(round, math.Pi/2)
		if shape.HalfSweep >= fixed.Half {
			ends = 0
		}
		start, end, step := paint.Polar(radius, -sweep), paint.Polar(radius, sweep), math.Pi/float32(2*ends+1)
		curve(start, grown, -sweep-step*float32(ends), step*float32(ends), ends)
		curve(paint.Vec{}, radius+grown, -sweep, 2*sweep*float32(along+1)/float32(along), along+1)
		curve(end, grown, sweep+step, step*float32(2*ends), 2*ends)
		curve(paint.Vec{}, max(radius-grown, 0), sweep, -2*sweep*float32(along+1)/float32(along), along+1)
		curve(start, grown, math.Pi-sweep+step, step*float32(ends), ends)
	default:
		sharp := min(round+margin, 0)
		out, core := paint.V(1, 0), half.Plus(sharp, sharp)
		for side := range 4 {
			face, along := out.Mul(core.X+grown), out.Perp().Mul(core.Y)
			line(face.Sub(along), face.Add(along), 2*half.Y)
			curve(out.Mul(core.X).Add(along), grown, float32(side)*math.Pi/2, math.Pi/2, steps(round, math.Pi/2))
			out, half, core = out.Perp(), paint.V(half.Y, half.X), paint.V(core.Y, core.X)
		}
	}
	return points
}

// mitre is how a corner moves as the two sides that meet there, with these outward directions, move out by 1.
func mitre(a, b paint.Vec) paint.Vec { return a.Add(b).Mul(1 / max(1+a.Dot(b), 0.3)) }

// place draws from now on about a shape, and reports whether any of it is left at a margin.
func (p *shapePainter) place(plane paint.Transform, shape *game.Shape, margin float32) bool {
	p.Use(placement(plane, shape))
	return margin >= 0 || -margin < p.depth(shape)
}

func (p *shapePainter) outlineOf(shape *game.Shape, margin float32) *paint.Outline {
	if p.outline.Points = p.trace(p.outline.Points[:0], shape, margin, 0); shape.IsPolygon() {
		p.outline.Triangulate()
	} else {
		p.outline.Strip()
	}
	return &p.outline
}

func (p *shapePainter) fill(plane paint.Transform, shape *game.Shape, margin float32, colour paint.Colour) {
	switch {
	case !p.place(plane, shape, margin):
	case isBox(shape):
		r, round := boxOf(shape, margin)
		p.Box(r, round, colour)
	default:
		p.Fill(p.outlineOf(shape, margin), colour)
	}
}

// prism fills a shape and its sides, up to where its top would be on a higher plane. It leaves the top to its caller.
func (p *shapePainter) prism(plane, top paint.Transform, shape *game.Shape, margin float32, colour paint.Colour) {
	p.fill(plane, shape, margin, colour)
	placed, up := p.Use(identity), top.Origin.Sub(plane.Origin)
	side := func(a, b paint.Vec) {
		if a, b = placed.Apply(a), placed.Apply(b); b.X < a.X {
			p.Facet(colour, [...]paint.Vec{a, b, b.Add(up), a.Add(up)})
		}
	}
	if !isBox(shape) {
		for i, a := range p.outline.Points {
			side(a, p.outline.Points[(i+1)%len(p.outline.Points)])
		}
		return
	}
	// One side, from the box's rightmost point to its leftmost, covers all.
	right, half := paint.V(placed.X.X, placed.Y.X).Unit(), vec(shape.Half)
	corner := paint.V(float32(math.Copysign(float64(half.X), float64(right.X))), float32(math.Copysign(float64(half.Y), float64(right.Y))))
	corner = corner.Add(right.Mul(num(shape.Round) + margin))
	side(corner, corner.Mul(-1))
}

// Outline draws a line round a shape, as seen from a viewpoint. Its width is in drawing units.
func (s *Stage) Outline(v Viewpoint, shape *game.Shape, width float32, colour paint.Colour) {
	flat := s.Use(s.Transform().Scaled(v.Zoom, v.Zoom))
	points, place := s.shapes.trace(s.shapes.outline.Points[:0], shape, 0, 0), placement(identity, shape)
	s.Use(flat)
	for i, a := range points {
		s.Line(v.Screen(place.Apply(a)), v.Screen(place.Apply(points[(i+1)%len(points)])), width, colour)
	}
	s.shapes.outline.Points = points
}
