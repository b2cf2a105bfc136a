package scene

import (
	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/sound"
)

// Stage shows one world from frame to frame.
type Stage struct {
	*paint.Canvas
	synth *sound.Synth
	mode  game.Mode
	scene Scene

	camera camera
	// screen is the whole window in drawing units, and flat maps those to pixels.
	screen paint.Rect
	flat   paint.Transform
	// view maps metres to drawing units, and ground maps them to pixels.
	view, ground paint.Transform
	time         float32
	silent       bool
	chance       int

	shapes    shapePainter
	particles []particle
	tags      [game.Seats]tag
}

// NewStage returns a stage that draws on c and sounds on synth.
func NewStage(c *paint.Canvas, synth *sound.Synth) *Stage {
	return &Stage{Canvas: c, synth: synth, shapes: shapePainter{Canvas: c}}
}

// Scene returns the art of a mode.
func (s *Stage) Scene(mode game.Mode) Scene {
	if s.scene == nil || mode != s.mode {
		s.mode, s.scene = mode, For(mode)
	}
	return s.scene
}

// Draw covers the screen with a frame. events are those since the last one.
func (s *Stage) Draw(screen paint.Rect, f *Frame, events []game.Event) {
	scene := s.Scene(f.World.Rules.Mode)
	s.screen, s.flat, s.silent = screen, s.Transform(), f.Background
	s.time += f.Dt
	// The camera still moves while a replay is paused.
	s.camera.track(f, max(f.Dt, 1.0/240))
	s.view = s.camera.view(s.time)
	k := s.flat.X.X
	s.ground = paint.Transform{X: s.view.X.Mul(k), Y: s.view.Y.Mul(k), Origin: s.flat.Apply(s.view.Origin)}
	for _, ev := range events {
		scene.React(s, f, ev)
	}
	scene.Draw(s, f)
	s.Use(s.flat)
	if !f.Background {
		s.drawNames(f)
	}
	s.drawParticles(f.Dt)
	if f.Predicted != nil {
		s.drawPredicted(f)
	}
	s.Use(s.flat)
	if !f.Background {
		s.drawOffScreen(f)
		s.drawMarkers(f)
	}
}

// Engines is how the local players' vehicles sound.
func (s *Stage) Engines(f *Frame) (engines [sound.Engines]sound.Engine) {
	for i, seat := range f.Local {
		if seat != game.NoSeat && f.World.Vehicles[seat].State == game.Driving {
			engines[i] = s.Scene(f.World.Rules.Mode).Engine(&f.World.Vehicles[seat])
		}
	}
	return engines
}

// TurnToward returns the angle, in radians clockwise, by which a body must turn
// to head in a direction on the screen. It allows for the turn already under
// way, or whoever steers by it would weave.
func (s *Stage) TurnToward(b *game.Body, direction paint.Vec) float32 {
	const foresight = 5 // ticks
	heading := s.camera.turned(paint.Polar(1, radians(b.Angle.Add(b.Spin*foresight))))
	direction.Y /= squash
	return paint.V(heading.Dot(direction), heading.Cross(direction)).Angle()
}

// Say shows an emote over a seat.
func (s *Stage) Say(seat game.Seat, emote uint8) {
	if seat < game.NoSeat && emote < room.Emotes {
		s.tags[seat].emote, s.tags[seat].emoteEnds = emote, s.time+emoteTime
	}
}

// lifted returns a transform of the ground, raised by a height in metres.
func lifted(t paint.Transform, height, pixelsPerMetre float32) paint.Transform {
	t.Origin.Y -= height * rise * pixelsPerMetre
	return t
}

// metre is how many pixels a metre spans.
func (s *Stage) metre() float32 { return s.camera.zoom * s.flat.X.X }

// level draws from now on in metres, on a plane at a height above the ground.
func (s *Stage) level(height float32) { s.Use(s.plane(height)) }

// plane maps metres, at a height above the ground, to pixels.
func (s *Stage) plane(height float32) paint.Transform { return lifted(s.ground, height, s.metre()) }

// upright draws from now on in metres, facing the camera, around a point at a height.
func (s *Stage) upright(at paint.Vec, height float32) {
	m := s.metre()
	s.Use(lifted(paint.Transform{X: paint.V(m, 0), Y: paint.V(0, m), Origin: s.ground.Apply(at)}, height, m))
}

// play sounds an effect from a place on the ground.
func (s *Stage) play(e sound.Effect, gain float32, at paint.Vec) {
	if !s.silent {
		s.synth.Play(e, gain, 2*s.view.Apply(at).X/s.screen.W-1)
	}
}

// shake shakes the camera by up to some drawing units.
func (s *Stage) shake(amount float32) { s.camera.shake = max(s.camera.shake, amount) }

// random is evenly spread between low and high. It only decorates.
func (s *Stage) random(low, high float32) float32 {
	s.chance++
	return low + (high-low)*paint.Noise(s.chance)
}

// atRate reports true about so many times a second, at any frame rate.
func (s *Stage) atRate(rate, dt float32) bool { return s.random(0, 1) < rate*dt }

func (s *Stage) blink(hertz float32) bool { return paint.Frac(s.time*hertz) < 0.5 }

// drawPredicted outlines where the netcode believes each vehicle truly is.
func (s *Stage) drawPredicted(f *Frame) {
	for seat := range game.NoSeat {
		if f.World.Vehicles[seat].State != game.Driving {
			continue
		}
		b := &f.Predicted[seat]
		s.Use(s.ground.At(vec(b.Pos)).Turned(radians(b.Angle)))
		outline := paint.Around(paint.Vec{}, 2.9, 2.1)
		s.Frame(outline.Inset(-0.06, -0.06), 0.55, paint.Ink, 0.24)
		s.Frame(outline, 0.5, paint.Mint, 0.12)
		s.Line(paint.V(1.45, 0), paint.V(2.1, 0), 0.14, paint.Mint)
	}
}
