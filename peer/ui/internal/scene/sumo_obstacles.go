package scene

import (
	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/peer/ui/internal/paint"
)

// drawHole shows the far wall of a pit, then darkness.
func (m *sumo) drawHole(s *Stage, shape *game.Shape) {
	r, round := s.onShape(shape, 0)
	s.InkBox(r.Inset(-0.5, -0.5), round+0.5, paint.Yellow, 0.1)
	s.FillPattern(r.Inset(-0.45, -0.45), round+0.45, paint.Stripes, 0.6, paint.Ink)
	s.InkBox(r.Inset(-0.08, -0.08), round+0.08, m.theme.kerb.Mix(paint.Night, 0.45), 0.16)
	for i, colour := range [...]paint.Colour{paint.Night, paint.Ink} {
		inset := min(r.W, r.H) * 0.09 * float32(i+1)
		s.onShape(shape, -inset*squash/rise)
		s.Box(r.Inset(inset, inset), round-inset, colour)
	}
}

func drawWall(s *Stage, shape *game.Shape) {
	const height, layers = 0.9, 4
	r, round := s.onShape(shape, -0.35)
	s.Box(r.Inset(-0.15, -0.15), round+0.15, paint.Ink.Fade(0.22))
	for i := range layers {
		s.onShape(shape, height*float32(i)/layers)
		s.Box(r.Inset(-0.12, -0.12), round+0.12, paint.Ink)
	}
	for i := range layers {
		s.onShape(shape, height*float32(i)/layers)
		s.Box(r, round, paint.Orange.Mix(paint.Night, 0.3))
	}
	s.onShape(shape, height)
	s.InkBox(r.Inset(-0.12, -0.12), round+0.12, paint.Yellow, 0.12)
	s.FillPattern(r, round, paint.Stripes, 0.9, paint.Ink)
	if shape.Half.X > 0 && shape.Angle != 0 {
		s.InkDisc(paint.Vec{}, round*1.35, paint.Red, 0.12)
		s.InkDisc(paint.Vec{}, round*0.6, paint.White, 0.1)
	}
}

func (m *sumo) drawBumper(s *Stage, p *game.Piece) {
	at, radius, colour := vec(p.Center), num(p.Round), paint.Pink
	if since := s.time - m.bounced.time; since < 0.25 && m.bounced.at.Sub(at).Len() < radius+2 {
		radius, colour = radius*(1.25-since), paint.Yellow
	}
	s.level(0)
	s.Disc(at.Plus(0.25, 0.3), radius+0.1, paint.Ink.Fade(0.22))
	for i, fill := range [...]paint.Colour{paint.Grape, paint.White, colour} {
		s.level(0.42 * float32(i))
		s.InkDisc(at, radius+0.08, fill, 0.13)
	}
	s.InkDisc(at, radius*0.68, paint.White, 0.08)
	s.Star(at, radius*0.52, radius*0.24, 5, s.time, 0, colour, 0.06)
}
