package draft

import (
	"math"

	"github.com/shunt/shunt/game/arena"
	"github.com/shunt/shunt/game/fixed"
)

// Point is a place in metres. Angles are in degrees, clockwise.
type Point = arena.Point

func pointOf(v fixed.Vec) Point          { return Point{X: v.X.Float(), Y: v.Y.Float()} }
func add(a, b Point) Point               { return Point{X: a.X + b.X, Y: a.Y + b.Y} }
func sub(a, b Point) Point               { return Point{X: a.X - b.X, Y: a.Y - b.Y} }
func scale(p Point, k float64) Point     { return Point{X: p.X * k, Y: p.Y * k} }
func length(p Point) float64             { return math.Hypot(p.X, p.Y) }
func angleOf(p Point) float64            { return math.Atan2(p.Y, p.X) * 180 / math.Pi }
func polar(radius, angle float64) Point  { return turn(Point{X: radius}, angle) }
func clamp(v, low, high float64) float64 { return min(max(v, low), high) }

func turn(p Point, angle float64) Point {
	sin, cos := math.Sincos(angle * math.Pi / 180)
	return Point{X: p.X*cos - p.Y*sin, Y: p.X*sin + p.Y*cos}
}

func distanceToLine(p, a, b Point) float64 {
	p, b = sub(p, a), sub(b, a)
	along := clamp((p.X*b.X+p.Y*b.Y)/max(b.X*b.X+b.Y*b.Y, 1e-9), 0, 1)
	return length(sub(p, scale(b, along)))
}

// snap rounds v to a multiple of step, unless that is 0.
func snap(v, step float64) float64 {
	if step == 0 {
		return v
	}
	return math.Round(v/step) * step
}
