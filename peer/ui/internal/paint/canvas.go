// Package paint draws the game's vector art. A Canvas collects a frame as
// triangles, with no graphics device, and a Renderer hands them to the GPU in a
// few batches. Rounded shapes and letters are single quads whose edges and ink
// outlines a shader works out, so they are sharp at any size and cost four
// vertices each.
package paint

import (
	"math"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/shunt/shunt/peer/ui/internal/lang"
)

// material names the shader that a run of triangles needs.
type material uint8

const (
	plain material = iota
	lettering
	pictured
	checked // this and the next two are in the order of the Patterns
	striped
	dotted
	tiled
	backdrop
	materials
)

// batch is a run of triangles of one material. Its indices count from its own
// first vertex.
type batch struct {
	material      material
	vertex, index int
}

// Canvas is one frame's drawing, back to front.
type Canvas struct {
	// OnText, when set, is told each string drawn and its middle in pixels,
	// so that a screen can be read without being displayed.
	OnText func(text string, at Vec)
	// OnLine, likewise, is told where each string starts and ends and how high its capitals are, and
	// OnOverflow each text that was cut short for lack of room.
	OnLine     func(text string, start, end Vec, height float32)
	OnOverflow func(text string)
	// OnSmall is told each text that is drawn under the size given to SetSmallestText, and its size in pixels.
	OnSmall func(text string, size float32)

	transform Transform
	// pixels is how many pixels one unit of the transform spans.
	pixels              float32
	scale, smallestText float32 // see Reset and SetSmallestText
	alpha               float32
	vertices            []ebiten.Vertex
	indices             []uint32
	batches             []batch
	font                *font
	scratch             []Vec
}

// NewCanvas returns an empty canvas.
func NewCanvas() *Canvas {
	c := &Canvas{font: newFont()}
	c.Reset(1)
	return c
}

// Reset starts a frame in which one unit is scale pixels.
func (c *Canvas) Reset(scale float32) {
	c.vertices, c.indices, c.batches = c.vertices[:0], c.indices[:0], c.batches[:0]
	c.alpha, c.scale = 1, scale
	c.font.beginFrame(lang.Current())
	c.Use(Transform{X: V(scale, 0), Y: V(0, scale)})
}

// Scale is the pixels in a drawing unit.
func (c *Canvas) Scale() float32 { return c.scale }

// Transform returns the map from drawing units to pixels.
func (c *Canvas) Transform() Transform { return c.transform }

// Use replaces the transform and returns the old one.
func (c *Canvas) Use(t Transform) Transform {
	old := c.transform
	c.transform = t
	c.pixels = max(float32(math.Sqrt(float64(Abs(t.X.Cross(t.Y))))), 1e-4)
	return old
}

// Opacity fades all that is drawn from now on, and returns the old value.
func (c *Canvas) Opacity(alpha float32) float32 {
	old := c.alpha
	c.alpha = Clamp(alpha, 0, 1)
	return old
}

// begin returns the index that the next vertex will have in a batch of m.
func (c *Canvas) begin(m material) uint32 {
	if sharedShader && m == lettering {
		m = plain
	}
	if n := len(c.batches); n == 0 || c.batches[n-1].material != m {
		c.batches = append(c.batches, batch{m, len(c.vertices), len(c.indices)})
	}
	return uint32(len(c.vertices) - c.batches[len(c.batches)-1].vertex)
}

// tint returns a vertex of a colour that carries four numbers for its shader.
func (c *Canvas) tint(colour Colour, p0, p1, p2, p3 float32) ebiten.Vertex {
	r, g, b, a := colour.channels()
	return ebiten.Vertex{ColorR: r, ColorG: g, ColorB: b, ColorA: a * c.alpha, Custom0: p0, Custom1: p1, Custom2: p2, Custom3: p3}
}

// quad covers the rectangle from low to high, whose corners the shader sees as
// from and to.
func (c *Canvas) quad(m material, v ebiten.Vertex, low, high, from, to Vec) {
	n := c.begin(m)
	c.vertices = append(c.vertices, v, v, v, v)
	q := c.vertices[len(c.vertices)-4:]
	p := c.transform.Apply(low)
	across, down := c.transform.X.Mul(high.X-low.X), c.transform.Y.Mul(high.Y-low.Y)
	q[0].DstX, q[0].DstY, q[0].SrcX, q[0].SrcY = p.X, p.Y, from.X, from.Y
	q[1].DstX, q[1].DstY, q[1].SrcX, q[1].SrcY = p.X+across.X, p.Y+across.Y, to.X, from.Y
	q[2].DstX, q[2].DstY, q[2].SrcX, q[2].SrcY = p.X+down.X, p.Y+down.Y, from.X, to.Y
	q[3].DstX, q[3].DstY, q[3].SrcX, q[3].SrcY = p.X+across.X+down.X, p.Y+across.Y+down.Y, to.X, to.Y
	c.indices = append(c.indices, n, n+1, n+2, n+1, n+3, n+2)
}
