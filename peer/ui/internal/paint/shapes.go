package paint

import "math"

// boundless is the half size of a box whose edge the shader never meets.
const boundless = 100_000

// thinnest is the finest frame drawn, in pixels. The shader fills one with no width.
const thinnest = 0.01

// rounded draws a rounded rectangle. The meaning of detail, in pixels, is the
// material's.
func (c *Canvas) rounded(m material, r Rect, radius float32, colour Colour, detail float32) {
	if r.W <= 0 || r.H <= 0 {
		return
	}
	k := c.pixels
	half := V(r.W, r.H).Mul(k / 2)
	edge := half.Plus(1, 1) // One pixel more, for the soft edge.
	v := c.tint(colour, half.X, half.Y, Clamp(radius*k, 0, Clamp(half.X, 0, half.Y)), detail)
	c.quad(m, v, V(r.X-1/k, r.Y-1/k), V(r.X+r.W+1/k, r.Y+r.H+1/k), edge.Mul(-1), edge)
}

// Box fills a rounded rectangle.
func (c *Canvas) Box(r Rect, radius float32, fill Colour) { c.rounded(plain, r, radius, fill, 0) }

// InkBox fills a rounded rectangle whose outermost line units are Ink.
func (c *Canvas) InkBox(r Rect, radius float32, fill Colour, line float32) {
	c.rounded(plain, r, radius, fill, line*c.pixels)
}

// Frame draws only the outermost line units of a rounded rectangle.
func (c *Canvas) Frame(r Rect, radius float32, colour Colour, line float32) {
	if line*c.pixels > thinnest {
		c.rounded(plain, r, radius, colour, -line*c.pixels)
	}
}

// Disc fills a circle.
func (c *Canvas) Disc(at Vec, radius float32, fill Colour) {
	c.Box(Around(at, 2*radius, 2*radius), radius, fill)
}

// InkDisc fills a circle with an ink outline.
func (c *Canvas) InkDisc(at Vec, radius float32, fill Colour, line float32) {
	c.InkBox(Around(at, 2*radius, 2*radius), radius, fill, line)
}

// Ring draws the outermost line units of a circle.
func (c *Canvas) Ring(at Vec, radius float32, colour Colour, line float32) {
	c.Frame(Around(at, 2*radius, 2*radius), radius, colour, line)
}

// Line draws a line with round ends.
func (c *Canvas) Line(from, to Vec, width float32, colour Colour) {
	d := to.Sub(from)
	length := d.Len()
	old := c.transform
	c.transform = old.At(from)
	if length > 0 {
		c.transform = c.transform.Facing(d.Mul(1 / length))
	}
	c.Box(R(-width/2, -width/2, length+width, width), width, colour)
	c.transform = old
}

// Arc draws part of a circle, clockwise from an angle.
func (c *Canvas) Arc(at Vec, radius, start, sweep, width float32, colour Colour) {
	steps := int(Abs(sweep)*5) + 1
	from := at.Add(Polar(radius, start))
	for i := 1; i <= steps; i++ {
		to := at.Add(Polar(radius, start+sweep*float32(i)/float32(steps)))
		c.Line(from, to, width, colour)
		from = to
	}
}

// Pattern is a repeating print.
type Pattern uint8

// The patterns.
const (
	Checks Pattern = iota
	Stripes
	Dots
)

// FillPattern covers a rounded rectangle with a pattern whose cells are a size
// across, letting what is beneath show between its marks.
func (c *Canvas) FillPattern(r Rect, radius float32, p Pattern, cell float32, colour Colour) {
	c.rounded(checked+material(p), r, radius, colour, cell*c.pixels)
}

// Tiles fills a rounded rectangle with checks of a colour and a slightly deeper
// one. For something as large as a floor it costs half as much as Box and FillPattern.
func (c *Canvas) Tiles(r Rect, radius, cell float32, colour Colour) {
	c.rounded(tiled, r, radius, colour, cell*c.pixels)
}

// Backdrop covers r with rays that spread from a point, and halftone dots that
// swell toward the bottom. Both are shades of the two colours' gradient.
func (c *Canvas) Backdrop(r Rect, centre Vec, top, bottom Colour, spin float32) {
	turn := Polar(1, spin)
	low, high := V(r.X, r.Y), V(r.X+r.W, r.Y+r.H)
	const dot = 11 // units between halftone dots
	v := c.tint(top, turn.X, turn.Y, 0, dot*c.pixels)
	c.quad(backdrop, v, low, high, low.Sub(centre).Mul(1.0/dot), high.Sub(centre).Mul(1.0/dot))
	for i := len(c.vertices) - 2; i < len(c.vertices); i++ {
		v := &c.vertices[i]
		v.ColorR, v.ColorG, v.ColorB, _ = bottom.channels()
		v.Custom2 = 1
	}
}

// Polygon fills a shape whose every corner can be seen from its middle, such
// as a convex one or a star.
func (c *Canvas) Polygon(fill Colour, corners ...Vec) { c.polygon(fill, 0, corners) }

// InkPolygon is Polygon with an ink outline around it.
func (c *Canvas) InkPolygon(fill Colour, line float32, corners ...Vec) {
	c.polygon(Ink.Fade(float32(fill&0xff)/255), line*c.pixels, corners)
	c.polygon(fill, 0, corners)
}

// polygon draws a fan, grown by some pixels.
func (c *Canvas) polygon(fill Colour, grow float32, corners []Vec) {
	count := uint32(len(corners))
	if count < 3 {
		return
	}
	v := c.tint(fill, boundless, boundless, 0, 0)
	n := c.fringe(plain, v, grow, corners)
	var sum Vec
	for i := range count {
		sum = sum.Add(corners[i])
		c.indices = append(c.indices, n+2*count, n+2*i, n+2*((i+1)%count))
	}
	middle := c.transform.Apply(sum.Mul(1 / float32(count)))
	v.DstX, v.DstY = middle.X, middle.Y
	c.vertices = append(c.vertices, v)
}

// Star draws an inked star. A ragged one has points of uneven length, as a
// comic's explosion does; ragged is the seed for them, and 0 is regular.
func (c *Canvas) Star(at Vec, outer, inner float32, points int, angle float32, ragged int, fill Colour, line float32) {
	c.scratch = c.scratch[:0]
	for i := range 2 * points {
		radius := inner
		if i%2 == 0 {
			radius = outer
			if ragged != 0 {
				radius = inner + (outer-inner)*(0.5+0.7*Noise(ragged+i))
			}
		}
		c.scratch = append(c.scratch, at.Add(Polar(radius, angle-math.Pi/2+math.Pi*float32(i)/float32(points))))
	}
	if line*c.pixels > thinnest {
		c.InkPolygon(fill, line, c.scratch...)
	} else {
		c.Polygon(fill, c.scratch...)
	}
}

// Facet fills a four-cornered shape with hard edges, so that facets which share
// a side show no seam.
func (c *Canvas) Facet(fill Colour, corners [4]Vec) {
	n, v := c.begin(plain), c.tint(fill, boundless, boundless, 0, 0)
	for _, corner := range corners {
		p := c.transform.Apply(corner)
		v.DstX, v.DstY = p.X, p.Y
		c.vertices = append(c.vertices, v)
	}
	c.indices = append(c.indices, n, n+1, n+2, n, n+2, n+3)
}
