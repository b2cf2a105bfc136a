package bot

import (
	"math"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/arena"
	"github.com/shunt/shunt/game/fixed"
)

const (
	metre          = fixed.One
	metrePerSecond = metre / fixed.Num(game.Second)
	percent        = fixed.One / 100
)

// score is how good an outcome is. A metre nearer the goal is worth about a point.
type score = fixed.Num

const (
	point score = fixed.One
	worst score = -30000 * point
)

// length is Vec.Len, several times as fast. A float's square root is the same on every machine.
func length(v fixed.Vec) fixed.Num {
	return fixed.Num(math.Sqrt(float64(int64(v.X)*int64(v.X) + int64(v.Y)*int64(v.Y))))
}

func unit(v fixed.Vec) (dir fixed.Vec, size fixed.Num) {
	size = max(length(v), 1)
	return fixed.Vec{X: v.X.Div(size), Y: v.Y.Div(size)}, size
}

// after is where a body gets to in some ticks if nothing changes.
func after(b *game.Body, ticks game.Tick) fixed.Vec {
	return fixed.Vec{X: b.Pos.X + b.Vel.X*fixed.Num(ticks), Y: b.Pos.Y + b.Vel.Y*fixed.Num(ticks)}
}

// steerTo is the key that turns a body toward a point, let go settle ticks early
// since the turn carries on. aligned says that the point is well ahead.
func steerTo(b *game.Body, to fixed.Vec, settle fixed.Turn) (steer int, aligned bool) {
	ahead, gap := b.Angle.Add(b.Spin*settle).Dir(), to.Sub(b.Pos)
	along, across := gap.Dot(ahead), gap.Dot(ahead.Perp())
	switch aligned = along > 2*across.Abs(); {
	case along > 10*across.Abs():
		return 0, aligned
	case across < 0:
		return -game.MaxSteer, aligned
	}
	return game.MaxSteer, aligned
}

// detour is the goal, or if a hole or something solid is in the way, a point
// that clears the nearest such thing by a margin.
func detour(l *game.Layout, pieces []game.Piece, from, goal fixed.Vec, margin fixed.Num) fixed.Vec {
	dir, nearest := unit(goal.Sub(from))
	for i := range pieces {
		p := &pieces[i]
		if p.Kind != game.Hole && !p.Kind.Solid() {
			continue
		}
		if !p.Center.Sub(from).Within(nearest+p.Half.X+p.Half.Y+p.Radius+p.Round+margin) && !p.IsPolygon() {
			continue
		}
		// The piece's two ends, measured along the way and across it.
		a, b := ends(p, dir.Perp())
		a, b = a.Sub(from), b.Sub(from)
		left, right := a.Dot(dir.Perp()), b.Dot(dir.Perp())
		reach := p.Round + margin
		if left > reach-margin/2 || right < margin/2-reach {
			continue
		}
		along := a.Dot(dir) + (b.Dot(dir) - a.Dot(dir)).Mul((-left).Div(right-left).Clamp(0, fixed.One))
		if along < 0 || along > nearest {
			continue
		}
		near, far := from.Add(a).Sub(dir.Perp().Scale(reach)), from.Add(b).Add(dir.Perp().Scale(reach))
		if -left > right {
			near, far = far, near
		}
		if nearest, goal = along, near; l.Ground(near) == nil {
			goal = far
		}
	}
	return goal
}

// ends is the two points of a piece's core that lie farthest against and along a direction.
func ends(p *game.Piece, across fixed.Vec) (least, most fixed.Vec) {
	var buffer [arena.MaxCorners]fixed.Vec
	points := p.AppendCorners(buffer[:0])
	switch dir := p.Angle.Dir(); {
	case p.IsPolygon():
	case p.Radius > 0:
		const steps = 3 // to each side
		for i := -steps; i <= steps; i++ {
			points = append(points, p.Center.Add(p.Angle.Add(fixed.Turn(i*int(p.HalfSweep)/steps)).Dir().Scale(p.Radius)))
		}
	default:
		a, b := p.Half.Rotate(dir), fixed.Vec{X: p.Half.X, Y: -p.Half.Y}.Rotate(dir)
		points = append(points, p.Center.Add(a), p.Center.Sub(a), p.Center.Add(b), p.Center.Sub(b))
	}
	least, most = points[0], points[0]
	for _, point := range points[1:] {
		if at := point.Dot(across); at < least.Dot(across) {
			least = point
		} else if at >= most.Dot(across) {
			most = point
		}
	}
	return least, most
}
