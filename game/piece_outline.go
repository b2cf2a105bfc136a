package game

import "github.com/shunt/shunt/game/fixed"

// An outline holds a piece at a scale of 1, and rules it out far more cheaply than
// placing it would. It is for the pieces that the index cannot tell apart.
type outline struct {
	kind   outlineKind
	center fixed.Vec // the piece's, before it travels
	// size is a circle's radius, or half of a band's width.
	size fixed.Num
	// across is a band's normal.
	across fixed.Vec
	// A circle's middle is at distance from center, toward angle, which turns by spin in each tick.
	distance    fixed.Num
	angle, spin fixed.Angle
}

type outlineKind uint8

const (
	noOutline outlineKind = iota
	// A circle holds a piece that travels, or that spins about a point far from its own middle, as a short arc does.
	circleOutline
	// A band holds a long box that does not spin.
	bandOutline
)

// orbitSteps is the directions in which a circle's middle can be placed.
const orbitSteps = 256

var orbitDirs = func() (dirs [orbitSteps]fixed.Vec) {
	for i := range dirs {
		dirs[i] = fixed.Angle((2*i + 1) * int(fixed.Half) / orbitSteps).Dir()
	}
	return dirs
}()

func outlineOf(p *Piece, travels bool) outline {
	upright := p.Shape
	upright.Center, upright.Angle = fixed.Vec{}, 0
	lo, hi := upright.Bounds()
	middle, half := lo.Add(hi).Scale(fixed.One/2), hi.Sub(lo).Scale(fixed.One/2)
	straight := p.spin == 0 && p.Radius == 0 && !p.IsPolygon()
	switch {
	case straight && half.X > 3*half.Y:
		return outline{kind: bandOutline, center: p.Center, size: half.Y, across: p.Angle.Dir().Perp()}
	case straight && half.Y > 3*half.X:
		return outline{kind: bandOutline, center: p.Center, size: half.X, across: p.Angle.Dir()}
	case p.spin != 0 && half.Len() <= p.Reach()*2/3:
		// Half a step is less than a 64th of a radian.
		return outline{
			kind: circleOutline, center: p.Center, size: half.Len() + middle.Len()/64,
			distance: middle.Len(), angle: p.Angle + middle.Angle(), spin: fixed.Angle(p.spin),
		}
	case travels:
		return outline{kind: circleOutline, center: p.Center, size: p.Reach()}
	}
	return outline{}
}

// excludes reports whether at is farther than reach from the outline of a piece that has one, at an age.
func (t *trait) excludes(at fixed.Vec, reach fixed.Num, age Tick) bool {
	if len(t.legs) > 0 {
		offset, _ := t.travel(age)
		at = at.Sub(offset)
	}
	o := &t.outline
	x, y, limit := int64(at.X-o.center.X), int64(at.Y-o.center.Y), int64(o.size+reach+indexSlack)
	if o.kind == bandOutline {
		across := (x*int64(o.across.X) + y*int64(o.across.Y)) >> 16
		return max(across, -across) > limit
	}
	dir := &orbitDirs[(o.angle+o.spin*fixed.Angle(age))/fixed.Angle(fixed.Circle/orbitSteps)]
	x, y = x-int64(dir.X)*int64(o.distance)>>16, y-int64(dir.Y)*int64(o.distance)>>16
	return x*x+y*y > limit*limit
}
