package game

import "github.com/shunt/shunt/game/fixed"

// Shape is a box with rounded corners: all that lies within Round of a box of
// half-size Half. With no Half it is a disc, and with no Half.Y a capsule.
type Shape struct {
	Center fixed.Vec
	Half   fixed.Vec
	Round  fixed.Num
	Angle  fixed.Angle
}

func disc(center fixed.Vec, radius fixed.Num) Shape { return Shape{Center: center, Round: radius} }

// box has the given outer half-size.
func box(center, half fixed.Vec, round fixed.Num) Shape {
	return Shape{Center: center, Half: half.Sub(fixed.Vec{X: round, Y: round}), Round: round}
}

// Offset is the vector to p from the nearest point of the shape's inner box.
// p is inside the shape if it is shorter than Round.
func (s *Shape) Offset(p fixed.Vec) fixed.Vec {
	p = p.Sub(s.Center)
	if s.Angle != 0 {
		p = p.Rotate((-s.Angle).Dir())
	}
	p = p.Sub(fixed.Vec{X: p.X.Clamp(-s.Half.X, s.Half.X), Y: p.Y.Clamp(-s.Half.Y, s.Half.Y)})
	if s.Angle != 0 {
		p = p.Rotate(s.Angle.Dir())
	}
	return p
}

// Near reports whether p is inside the shape or within margin of it.
func (s *Shape) Near(p fixed.Vec, margin fixed.Num) bool { return s.Offset(p).Within(s.Round + margin) }

func (s *Shape) scale(k fixed.Num) {
	s.Center, s.Half, s.Round = s.Center.Scale(k), s.Half.Scale(k), s.Round.Mul(k)
}
