package paint

import "math"

// Vec is a point or a displacement. Y grows downward.
type Vec struct{ X, Y float32 }

// V returns the vector (x, y).
func V(x, y float32) Vec { return Vec{x, y} }

// Polar returns the vector of a length at an angle in radians, clockwise from +X.
func Polar(length, angle float32) Vec {
	sin, cos := math.Sincos(float64(angle))
	return Vec{length * float32(cos), length * float32(sin)}
}

// Add returns v + w.
func (v Vec) Add(w Vec) Vec { return Vec{v.X + w.X, v.Y + w.Y} }

// Sub returns v - w.
func (v Vec) Sub(w Vec) Vec { return Vec{v.X - w.X, v.Y - w.Y} }

// Mul returns v scaled by k.
func (v Vec) Mul(k float32) Vec { return Vec{v.X * k, v.Y * k} }

// Plus returns v moved by (x, y).
func (v Vec) Plus(x, y float32) Vec { return Vec{v.X + x, v.Y + y} }

// Dot returns the dot product.
func (v Vec) Dot(w Vec) float32 { return v.X*w.X + v.Y*w.Y }

// Cross returns the z of the cross product.
func (v Vec) Cross(w Vec) float32 { return v.X*w.Y - v.Y*w.X }

// Len returns the length.
func (v Vec) Len() float32 { return float32(math.Sqrt(float64(v.Dot(v)))) }

// Angle returns the direction in radians.
func (v Vec) Angle() float32 { return float32(math.Atan2(float64(v.Y), float64(v.X))) }

// Perp returns v turned a quarter clockwise.
func (v Vec) Perp() Vec { return Vec{-v.Y, v.X} }

// Unit returns v at length 1, or zero for zero.
func (v Vec) Unit() Vec {
	if l := v.Len(); l > 0 {
		return v.Mul(1 / l)
	}
	return v
}

// Lerp returns the point a share t of the way to w.
func (v Vec) Lerp(w Vec, t float32) Vec { return v.Add(w.Sub(v).Mul(t)) }

// Rect is an upright rectangle.
type Rect struct{ X, Y, W, H float32 }

// R returns the rectangle with that corner and size.
func R(x, y, w, h float32) Rect { return Rect{x, y, w, h} }

// Around returns the rectangle of a size centred on a point.
func Around(centre Vec, w, h float32) Rect { return Rect{centre.X - w/2, centre.Y - h/2, w, h} }

// Centre returns the middle.
func (r Rect) Centre() Vec { return Vec{r.X + r.W/2, r.Y + r.H/2} }

// Left returns the middle of the left side.
func (r Rect) Left() Vec { return Vec{r.X, r.Y + r.H/2} }

// Right returns the middle of the right side.
func (r Rect) Right() Vec { return Vec{r.X + r.W, r.Y + r.H/2} }

// Has reports whether p is inside.
func (r Rect) Has(p Vec) bool { return p.X >= r.X && p.X < r.X+r.W && p.Y >= r.Y && p.Y < r.Y+r.H }

// Inset shrinks each side.
func (r Rect) Inset(x, y float32) Rect { return Rect{r.X + x, r.Y + y, r.W - 2*x, r.H - 2*y} }

// Move shifts the rectangle.
func (r Rect) Move(x, y float32) Rect { return Rect{r.X + x, r.Y + y, r.W, r.H} }

// Include returns the smallest rectangle that also holds a disc.
func (r Rect) Include(p Vec, radius float32) Rect {
	x, y := min(r.X, p.X-radius), min(r.Y, p.Y-radius)
	return Rect{x, y, max(r.X+r.W, p.X+radius) - x, max(r.Y+r.H, p.Y+radius) - y}
}

// Top cuts a strip of height h, and a gap after it, off the top.
func (r *Rect) Top(h, gap float32) Rect {
	strip := Rect{r.X, r.Y, r.W, h}
	r.Y, r.H = r.Y+h+gap, r.H-h-gap
	return strip
}

// Bottom cuts a strip off the bottom.
func (r *Rect) Bottom(h, gap float32) Rect {
	strip := Rect{r.X, r.Y + r.H - h, r.W, h}
	r.H -= h + gap
	return strip
}

// Lead cuts a strip off the left.
func (r *Rect) Lead(w, gap float32) Rect {
	strip := Rect{r.X, r.Y, w, r.H}
	r.X, r.W = r.X+w+gap, r.W-w-gap
	return strip
}

// Trail cuts a strip off the right.
func (r *Rect) Trail(w, gap float32) Rect {
	strip := Rect{r.X + r.W - w, r.Y, w, r.H}
	r.W -= w + gap
	return strip
}

// Column returns the i-th of n equal columns.
func (r Rect) Column(i, n int, gap float32) Rect {
	w := (r.W - gap*float32(n-1)) / float32(n)
	return Rect{r.X + float32(i)*(w+gap), r.Y, w, r.H}
}

// Transform is an affine map: where the two axes point, and the origin.
type Transform struct{ X, Y, Origin Vec }

// Apply maps a point.
func (t Transform) Apply(p Vec) Vec {
	return Vec{t.Origin.X + t.X.X*p.X + t.Y.X*p.Y, t.Origin.Y + t.X.Y*p.X + t.Y.Y*p.Y}
}

func (t Transform) direction(d Vec) Vec { return t.X.Mul(d.X).Add(t.Y.Mul(d.Y)) }

// At moves the origin to p.
func (t Transform) At(p Vec) Transform { return Transform{t.X, t.Y, t.Apply(p)} }

// Scaled stretches the axes.
func (t Transform) Scaled(x, y float32) Transform { return Transform{t.X.Mul(x), t.Y.Mul(y), t.Origin} }

// Facing turns +X toward a unit vector.
func (t Transform) Facing(d Vec) Transform {
	return Transform{t.direction(d), t.direction(d.Perp()), t.Origin}
}

// Turned rotates clockwise by an angle in radians.
func (t Transform) Turned(angle float32) Transform { return t.Facing(Polar(1, angle)) }

// Slanted leans upright lines to the right, as italics do.
func (t Transform) Slanted(slope float32) Transform {
	return Transform{t.X, t.Y.Sub(t.X.Mul(slope)), t.Origin}
}

// Clamp limits v to [low, high]. It avoids min and max, which in a browser are calls for floats.
func Clamp(v, low, high float32) float32 {
	if v < low {
		v = low
	}
	if v > high {
		return high
	}
	return v
}

// Sin is the sine of an angle in radians.
func Sin(angle float32) float32 { return float32(math.Sin(float64(angle))) }

// Abs is the magnitude of v.
func Abs(v float32) float32 { return float32(math.Abs(float64(v))) }

// Frac is the part of v above the whole number below it.
func Frac(v float32) float32 { return v - float32(math.Floor(float64(v))) }

// Approach returns the share of a gap to close in dt seconds so that it halves
// every halfLife, at any frame rate.
func Approach(dt, halfLife float32) float32 { return 1 - float32(math.Exp2(float64(-dt/halfLife))) }

// Pop eases from 0 to 1 as t does, overshooting on the way.
func Pop(t float32) float32 {
	t = Clamp(t, 0, 1) - 1
	return 1 + t*t*(3.2*t+2.2)
}

// Noise returns a fixed, evenly spread value in [0, 1) for each n.
func Noise(n int) float32 {
	h := uint32(n)*0x9e3779b1 + 0x7f4a7c15
	h = (h ^ h>>15) * 0x85ebca6b
	h = (h ^ h>>13) * 0xc2b2ae35
	return float32((h^h>>16)>>8) / (1 << 24)
}
