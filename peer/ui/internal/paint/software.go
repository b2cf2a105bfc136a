package paint

import (
	"image"
	"math"

	"github.com/hajimehoshi/ebiten/v2"
)

// Software draws one canvas's frames without a graphics device. Its shading
// follows the shaders in renderer.go, so change both together.
type Software struct {
	// Frame is drawn on. It is opaque.
	Frame *image.RGBA
	// Yield, if set, is called after each small share of the work.
	Yield func()

	atlas  []uint8 // RGBA rows, as many as are in use
	shaded int     // pixels since Yield
}

// fragment is what a shader is given for one pixel.
type fragment struct {
	src    Vec
	colour rgba
	arg    [4]float32
}

type rgba struct{ r, g, b, a float32 }

func (c rgba) mix(d rgba, t float32) rgba {
	return rgba{c.r + (d.r-c.r)*t, c.g + (d.g-c.g)*t, c.b + (d.b-c.b)*t, c.a + (d.a-c.a)*t}
}

// covering returns c over a share of a pixel.
func (c rgba) covering(share float32) rgba { return rgba{c.r, c.g, c.b, c.a * share} }

// Render draws the canvas's frame.
func (s *Software) Render(c *Canvas) {
	for _, g := range c.font.atlas.fresh {
		s.atlas = append(s.atlas, make([]uint8, max(4*atlasSize*g.Rect.Max.Y-len(s.atlas), 0))...)
		for y := range g.Rect.Dy() {
			copy(s.atlas[4*((g.Rect.Min.Y+y)*atlasSize+g.Rect.Min.X):], g.Pix[y*g.Stride:(y+1)*g.Stride])
		}
	}
	c.font.atlas.fresh = nil
	for i, b := range c.batches {
		indices, v := c.indices[b.index:], c.vertices[b.vertex:]
		if i+1 < len(c.batches) {
			indices = c.indices[b.index:c.batches[i+1].index]
		}
		for ; len(indices) >= 3; indices = indices[3:] {
			s.triangle(b.material, &v[indices[0]], &v[indices[1]], &v[indices[2]])
		}
	}
}

// triangle shades the pixels whose middles are inside. Triangles that share an edge share no pixel.
func (s *Software) triangle(m material, a, b, c *ebiten.Vertex) {
	if m == plain && a.Custom2 == letterMark {
		m = lettering
	}
	if b.DstY < a.DstY {
		a, b = b, a
	}
	if c.DstY < b.DstY {
		b, c = c, b
	}
	if b.DstY < a.DstY {
		a, b = b, a
	}
	top, middle, bottom := V(a.DstX, a.DstY), V(b.DstX, b.DstY), V(c.DstX, c.DstY)
	ab, ac := middle.Sub(top), bottom.Sub(top)
	area := ab.Cross(ac)
	if !(Abs(area) > 1e-6) {
		return
	}
	size := s.Frame.Rect.Size()
	first := func(from float32, most int) int { return int(math.Ceil(float64(Clamp(from-0.5, 0, float32(most))))) }
	for y, end := first(top.Y, size.Y), first(bottom.Y, size.Y); y < end; y++ {
		height := float32(y) + 0.5
		cross := func(p, q Vec) float32 { return p.X + (q.X-p.X)*(height-p.Y)/(q.Y-p.Y) }
		long, short := cross(top, bottom), cross(middle, bottom)
		if height < middle.Y {
			short = cross(top, middle)
		}
		left, right := first(min(long, short), size.X), first(max(long, short), size.X)
		if left >= right {
			continue
		}
		p := V(float32(left)+0.5, height).Sub(top)
		f := weigh(a, b, c, 1, p.Cross(ac)/area, ab.Cross(p)/area)
		step := weigh(a, b, c, 0, ac.Y/area, -ab.Y/area)
		s.span(m, s.Frame.Pix[y*s.Frame.Stride+4*left:y*s.Frame.Stride+4*right], &f, &step)
		const pixelsPerYield = 4000
		if s.shaded += right - left + 8; s.shaded > pixelsPerYield && s.Yield != nil {
			s.shaded = 0
			s.Yield()
		}
	}
}

// weigh returns base times a's values, plus shares of the way from a to b and to c.
func weigh(a, b, c *ebiten.Vertex, base, toB, toC float32) fragment {
	w := func(a, b, c float32) float32 { return base*a + toB*(b-a) + toC*(c-a) }
	return fragment{
		V(w(a.SrcX, b.SrcX, c.SrcX), w(a.SrcY, b.SrcY, c.SrcY)),
		rgba{w(a.ColorR, b.ColorR, c.ColorR), w(a.ColorG, b.ColorG, c.ColorG), w(a.ColorB, b.ColorB, c.ColorB), w(a.ColorA, b.ColorA, c.ColorA)},
		[4]float32{w(a.Custom0, b.Custom0, c.Custom0), w(a.Custom1, b.Custom1, c.Custom1), w(a.Custom2, b.Custom2, c.Custom2), w(a.Custom3, b.Custom3, c.Custom3)},
	}
}

// span shades a run of pixels. Along a row only the source and the opacity ever change.
func (s *Software) span(m material, pixels []uint8, f, step *fragment) {
	even, pace := m == plain && step.colour.a == 0, max(step.src.Len(), 1e-6)
	for len(pixels) > 0 {
		alike := 1
		if even { // A plain shape has one colour, or none, for as far as its outline is away.
			alike += int(unit(f.clearance()/pace/1024) * 1024)
		}
		run := pixels[:min(4*alike, len(pixels))]
		blend(run, s.shade(m, f))
		pixels = pixels[len(run):]
		f.src, f.colour.a = f.src.Add(step.src.Mul(float32(alike))), f.colour.a+step.colour.a
	}
}

