package game

import (
	"math"
	"slices"

	"github.com/shunt/shunt/game/fixed"
)

// A polygon is an outline about the origin that does not cross itself. It never changes.
type polygon struct {
	sides []side // clockwise on screen
	reach fixed.Num
}

type side struct {
	from, to, dir fixed.Vec
	length        fixed.Num
}

func cross(a, b fixed.Vec) int64 { return int64(a.X)*int64(b.Y) - int64(a.Y)*int64(b.X) }

func newPolygon(corners []fixed.Vec) *polygon {
	var area int64
	for i, corner := range corners {
		area += cross(corner, corners[(i+1)%len(corners)])
	}
	if area < 0 {
		slices.Reverse(corners)
	}
	g := &polygon{sides: make([]side, len(corners))}
	for i, from := range corners {
		to := corners[(i+1)%len(corners)]
		dir, length := to.Sub(from).Unit()
		g.sides[i], g.reach = side{from, to, dir, length}, max(g.reach, from.Len())
	}
	return g
}

// contains counts the sides that lie to the right of p.
func (g *polygon) contains(p fixed.Vec) (inside bool) {
	for i := range g.sides {
		s := &g.sides[i]
		if down := s.to.Y > p.Y; down != (s.from.Y > p.Y) && down == (cross(s.to.Sub(s.from), p.Sub(s.from)) > 0) {
			inside = !inside
		}
	}
	return inside
}

// nearest is the vector to p from the nearest point of the outline, and the side that this is on.
func (g *polygon) nearest(p fixed.Vec) (offset fixed.Vec, on *side) {
	best := uint64(math.MaxUint64)
	for i := range g.sides {
		s := &g.sides[i]
		d := p.Sub(s.from)
		d = d.Sub(s.dir.Scale(d.Dot(s.dir).Clamp(0, s.length)))
		if square := uint64(int64(d.X)*int64(d.X)) + uint64(int64(d.Y)*int64(d.Y)); square < best {
			offset, on, best = d, s, square
		}
	}
	return offset, on
}

func (g *polygon) near(p fixed.Vec, margin fixed.Num) bool {
	if !p.Within(g.reach + margin + 1) {
		return false
	}
	inside := g.contains(p)
	if margin == 0 || inside == (margin > 0) {
		return inside
	}
	offset, _ := g.nearest(p)
	return offset.Within(margin.Abs()) != inside
}

func (g *polygon) gap(p fixed.Vec) (out fixed.Vec, gap fixed.Num) {
	offset, on := g.nearest(p)
	if offset.Within(fixed.One / 256) { // too short to give a direction
		return on.dir.Perp().Neg(), 0
	}
	if out, gap = offset.Unit(); g.contains(p) {
		return out.Neg(), -gap
	}
	return out, gap
}
