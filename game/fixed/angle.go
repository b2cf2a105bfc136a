package fixed

import "math"

// Angle is a heading: 65,536 to the turn, from the X axis, clockwise on screen.
type Angle uint16

// Turn is a signed difference of headings, in Angle's unit.
type Turn int32

// Common angles.
const (
	Quarter Angle = 1 << 14
	Half    Angle = 1 << 15
	// Circle is a whole turn. Write degrees as 45 * Circle / 360.
	Circle Turn = 1 << 16
)

// Add turns a by t.
func (a Angle) Add(t Turn) Angle { return a + Angle(t) }

// To is the shortest turn from a to b.
func (a Angle) To(b Angle) Turn { return Turn(int16(b - a)) }

// Dir is the unit vector at a.
func (a Angle) Dir() Vec { return Vec{(a + Quarter).sin(), a.sin()} }

// Radians is for drawing.
func (a Angle) Radians() float64 { return Turn(a).Radians() }

// Radians is for drawing.
func (t Turn) Radians() float64 { return float64(t) * 2 * math.Pi / float64(Circle) }

// Scale is t times k.
func (t Turn) Scale(k Num) Turn { return Turn(Num(t).Mul(k)) }

// Abs is the magnitude of t.
func (t Turn) Abs() Turn { return max(t, -t) }

// sin is the sine of a, from a table.
func (a Angle) sin() Num {
	sign := 1 - 2*Num(a/Half)
	a = min(a%Half, Half-a%Half)
	i := a / sineStep
	return sign * (sines[i] + (sines[i+1]-sines[i])*Num(a%sineStep)/Num(sineStep))
}

// Angle is the heading of a, found by halving the circle against the sine table.
func (a Vec) Angle() Angle {
	var guess Angle
	for step := Turn(Quarter); step > 0; step /= 2 {
		dir := guess.Dir()
		if int64(dir.X)*int64(a.Y) >= int64(dir.Y)*int64(a.X) {
			guess = guess.Add(step)
		} else {
			guess = guess.Add(-step)
		}
	}
	return guess
}

const sineStep Angle = 64

// sines holds a quarter wave and one entry past it. It is summed from the
// Taylor series in integers, since math.Sin differs between processors.
var sines = func() (table [Quarter/sineStep + 2]Num) {
	const unit, halfPi = 1 << 30, 1686629713
	for i := range table {
		x := int64(i) * halfPi / int64(Quarter/sineStep)
		sum, term := x, x
		for n := int64(2); n < 16; n += 2 {
			term = -term * x / unit * x / unit / (n * (n + 1))
			sum += term
		}
		table[i] = Num((sum + 1<<13) >> 14)
	}
	return table
}()
