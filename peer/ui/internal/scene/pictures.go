package scene

import (
	"math"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/settings"
	"github.com/shunt/shunt/peer/ui/internal/paint"
)

// Pictures are drawn in a circle of radius pictureRadius, and scaled from there.
const pictureRadius = 12

func beginPicture(c *paint.Canvas, at paint.Vec, radius float32) (old paint.Transform) {
	return c.Use(c.Transform().At(at).Scaled(radius/pictureRadius, radius/pictureRadius))
}

// DrawAction draws the picture for a touch control.
func DrawAction(c *paint.Canvas, mode game.Mode, action settings.Action, at paint.Vec, radius float32) {
	defer c.Use(beginPicture(c, at, radius))
	v, ink := paint.V, paint.Ink
	switch {
	case action == settings.Throttle: // four ways to go
		for i := range 4 {
			way := paint.Polar(1, float32(i)*math.Pi/2)
			c.Polygon(ink, way.Mul(11), way.Mul(5).Add(way.Perp().Mul(4)), way.Mul(5).Sub(way.Perp().Mul(4)))
		}
	case action == settings.Brake: // back, or sails down
		c.Box(paint.R(-4, -10, 8, 11), 0, ink)
		c.Polygon(ink, v(-10, 0), v(10, 0), v(0, 10))
	case mode == game.Ships: // a shot to one side
		side := float32(1)
		if action == settings.Drift {
			side = -1
		}
		c.Polygon(ink, v(11*side, 0), v(2*side, -8), v(2*side, 8))
		c.Disc(v(-6*side, 0), 5, ink)
	case action == settings.Drift: // a bend
		c.Arc(v(3, 6), 10, math.Pi, math.Pi/2, 4.5, ink)
		c.Polygon(ink, v(3, -10), v(11, -4), v(3, 2))
	default: // lightning
		c.Polygon(ink, v(3, -11), v(0.6, 2), v(-7, 2))
		c.Polygon(ink, v(-3, 11), v(-0.6, -2), v(7, -2))
	}
}

// DrawEmote draws the picture for what Emote says.
func DrawEmote(c *paint.Canvas, emote uint8, at paint.Vec, radius float32) {
	c.Describe(Emote(emote), at)
	defer c.Use(beginPicture(c, at, radius))
	v, ink := paint.V, paint.Ink
	const line = 1.5
	face := func(fill paint.Colour) { c.InkDisc(v(0, 0), 11, fill, line) }
	// eyes draws the right eye and its mirror image.
	eyes := func(draw func(side float32)) { draw(1); draw(-1) }
	dots := func(side float32) { c.Disc(v(4*side, -2), 1.6, ink) }
	smile := func() { c.Arc(v(0, 0.5), 6, 0.5, math.Pi-1, line, ink) }
	frown := func() { c.Arc(v(0, 9), 5, math.Pi+0.7, math.Pi-1.4, line, ink) }
	switch emote % room.Emotes {
	case 0: // a cup
		eyes(func(side float32) { c.Ring(v(7*side, -5), 4.5, ink, line) })
		c.InkBox(paint.R(-2, 0, 4, 9), 0, paint.Yellow, line)
		c.InkPolygon(paint.Yellow, line, v(-6.5, -9), v(6.5, -9), v(5.5, -1), v(2, 2.5), v(-2, 2.5), v(-5.5, -1))
		c.InkBox(paint.R(-6.5, 7, 13, 4.5), 1, paint.Orange, line)
	case 1: // laughing
		face(paint.Yellow)
		eyes(func(side float32) { c.Arc(v(4.2*side, -2.5), 2.2, math.Pi, math.Pi, line, ink) })
		c.Polygon(ink, v(-6.5, 1), v(6.5, 1), v(5, 5.5), v(2, 7.8), v(-2, 7.8), v(-5, 5.5))
		c.Disc(v(0, 5.6), 1.9, paint.Pink)
	case 2: // startled
		face(paint.Yellow)
		eyes(func(side float32) { c.InkDisc(v(4*side, -3), 3.2, paint.White, 0.8); c.Disc(v(4*side, -3), 1.2, ink) })
		c.Disc(v(0, 5), 2.6, ink)
	case 3: // starry-eyed
		face(paint.Yellow)
		eyes(func(side float32) { c.Star(v(4.4*side, -3), 4.4, 2, 5, 0, 0, paint.Red, 0) })
		smile()
	case 4: // angry
		face(paint.Red)
		eyes(func(side float32) { dots(side); c.Line(v(1.5*side, -3.5), v(7*side, -6.5), line, ink) })
		frown()
	case 5: // in tears
		face(paint.Yellow)
		eyes(func(side float32) { dots(side); c.Line(v(2*side, -7), v(6.5*side, -5), 1.1, ink) })
		frown()
		c.InkDisc(v(6.5, 2.5), 2.3, paint.Sky, 0.7)
	case 6: // a lifebuoy
		face(paint.White)
		for i := range 4 {
			c.Line(paint.Polar(5, (float32(i)+0.5)*math.Pi/2), paint.Polar(7.6, (float32(i)+0.5)*math.Pi/2), 4.6, paint.Red)
		}
		c.InkDisc(v(0, 0), 5, paint.Sky, line)
	default: // in sunglasses
		face(paint.Yellow)
		c.Line(v(-10, -4.5), v(10, -4.5), line, ink)
		eyes(func(side float32) { c.Box(paint.Around(v(4.5*side, -2.5), 7.4, 5.4), 2.2, ink) })
		c.Arc(v(0.5, 0.5), 6, 0.5, 1.4, line, ink)
	}
}