// blend lays a colour over a run of pixels.
func blend(pixels []uint8, c rgba) {
	if !(c.a > 0.002) {
		return
	}
	const one = 1 << 16
	over, keep := 255*one*c.a, int32(one*(1-c.a))
	r, g, b := int32(c.r*over+one/2), int32(c.g*over+one/2), int32(c.b*over+one/2)
	for ; len(pixels) >= 4; pixels = pixels[4:] {
		p := (*[4]uint8)(pixels)
		p[0], p[1], p[2], p[3] = uint8((r+int32(p[0])*keep)/one), uint8((g+int32(p[1])*keep)/one), uint8((b+int32(p[2])*keep)/one), 0xff
	}
}

// clearance is the distance to the nearest place where a plain shape's edge or outline shows.
func (f *fragment) clearance() float32 {
	d := f.edge()
	if d > 0 {
		return d - 0.5
	}
	return -d - 0.5 - float32(math.Abs(float64(f.arg[3])))
}

// unit limits v to [0, 1]. It is much quicker than min and max, which allow for NaN.
func unit(v float32) float32 {
	if v > 1 {
		return 1
	} else if v > 0 {
		return v
	}
	return 0
}

// edge is the distance outside the fragment's rounded box.
func (f *fragment) edge() float32 {
	q := V(float32(math.Abs(float64(f.src.X)))-f.arg[0]+f.arg[2], float32(math.Abs(float64(f.src.Y)))-f.arg[1]+f.arg[2])
	if q.X > 0 && q.Y > 0 {
		return q.Len() - f.arg[2]
	} else if q.X > q.Y {
		return q.X - f.arg[2]
	}
	return q.Y - f.arg[2]
}

// shade returns a pixel's colour, not multiplied by its opacity.
func (s *Software) shade(m material, f *fragment) rgba {
	c := f.colour
	c.a = unit(c.a)
	switch m {
	case plain:
		d, line := f.edge(), f.arg[3]
		switch cover := unit(0.5 - d); {
		case line >= 0.001:
			r, g, b, _ := Ink.channels()
			return rgba{r, g, b, c.a}.mix(c, unit(0.5-d-line)).covering(cover)
		case line <= -0.001:
			return c.covering(cover - unit(0.5-d+line))
		default:
			return c.covering(cover)
		}
	case lettering:
		field := s.texel(f.src).a
		return c.covering(unit((field-0.75)*f.arg[0]+f.arg[1]+0.5) * unit(field*50))
	case pictured:
		at, d := f.src, f.arg[0]
		t := s.texel(at.Plus(-d, -d)).mix(s.texel(at.Plus(d, d)), 0.5).mix(s.texel(at.Plus(d, -d)).mix(s.texel(at.Plus(-d, d)), 0.5), 0.5)
		return rgba{unit(t.r / t.a), unit(t.g / t.a), unit(t.b / t.a), t.a * c.a}
	case backdrop:
		return f.backdrop()
	case tiled:
		deeper := func(v float32) float32 { return v * (0.52 + 0.45*v) }
		return c.mix(rgba{deeper(c.r), deeper(c.g), deeper(c.b), c.a}, f.mark(checked)*0.85).covering(unit(0.5 - f.edge()))
	default:
		return c.covering(f.mark(m) * unit(0.5-f.edge()))
	}
}

// mark is how much of a pixel a pattern covers.
func (f *fragment) mark(pattern material) float32 {
	cell := f.arg[3]
	p := f.src.Mul(0.5 / cell)
	switch pattern {
	case striped:
		return unit((Abs(Frac(p.X+p.Y)-0.5)-0.25)*1.4*cell + 0.5)
	case dotted:
		return unit((0.26-toDot(p))*1.4*cell + 0.5)
	default:
		soft := func(v float32) float32 { return 2*unit((Abs(Frac(v+0.25)-0.5)-0.25)*2*cell+0.5) - 1 }
		return 0.5 + 0.5*soft(p.X)*soft(p.Y)
	}
}

// toDot is the distance to the nearest dot of a diagonal grid.
func toDot(p Vec) float32 { return V(Frac(p.X+p.Y)-0.5, Frac(p.X-p.Y)-0.5).Len() }

func (f *fragment) backdrop() rgba {
	r := f.src.Len() + 0.001
	z := V(f.src.X*f.arg[0]-f.src.Y*f.arg[1], f.src.X*f.arg[1]+f.src.Y*f.arg[0]).Mul(1 / r)
	for range 3 {
		z = V(z.X*z.X-z.Y*z.Y, 2*z.X*z.Y)
	}
	c := f.colour.mix(rgba{1, 0.95, 0.8, 1}, 0.11*unit(z.X*z.Y*r*f.arg[3]/8+0.5))
	spot := 0.7 * unit((r*0.011+f.arg[2]*0.2-0.25-toDot(f.src.Mul(0.7)))*f.arg[3])
	return rgba{c.r * (1 - 0.16*spot), c.g * (1 - 0.24*spot), c.b * (1 - 0.08*spot), 1}
}

// texel samples the atlas between its four nearest texels.
func (s *Software) texel(at Vec) rgba {
	read := func(i int) rgba {
		if i < 0 || 4*i >= len(s.atlas) {
			return rgba{}
		}
		p := s.atlas[4*i : 4*i+4]
		const scale = 1.0 / 255
		return rgba{float32(p[0]) * scale, float32(p[1]) * scale, float32(p[2]) * scale, float32(p[3]) * scale}
	}
	at = at.Plus(-0.5, -0.5)
	i, x := int(at.Y)*atlasSize+int(at.X), Frac(at.X)
	return read(i).mix(read(i+1), x).mix(read(i+atlasSize).mix(read(i+atlasSize+1), x), Frac(at.Y))
}
