package scene

import (
	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/fixed"
	"github.com/shunt/shunt/peer/ui/internal/paint"
)

const wallHeight = 0.9 // metres

// drawHoles shows the far wall of each pit, then darkness.
func (m *sumo) drawHoles(s *Stage, run []game.Piece) {
	s.fillAll(run, 0, 0.5, paint.Ink)
	s.fillAll(run, 0, 0.4, paint.Yellow)
	for i := range run {
		m.arena.stripeRim(s, &run[i], 0.45)
	}
	s.fillAll(run, 0, 0.08, paint.Ink)
	s.fillAll(run, 0, -0.08, m.theme.kerb.Mix(paint.Night, 0.45))
	for layer, colour := range [...]paint.Colour{paint.Night, paint.Ink} {
		for i := range run {
			inset := min(s.shapes.depth(&run[i].Shape)*0.18, 0.8) * float32(layer+1)
			s.shapes.fill(s.plane(-inset*squash/rise), &run[i].Shape, -inset, colour)
		}
	}
}

// isPost reports whether a piece is a bumper small enough to be sorted by depth among the cars.
func isPost(p *game.Piece) bool { return p.Kind == game.Bumper && p.Reach() < 6*fixed.One }

// drawWalls draws all that stands on the floor but posts.
func (m *sumo) drawWalls(s *Stage, w *game.World) {
	for run := range runsOf(m.arena.solids) {
		if run[0].Kind == game.Wall {
			m.drawWallRun(s, run)
		}
		for i := range run {
			if p := &run[i]; p.Kind == game.Bumper && !isPost(p) {
				m.drawBumper(s, p)
			}
		}
	}
	if w.Rules.Ruleset == game.Football {
		for _, g := range w.Layout.Goals() {
			drawGoalposts(s, g)
		}
	}
}

// drawWallRun draws walls with hazard stripes, or as brick if they crumble.
func (m *sumo) drawWallRun(s *Stage, run []game.Piece) {
	const brick paint.Colour = 0xf08a5dff
	s.fillAll(run, -0.35, 0.15, paint.Ink.Fade(0.22))
	for layer, colour := range [...]paint.Colour{paint.Ink, paint.Orange.Mix(paint.Night, 0.3)} {
		for i := range run {
			s.shapes.prism(s.ground, s.planeOf(&run[i], wallHeight), &run[i].Shape, 0.12*float32(1-layer), colour)
		}
	}
	if s.fillAll(run, wallHeight, 0.12, paint.Ink); run[0].Crumbles {
		s.fillAll(run, wallHeight, -0.04, brick)
		m.arena.printAll(s, run, wallHeight, -0.04, paint.Checks, 0.6, paint.White.Fade(0.25))
	} else {
		s.fillAll(run, wallHeight, 0, paint.Yellow)
		for i := range run {
			m.arena.stripeWall(s, &run[i])
		}
	}
	for i := range run {
		p := &run[i]
		if drawCracks(s, p, wallHeight); p.Spin() != 0 && p.Near(p.Center, 0) {
			hub := min(s.shapes.depth(&p.Shape), 1)
			s.Use(s.planeOf(p, wallHeight))
			s.InkDisc(vec(p.Center), hub*1.35, paint.Red, 0.12)
			s.InkDisc(vec(p.Center), hub*0.6, paint.White, 0.1)
		}
	}
}

// drawBumper swells and lights up a bumper that has just been hit.
func (m *sumo) drawBumper(s *Stage, p *game.Piece) {
	if since := s.time - m.bounced.time; m.bounced.time > 0 && since < 0.25 && p.Near(fixedVec(m.bounced.at), 2*fixed.One) {
		drawBumper(s, p, (0.25-since)*min(s.shapes.depth(&p.Shape), 2), paint.Yellow)
	} else {
		drawBumper(s, p, 0, paint.Pink)
	}
}
