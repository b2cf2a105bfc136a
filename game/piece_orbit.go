package game

import "github.com/shunt/shunt/game/fixed"

// An orbit is a circle that holds a piece which spins about a point far from
// its own middle, as a short arc does. Its centre is at angle from the piece's.
type orbit struct {
	angle            fixed.Angle
	distance, radius fixed.Num
}

// orbitSteps is the directions in which an orbit's circle can be placed.
const orbitSteps = 256

var orbitDirs = func() (dirs [orbitSteps]fixed.Vec) {
	for i := range dirs {
		dirs[i] = fixed.Angle((2*i + 1) * int(fixed.Half) / orbitSteps).Dir()
	}
	return dirs
}()

// orbitOf is zero for a piece that has no use for one.
func orbitOf(p *Piece) orbit {
	upright := p.Shape
	upright.Center, upright.Angle = fixed.Vec{}, 0
	lo, hi := upright.Bounds()
	middle, radius := lo.Add(hi).Scale(fixed.One/2), hi.Sub(lo).Len()/2
	if p.spin == 0 || radius > p.Reach()*2/3 {
		return orbit{}
	}
	// Half a step is less than a 64th of a radian.
	return orbit{middle.Angle(), middle.Len(), radius + middle.Len()/64}
}

// circle is the centre of the orbit's circle, from the piece's, when the piece is at an angle.
func (o *orbit) circle(turned fixed.Angle) fixed.Vec {
	return orbitDirs[(turned+o.angle)/fixed.Angle(fixed.Circle/orbitSteps)].Scale(o.distance)
}
