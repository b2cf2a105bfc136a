package scene

import (
	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/arena"
	"github.com/shunt/shunt/peer/ui/internal/paint"
)

// theme is an arena's colours. Floors are pale so that every car stands out.
type theme struct {
	skyTop, skyBottom paint.Colour
	floor, kerb       paint.Colour
}

func themeOf(m *game.Map) theme {
	c := m.Colours()
	return theme{opaque(c.Sky), opaque(c.Horizon), opaque(c.Floor), opaque(c.Trim)}
}

func opaque(c arena.Colour) paint.Colour { return paint.Colour(c<<8 | 0xff) }

// drawSky fills the screen with rays, stars and clouds. They move less than the
// ground does, and so look far below it.
func drawSky(s *Stage, t *theme) {
	s.Use(s.flat)
	s.Backdrop(s.screen, s.view.Origin, t.skyTop, t.skyBottom, s.time*0.03)
	drift := s.view.Origin.Sub(s.screen.Centre()).Mul(0.25)
	for i := range 16 {
		at := paint.V(paint.Noise(3*i)*s.screen.W, paint.Noise(3*i+1)*s.screen.H*0.8).Add(drift.Mul(0.4))
		size := (4 + 6*paint.Noise(3*i+2)) * (0.75 + 0.25*paint.Sin(s.time*2+float32(i)))
		s.Star(at, size, size*0.3, 4, 0, 0, paint.Paper.Fade(0.8), 0)
	}
	const clouds = 9
	for i := range clouds {
		near := float32(i) / clouds
		span := s.screen.W + 400
		x := paint.Frac(float32(i)*0.382+s.time*(4+9*near)/span)*span - 200
		at := paint.V(x, s.screen.H*(0.2+0.86*near)).Add(drift.Mul(0.5 + near))
		haze := t.skyTop.Mix(t.skyBottom, at.Y/s.screen.H)
		drawCloud(s.Canvas, at, 16+26*near, i, haze.Mix(paint.Paper, 0.3+0.6*near), haze.Mix(paint.Paper, 0.14+0.36*near))
	}
}

func drawCloud(c *paint.Canvas, at paint.Vec, size float32, seed int, lit, shade paint.Colour) {
	for layer, colour := range [...]paint.Colour{shade, lit} {
		at := at.Plus(-0.06*size*float32(layer), -0.22*size*float32(layer))
		c.Box(paint.Around(at, size*5, size), size, colour)
		for i, height := range [...]float32{0.75, 1.15, 0.85} {
			radius := size * height * (0.85 + 0.3*paint.Noise(7*seed+i))
			c.Disc(at.Plus(float32(i-1)*size*1.2, size*0.45-radius), radius, colour)
		}
	}
}
