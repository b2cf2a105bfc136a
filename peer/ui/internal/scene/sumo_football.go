package scene

import (
	"math"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/peer/ui/internal/paint"
)

// drawPitch paints the lines and the nets.
func drawPitch(s *Stage, l *game.Layout) {
	const chalk = 0.28
	s.level(0)
	r, round := boxOf(&l.Pitch, 0)
	s.Frame(r, round, paint.White, chalk)
	s.Ring(paint.Vec{}, 4, paint.White, chalk)
	s.Box(paint.Around(paint.Vec{}, chalk, r.H), 0, paint.White)
	for _, g := range l.Goals() {
		s.Use(s.ground.At(vec(g.Center)).Turned(radians(g.Angle)))
		net := paint.Around(paint.V(1.1, 0), 3, 2*num(g.HalfWidth))
		s.InkBox(net, 0.5, TeamColour(g.Team), 0.16)
		s.FillPattern(net.Inset(0.2, 0.2), 0.4, paint.Checks, 0.7, paint.White.Fade(0.4))
	}
}

func drawGoalposts(s *Stage, g game.GoalLine) {
	s.Use(s.flat)
	goal := s.view.At(vec(g.Center)).Turned(radians(g.Angle))
	a, b := goal.Apply(paint.V(-0.3, -num(g.HalfWidth))), goal.Apply(paint.V(-0.3, num(g.HalfWidth)))
	up := paint.V(0, -2.4*rise*s.camera.zoom).Add(goal.X.Mul(0.9))
	for i, stroke := range [...]paint.Colour{paint.Ink, paint.White} {
		width := (0.56 - 0.26*float32(i)) * s.camera.zoom
		s.Line(a, a.Add(up), width, stroke)
		s.Line(b, b.Add(up), width, stroke)
		s.Line(a.Add(up), b.Add(up), width, stroke)
	}
}

// ballMotion rolls the ball's patches, which the rules know nothing of.
type ballMotion struct {
	// patches are unit vectors: across the screen, down it, and toward the camera.
	patches [][3]float32
}

func (m *ballMotion) draw(s *Stage, ball *game.Ball, dt float32) {
	if m.patches == nil {
		// The corners of an icosahedron, as on a real ball.
		const a, b = 0.5257, 0.8507
		for _, p := range [...]paint.Vec{{X: a, Y: b}, {X: -a, Y: b}, {X: a, Y: -b}, {X: -a, Y: -b}} {
			m.patches = append(m.patches, [3]float32{0, p.X, p.Y}, [3]float32{p.X, p.Y, 0}, [3]float32{p.Y, 0, p.X})
		}
	}
	at, radius := vec(ball.Pos), num(game.BallRadius)
	s.level(0)
	s.Disc(at.Plus(0.25, 0.25), radius, paint.Ink.Fade(0.25))
	s.upright(at, radius*0.7)
	s.InkDisc(paint.Vec{}, radius+0.1, 0xd9d2f2ff, 0.14)
	s.Disc(paint.V(-0.12, -0.16), radius*0.84, paint.White)

	moved := s.camera.turned(velocity(&ball.Body).Mul(dt))
	way, roll, face := moved.Unit(), paint.Polar(1, moved.Len()/radius), s.Transform()
	for i := range m.patches {
		p := &m.patches[i]
		flat := paint.V(p[0], p[1])
		along := flat.Dot(way)
		flat = flat.Add(way.Mul(along*roll.X + p[2]*roll.Y - along))
		*p = [3]float32{flat.X, flat.Y, p[2]*roll.X - along*roll.Y}
		if p[2] > 0.08 {
			s.Use(face.At(flat.Mul(radius*0.93)).Turned(flat.Angle()).Scaled(p[2], 1))
			s.Star(paint.Vec{}, radius*0.33, radius*0.33*float32(math.Cos(math.Pi/5)), 5, float32(i)-flat.Angle(), 0, paint.Night, 0)
		}
	}
}
