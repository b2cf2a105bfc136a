package paint

import (
	"math"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"
)

// Outline is a shape of any form, cut into triangles. Set Points, clockwise on
// the screen, and then call Triangulate or Strip. It can be used again and again.
type Outline struct {
	Points    []Vec
	triangles []uint32
	left      []uint32
}

// Strip cuts a convex shape into triangles, or a band whose first and last points
// face each other, as do the second and the last but one, and so on.
func (o *Outline) Strip() {
	o.triangles = o.triangles[:0]
	for a, b := uint32(0), uint32(max(len(o.Points), 1)-1); a+1 < b; a, b = a+1, b-1 {
		if o.triangles = append(o.triangles, a, a+1, b); a+2 < b {
			o.triangles = append(o.triangles, a+1, b-1, b)
		}
	}
}

// Triangulate cuts any polygon into triangles, by ear clipping. If its sides cross, the result is only roughly right.
func (o *Outline) Triangulate() {
	o.triangles, o.left = o.triangles[:0], o.left[:0]
	for i := range o.Points {
		o.left = append(o.left, uint32(i))
	}
	for i, tried := 0, 0; len(o.left) >= 3; {
		n := len(o.left)
		i %= n
		a, b, c := o.left[(i+n-1)%n], o.left[i], o.left[(i+1)%n]
		switch {
		case o.isEar(a, b, c):
			o.triangles = append(o.triangles, a, b, c)
		case tried < n || tried < 2*n && o.turn(a, b, c) > 0:
			// With no ear left, the first corner that turns the wrong way is dropped.
			i, tried = i+1, tried+1
			continue
		}
		o.left, tried = slices.Delete(o.left, i, i+1), 0
	}
}

// turn is positive if the way from a through b to c turns clockwise.
func (o *Outline) turn(a, b, c uint32) float32 {
	return o.Points[b].Sub(o.Points[a]).Cross(o.Points[c].Sub(o.Points[b]))
}

func (o *Outline) isEar(a, b, c uint32) bool {
	return o.turn(a, b, c) > 0 && !slices.ContainsFunc(o.left, func(p uint32) bool {
		return p != a && p != b && p != c && o.turn(c, a, p) >= 0 && o.turn(a, b, p) >= 0 && o.turn(b, c, p) >= 0
	})
}

// Fill paints an outline in one colour.
func (c *Canvas) Fill(o *Outline, fill Colour) { c.outline(plain, o, Transform{}, 0, fill) }

// FillOutlinePattern is FillPattern for an outline. anchor maps its points to
// those of the pattern, so that the patterns of shapes that touch can line up.
func (c *Canvas) FillOutlinePattern(o *Outline, anchor Transform, p Pattern, cell float32, colour Colour) {
	c.outline(checked+material(p), o, anchor, cell, colour)
}

// FillOutlineMapped is FillOutlinePattern with the place in the pattern given for each point, so that it can bend.
func (c *Canvas) FillOutlineMapped(o *Outline, spots []Vec, p Pattern, cell float32, colour Colour) {
	first := len(c.vertices)
	c.outline(checked+material(p), o, Transform{}, cell, colour)
	for i := range len(c.vertices) - first {
		v := &c.vertices[first+i]
		v.SrcX, v.SrcY = spots[i/2].X*c.pixels, spots[i/2].Y*c.pixels
	}
}

// OutlineTiles is Tiles for an outline, with the anchor of FillOutlinePattern.
func (c *Canvas) OutlineTiles(o *Outline, anchor Transform, cell float32, colour Colour) {
	c.outline(tiled, o, anchor, cell, colour)
}

func (c *Canvas) outline(m material, o *Outline, anchor Transform, cell float32, colour Colour) {
	if len(o.Points) < 3 {
		return
	}
	first := len(c.vertices)
	n := c.fringe(m, c.tint(colour, boundless, boundless, 0, cell*c.pixels), 0, o.Points)
	for _, i := range o.triangles {
		c.indices = append(c.indices, n+2*i)
	}
	for i := 0; m != plain && i < 2*len(o.Points); i++ {
		at, v := anchor.Apply(o.Points[i/2]).Mul(c.pixels), &c.vertices[first+i]
		v.SrcX, v.SrcY = at.X, at.Y
	}
}

// fringe draws a band of one pixel that fades to nothing, round corners that are
// grown by some pixels. Corner i has the vertex first+2i, on the inside of the band.
func (c *Canvas) fringe(m material, v ebiten.Vertex, grow float32, corners []Vec) (first uint32) {
	count := len(corners)
	var area float32
	for i, corner := range corners {
		area += corner.Cross(corners[(i+1)%count])
	}
	outward := float32(math.Copysign(1, float64(-area*c.transform.X.Cross(c.transform.Y))))
	alpha := v.ColorA
	put := func(p Vec, a float32) {
		v.DstX, v.DstY, v.ColorA = p.X, p.Y, a
		c.vertices = append(c.vertices, v)
	}
	first = c.begin(m)
	p := c.transform.Apply(corners[0])
	before := p.Sub(c.transform.Apply(corners[count-1])).Unit().Perp()
	for i := range count {
		next := c.transform.Apply(corners[(i+1)%count])
		after := next.Sub(p).Unit().Perp()
		mitre := before.Add(after).Mul(outward / max(1+before.Dot(after), 0.2))
		put(p.Add(mitre.Mul(grow-0.5)), alpha)
		put(p.Add(mitre.Mul(grow+0.5)), 0)
		a, b := first+uint32(2*i), first+uint32(2*((i+1)%count))
		c.indices = append(c.indices, a, a+1, b, b, a+1, b+1)
		p, before = next, after
	}
	return first
}
