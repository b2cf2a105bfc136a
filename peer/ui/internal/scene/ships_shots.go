package scene

import (
	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/sound"
)

// shots flies each ball from how it was fired. No event says where one came
// down, so it compares the volleys with those of the last frame.
type shots struct {
	// age is the world's Match.Age, run on smoothly between ticks.
	age  float64
	seen [game.Seats][2]game.Volley
}

func (m *shots) draw(s *Stage, f *Frame) {
	w := f.World
	now := float64(w.Match.Age)
	if m.age += float64(f.Dt) * float64(game.Second); m.age < now-20 || m.age > now+20 {
		m.seen = [game.Seats][2]game.Volley{} // time has jumped
	}
	m.age = min(max(m.age, now-1), now)
	for seat := range m.seen {
		for side := range m.seen[seat] {
			was, volley := &m.seen[seat][side], &w.Vehicles[seat].Ship.Guns[side].Volley
			for ball := range game.VolleyBalls {
				if volley.Flies(ball) {
					m.drawBall(s, volley, ball)
				} else if was.Flies(ball) {
					land(s, w, was, ball)
				}
			}
			*was = *volley
		}
	}
}

func (m *shots) drawBall(s *Stage, volley *game.Volley, ball int) {
	from, to := vec(volley.Ball(ball, 0)), vec(volley.Ball(ball, game.FlightTicks))
	place := func(t float32) (at paint.Vec, height float32) { return from.Lerp(to, t), (1 - t) * (0.8 + 5*t) }
	t := paint.Clamp(float32(m.age-float64(volley.Fired))/float32(game.FlightTicks), 0, 1)
	at, height := place(t)
	s.level(0)
	s.Disc(at, 0.4, paint.Ink.Fade(0.25))
	s.level(height)
	tail, _ := place(max(t-0.11, 0))
	s.Line(tail, at, 0.3, paint.White.Fade(0.6))
	s.upright(at, height)
	s.Disc(paint.Vec{}, 0.46, paint.Ink)
	s.Disc(paint.V(-0.14, -0.14), 0.14, paint.Lilac)
}

// land shows the end of a ball that fell in the sea or on an island. One that
// hit a ship shows nothing until the host confirms it.
func land(s *Stage, w *game.World, volley *game.Volley, ball int) {
	age := w.Match.Age - volley.Fired
	at := volley.Ball(ball, min(age, game.FlightTicks))
	switch {
	case w.Layout.Obstacle(at, game.ShipBeam/2) != nil:
		s.scatter(particle{kind: puff, pos: vec(at), height: 0.5, climb: 3, life: 0.5, size: 0.6, colour: planking}, 3, 8)
	case age >= game.FlightTicks:
		s.emit(particle{kind: ripple, pos: vec(at), life: 0.5, size: 1.5, colour: foam})
		for i := range 3 {
			s.emit(particle{kind: puff, pos: vec(at), climb: 1 + 2.5*float32(i), life: 0.5, size: 0.7 - 0.15*float32(i), colour: foam})
		}
		if ball == game.VolleyBalls/2 {
			s.play(sound.Splash, 0.5, vec(at))
		}
	}
}
