package game

import "github.com/shunt/shunt/game/fixed"

// Shape is all that lies within Round of a core. The core is a box of half-size
// Half, so that with no Half the shape is a disc, and with no Half.Y a capsule.
// If Radius is set, the core is an arc instead, and if IsPolygon, a polygon.
type Shape struct {
	Center fixed.Vec
	Half   fixed.Vec
	Round  fixed.Num
	Angle  fixed.Angle
	// An arc lies Radius from Center, and reaches HalfSweep to each side of Angle.
	HalfSweep fixed.Angle
	Radius    fixed.Num

	size    fixed.Num // the polygon's scale
	polygon *polygon
}

func disc(center fixed.Vec, radius fixed.Num) Shape { return Shape{Center: center, Round: radius} }

// box has the given outer half-size.
func box(center, half fixed.Vec, round fixed.Num) Shape {
	return Shape{Center: center, Half: half.Sub(fixed.Vec{X: round, Y: round}), Round: round}
}

// IsPolygon reports whether the shape is a polygon, which may be concave and has no Round.
func (s *Shape) IsPolygon() bool { return s.polygon != nil }

// AppendCorners appends a polygon's corners to list, clockwise on screen and where they now are.
func (s *Shape) AppendCorners(list []fixed.Vec) []fixed.Vec {
	if s.polygon != nil {
		for i := range s.polygon.sides {
			list = append(list, s.Center.Add(s.turned(s.polygon.sides[i].from.Scale(s.size))))
		}
	}
	return list
}

// local is p from the shape's centre, before the shape was turned.
func (s *Shape) local(p fixed.Vec) fixed.Vec {
	if p = p.Sub(s.Center); s.Angle != 0 {
		return p.Rotate((-s.Angle).Dir())
	}
	return p
}

func (s *Shape) turned(v fixed.Vec) fixed.Vec {
	if s.Angle != 0 {
		return v.Rotate(s.Angle.Dir())
	}
	return v
}

// unscaled is a local point in the polygon's own measure.
func (s *Shape) unscaled(p fixed.Vec) fixed.Vec {
	if s.size == fixed.One {
		return p
	}
	return fixed.Vec{X: p.X.Div(s.size), Y: p.Y.Div(s.size)}
}

// Offset is the vector to p from the nearest point of the shape's core.
// p is inside the shape if that is zero, or shorter than Round.
func (s *Shape) Offset(p fixed.Vec) fixed.Vec { return s.turned(s.localOffset(s.local(p))) }

func (s *Shape) localOffset(p fixed.Vec) fixed.Vec {
	switch {
	case s.polygon != nil:
		if p = s.unscaled(p); s.polygon.contains(p) {
			return fixed.Vec{}
		}
		offset, _ := s.polygon.nearest(p)
		return offset.Scale(s.size)
	case s.Radius > 0:
		end := s.HalfSweep.Dir()
		if p.Y < 0 {
			end.Y = -end.Y
		}
		if dir, _ := p.Unit(); dir.X >= end.X {
			end = dir
		}
		return p.Sub(end.Scale(s.Radius))
	}
	return p.Sub(fixed.Vec{X: p.X.Clamp(-s.Half.X, s.Half.X), Y: p.Y.Clamp(-s.Half.Y, s.Half.Y)})
}

// Gap is how far p is outside the shape, which inside is negative, and the direction in which that grows.
func (s *Shape) Gap(p fixed.Vec) (out fixed.Vec, gap fixed.Num) {
	p = s.local(p)
	if s.polygon != nil {
		out, gap = s.polygon.gap(s.unscaled(p))
		return s.turned(out), gap.Mul(s.size)
	}
	if offset := s.localOffset(p); offset != (fixed.Vec{}) || s.Radius > 0 {
		out, gap = s.turned(offset).Unit()
		return out, gap - s.Round
	}
	// Inside a box, the way out is by the nearest side.
	x, y := p.X.Abs()-s.Half.X, p.Y.Abs()-s.Half.Y
	if out = fixed.V(1, 0); y > x {
		out = fixed.V(0, 1)
	}
	if out.Dot(p) < 0 {
		out = out.Neg()
	}
	return s.turned(out), max(x, y) - s.Round
}

// Near reports whether p is inside the shape or within margin of it. With a
// negative margin, p must be that far inside.
func (s *Shape) Near(p fixed.Vec, margin fixed.Num) bool {
	reach := s.Round + margin
	if s.Radius > 0 {
		if from := p.Sub(s.Center); !from.Within(s.Radius+reach) || from.Within(s.Radius-reach) {
			return false
		}
	}
	p = s.local(p)
	switch {
	case s.polygon != nil:
		return s.polygon.near(s.unscaled(p), margin.Div(s.size))
	case s.Radius > 0 && p.X < s.HalfSweep.Dir().X.Mul(s.Radius)-reach-indexSlack:
		return false // well behind the line between the arc's ends
	case reach > 0 || s.Radius > 0:
		return s.localOffset(p).Within(reach)
	}
	return p.X.Abs() <= s.Half.X+reach && p.Y.Abs() <= s.Half.Y+reach
}

// Reach is how far the shape's farthest point is from its Center.
func (s *Shape) Reach() fixed.Num {
	if s.polygon != nil {
		return s.polygon.reach.Mul(s.size)
	}
	return s.Half.Len() + s.Radius + s.Round
}

// Bounds is the corners of the least upright box that holds the shape.
func (s *Shape) Bounds() (lo, hi fixed.Vec) {
	var buffer [8]fixed.Vec
	core := s.AppendCorners(buffer[:0])
	switch {
	case s.polygon != nil:
	case s.Radius > 0:
		for _, a := range [...]fixed.Angle{s.Angle - s.HalfSweep, s.Angle + s.HalfSweep, 0, fixed.Quarter, fixed.Half, 3 * fixed.Quarter} {
			if s.Angle.To(a).Abs() <= fixed.Turn(s.HalfSweep) {
				core = append(core, s.Center.Add(a.Dir().Scale(s.Radius)))
			}
		}
	default:
		a, b := s.turned(s.Half), s.turned(fixed.Vec{X: s.Half.X, Y: -s.Half.Y})
		core = append(core, s.Center.Add(a), s.Center.Sub(a), s.Center.Add(b), s.Center.Sub(b))
	}
	lo, hi = core[0], core[0]
	for _, p := range core {
		lo, hi = widen(lo, hi, p)
	}
	round := fixed.Vec{X: s.Round, Y: s.Round}
	return lo.Sub(round), hi.Add(round)
}

func (s *Shape) scale(k fixed.Num) {
	s.Center, s.Half, s.Round = s.Center.Scale(k), s.Half.Scale(k), s.Round.Mul(k)
	s.Radius, s.size = s.Radius.Mul(k), s.size.Mul(k)
}
