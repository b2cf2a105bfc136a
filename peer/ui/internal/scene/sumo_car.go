package scene

import "github.com/shunt/shunt/peer/ui/internal/paint"

// A car's size in metres, at a collision radius of one.
const (
	carLength = 2.5
	carWidth  = 1.5
	carInk    = 0.11
)

const glass paint.Colour = 0x8fe6ffff

// carPose is all that is needed to draw a car. It is built like a cake, of flat
// layers each a little higher up the screen, and so looks solid from any side.
type carPose struct {
	look Look
	// base maps the car's own metres, nose toward +X, to pixels.
	base paint.Transform
	// metre is the pixels in a metre of height.
	metre float32
	// lean is how far the body sways over its wheels, and hop how high it all jumps.
	lean  paint.Vec
	hop   float32
	steer float32 // radians
	// flame is the length of the boost's fire.
	flame   float32
	braking bool
}

func (p *carPose) layer(c *paint.Canvas, height float32) {
	c.Use(lifted(p.base, height+p.hop, p.metre).At(p.lean.Mul(height)))
}

// block draws an inked solid between two heights, leaving the canvas on its top.
func (p *carPose) block(c *paint.Canvas, r paint.Rect, round, low, high float32, side paint.Colour) {
	heights := [...]float32{low, (low + high) / 2, high}
	for _, h := range heights {
		p.layer(c, h)
		c.Box(r.Inset(-carInk, -carInk), round+carInk, paint.Ink)
	}
	for _, h := range heights {
		p.layer(c, h)
		c.Box(r, round, side)
	}
}

func (p *carPose) drawShadow(c *paint.Canvas) {
	t := p.base
	t.Origin = t.Origin.Plus(0.2*p.metre, 0.2*p.metre)
	c.Use(t)
	c.Box(paint.Around(paint.Vec{}, carLength+0.3, carWidth+0.5), 0.7, paint.Ink.Fade(0.25))
}

func (p *carPose) draw(c *paint.Canvas) {
	body := paint.Around(paint.Vec{}, carLength-2*carInk, carWidth-2*carInk)
	p.drawFlame(c)
	p.drawWheels(c, false)
	p.block(c, body, 0.42, 0.22, 0.6, p.look.Body.Mix(paint.Ink, 0.36))
	c.Box(body, 0.42, p.look.Body)
	p.drawLivery(c, body)
	tail := paint.Red.Mix(paint.Ink, 0.3)
	if p.braking {
		tail = paint.Orange
	}
	p.layer(c, 0.52)
	for _, y := range [...]float32{-0.4, 0.4} {
		c.InkBox(paint.Around(paint.V(1.05, y), 0.34, 0.42), 0.17, 0xfffbc2ff, 0.06)
		c.InkBox(paint.Around(paint.V(-1.12, y), 0.22, 0.4), 0.08, tail, 0.05)
	}
	p.drawWheels(c, true)

	// Whichever of the wing and the cabin is nearer hides the other.
	wingNearer := p.base.X.Y < 0
	if !wingNearer {
		p.drawWing(c)
	}
	p.block(c, paint.R(-0.68, -0.47, 1.28, 0.94), 0.28, 0.66, 0.9, glass)
	p.layer(c, 1.06)
	c.InkBox(paint.R(-0.7, -0.54, 1.04, 1.08), 0.32, p.look.Own, carInk*0.8)
	roof := c.Transform().Apply(paint.V(-0.17, 0))
	if wingNearer {
		p.drawWing(c)
	}
	// The number stays upright, to be read at a glance.
	c.Use(paint.Transform{X: paint.V(p.metre, 0), Y: paint.V(0, p.metre), Origin: roof})
	c.Text(p.look.number, paint.Vec{}, paint.Label(0.72, p.look.Own.Legible()).Centred().Within(0.74))
}

// drawWheels draws the wheels that the body hides in part, or those in front of it.
func (p *carPose) drawWheels(c *paint.Canvas, near bool) {
	for _, side := range [...]float32{-1, 1} {
		if (side*p.base.Y.Y > 0.45*p.metre) != near {
			continue
		}
		for _, axle := range [...]struct{ x, turn float32 }{{-0.68, 0}, {0.68, p.steer}} {
			t := p.base.At(paint.V(axle.x, side*0.76)).Turned(axle.turn)
			for _, h := range [...]float32{0.1, 0.36} {
				c.Use(lifted(t, h+p.hop, p.metre))
				c.Box(paint.Around(paint.Vec{}, 0.74, 0.42), 0.18, paint.Ink)
			}
			c.Box(paint.Around(paint.Vec{}, 0.46, 0.16), 0.08, 0x574a7aff)
			if near {
				c.Use(lifted(t, 0.12+p.hop, p.metre))
				c.Box(paint.Around(paint.V(0, side*0.06), 0.3, 0.18), 0.09, paint.Paper)
			}
		}
	}
}

func (p *carPose) drawLivery(c *paint.Canvas, body paint.Rect) {
	mark := paint.White.Fade(0.9)
	if p.look.Body.Legible() == paint.Ink {
		mark = p.look.Body.Mix(paint.Ink, 0.62)
	}
	switch p.look.livery {
	case twinStripes:
		c.Box(paint.R(body.X, -0.24, body.W, 0.17), 0, mark)
		c.Box(paint.R(body.X, 0.07, body.W, 0.17), 0, mark)
	case broadStripe:
		c.Box(paint.R(body.X, -0.22, body.W, 0.44), 0, mark)
	case chequers:
		c.FillPattern(body, 0.42, paint.Checks, 0.42, mark)
	case tiger:
		c.FillPattern(body, 0.42, paint.Stripes, 0.36, mark)
	case spots:
		c.FillPattern(body, 0.42, paint.Dots, 0.27, mark)
	case unmarked:
	}
}

func (p *carPose) drawWing(c *paint.Canvas) {
	p.layer(c, 0.92)
	c.InkBox(paint.Around(paint.V(-1.12, 0), 0.44, 1.6), 0.12, p.look.Body.Mix(paint.White, 0.2), carInk*0.8)
}

func (p *carPose) drawFlame(c *paint.Canvas) {
	if p.flame <= 0 {
		return
	}
	p.layer(c, 0.4)
	for i, colour := range [...]paint.Colour{paint.Orange, paint.Yellow, paint.White} {
		k := 1 - 0.3*float32(i)
		length, half := p.flame*k, 0.55*k
		tongue := [...]paint.Vec{
			{X: -1, Y: -half / 2}, {X: -1, Y: half / 2}, {X: -1.2 - length*0.3, Y: half},
			{X: -1.2 - length}, {X: -1.2 - length*0.3, Y: -half},
		}
		if i == 0 {
			c.InkPolygon(colour, 0.08, tongue[:]...)
		} else {
			c.Polygon(colour, tongue[:]...)
		}
	}
}
