// Package fixed is the arithmetic of the rules: 16.16 numbers, vectors and
// angles. Floats fuse their multiply-adds on some processors, which makes two
// worlds differ within a few ticks; integers give the same bits everywhere. No
// operation panics, whatever its operands.
package fixed

import "math"

// Num is a number with 16 fractional bits. Lengths are in metres.
type Num int32

// One is the number 1.
const One Num = 1 << 16

// Ratio is a/b, or 0 if b is 0.
func Ratio(a, b int) Num {
	if b == 0 {
		return 0
	}
	return Num(int64(a) * int64(One) / int64(b))
}

// Mul rounds toward zero, so that no direction is favoured.
func (a Num) Mul(b Num) Num { return Num(int64(a) * int64(b) / int64(One)) }

// Div is a/b, or 0 if b is 0.
func (a Num) Div(b Num) Num { return Ratio(int(a), int(b)) }

// Abs is the magnitude of a.
func (a Num) Abs() Num { return max(a, -a) }

// Clamp limits a to lo..hi.
func (a Num) Clamp(lo, hi Num) Num { return min(max(a, lo), hi) }

// Float is for drawing and reporting. The rules never use it.
func (a Num) Float() float64 { return float64(a) / float64(One) }

// Vec is a point or a direction. X runs right and Y down the screen.
type Vec struct{ X, Y Num }

// V is the point at whole metres x and y.
func V(x, y int) Vec { return Vec{Num(x) * One, Num(y) * One} }

// Add is a+b.
func (a Vec) Add(b Vec) Vec { return Vec{a.X + b.X, a.Y + b.Y} }

// Sub is a-b.
func (a Vec) Sub(b Vec) Vec { return Vec{a.X - b.X, a.Y - b.Y} }

// Neg is -a.
func (a Vec) Neg() Vec { return Vec{-a.X, -a.Y} }

// Scale is a times k.
func (a Vec) Scale(k Num) Vec { return Vec{a.X.Mul(k), a.Y.Mul(k)} }

// Dot is the length of a along b, if b is a unit vector.
func (a Vec) Dot(b Vec) Num {
	return Num((int64(a.X)*int64(b.X) + int64(a.Y)*int64(b.Y)) / int64(One))
}

// Perp is a turned a quarter clockwise on screen: a vehicle's right.
func (a Vec) Perp() Vec { return Vec{-a.Y, a.X} }

// Rotate turns a by the angle of the unit vector dir.
func (a Vec) Rotate(dir Vec) Vec { return dir.Scale(a.X).Add(dir.Perp().Scale(a.Y)) }

// Len is the length of a.
func (a Vec) Len() Num { return Num(sqrt(a.square())) }

// Within reports whether a is shorter than r, without a square root.
func (a Vec) Within(r Num) bool { return r > 0 && a.square() < uint64(r)*uint64(r) }

// Unit gives the direction and length of a. The zero vector points along X.
func (a Vec) Unit() (dir Vec, length Num) {
	length = a.Len()
	if length == 0 {
		return Vec{X: One}, 0
	}
	return Vec{a.X.Div(length), a.Y.Div(length)}, length
}

// Limit shortens a to at most r.
func (a Vec) Limit(r Num) Vec {
	if a.Within(r) {
		return a
	}
	dir, _ := a.Unit()
	return dir.Scale(r)
}

// Floats is for drawing and reporting.
func (a Vec) Floats() (x, y float64) { return a.X.Float(), a.Y.Float() }

func (a Vec) square() uint64 {
	return uint64(int64(a.X)*int64(a.X)) + uint64(int64(a.Y)*int64(a.Y))
}

// sqrt rounds down, for n up to 1<<63. The float is only a guess, at most one
// out, which integers correct: so the result is exact on every machine.
func sqrt(n uint64) uint64 {
	x := uint64(int64(math.Sqrt(float64(n))))
	if x*x > n {
		return x - 1
	}
	if (x+1)*(x+1) <= n {
		return x + 1
	}
	return x
}
