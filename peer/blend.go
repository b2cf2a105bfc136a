package peer

import (
	"math"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/fixed"
)

// The visible state is pulled toward the predicted one by a damped spring, so a
// correction bends a path instead of kinking it. Too strong a pull jolts and too
// weak a pull drifts, and the best compromise depends on the gap: the spring's
// rate falls with the gap's fourth root, which gives the least mean error for
// a given squared acceleration. A gap of 1 cm halves in about 3 ticks, one of 1 m in 7.
const (
	springRate    = 0.22 // radians a tick, at a gap of one metre
	maxSpringRate = 0.4  // beyond which small gaps would show as jitter
	springDamping = 0.85 // of critical
	// driftTicks turns a difference in speed into the gap that it is about to make.
	driftTicks = 5
	// turnKeep is what a tick leaves of a difference in heading: a half-life of 1.4 ticks.
	turnKeep = fixed.One * 6 / 10
)

// Under closeGap the two states become one. Beyond snapGap, gliding would look
// stranger than a jump.
const (
	closeGap = fixed.One / 4000
	snapGap  = 10 * fixed.One
)

// states is the dual state: two copies of every body, stepped with the same
// physics and the same inputs.
type states struct {
	// predicted is the best guess of the host's world. It jumps whenever an input
	// turns out to have been guessed wrongly.
	predicted game.World
	stale     bool // something has been learnt since predicted was replayed
	// visible has the bodies that carry on from what the player last saw, and is
	// otherwise the predicted world.
	visible game.World
	// before is the visible bodies a tick earlier, to draw between the two.
	before [game.Bodies]game.Body
}

func (s *states) start(w *game.World) {
	s.predicted, s.visible = *w, *w
	s.hold()
}

// hold keeps the picture still for a tick.
func (s *states) hold() {
	for i := range s.before {
		s.before[i] = *s.visible.Body(i)
	}
}

// step moves both states one tick on, and blends the visible toward the
// predicted. The result is both what is drawn and the next tick's visible state.
func (s *states) step(in *game.Inputs) {
	s.hold()
	s.visible = s.predicted
	for i := range s.before {
		// A new life is somewhere else altogether: snap, or it would streak there.
		if body := s.visible.Body(i); body.Life == s.before[i].Life && body.Pos.Sub(s.before[i].Pos).Within(snapGap) {
			*body = s.before[i]
		} else {
			s.before[i] = *body
		}
	}
	game.Step(&s.visible, in)
	game.Step(&s.predicted, in)

	var blended [game.Bodies]game.Body
	for i := range blended {
		shown, target := s.visible.Body(i), s.predicted.Body(i)
		switch {
		case target.Life != s.before[i].Life || shown.Life != target.Life:
			blended[i], s.before[i] = *target, *target
		case s.predicted.Pause != 0:
			blended[i] = settle(shown, target)
		default:
			blended[i] = blend(shown, target)
		}
	}
	s.visible = s.predicted
	for i := range blended {
		*s.visible.Body(i) = blended[i]
	}
}

// blend pulls a body that has just been stepped toward its target. Only this
// machine sees the result, so it may use floats.
func blend(shown, target *game.Body) game.Body {
	drift := shown.Vel.Sub(target.Vel)
	gap := shown.Pos.Sub(target.Pos).Sub(drift) // as the tick began
	body := *target
	if !gap.Within(closeGap) || !drift.Within(closeGap) {
		size := math.Hypot(gap.Len().Float(), drift.Len().Float()*driftTicks)
		rate := min(springRate/math.Sqrt(math.Sqrt(size)), maxSpringRate)
		pull := gap.Scale(share(rate * rate)).Add(drift.Scale(share(2 * springDamping * rate)))
		body.Pos, body.Vel = shown.Pos.Sub(pull), shown.Vel.Sub(pull)
	}
	body.Angle = target.Angle.Add(target.Angle.To(shown.Angle).Scale(turnKeep))
	body.Spin = target.Spin + (shown.Spin - target.Spin).Scale(turnKeep)
	return body
}

// settle eases a body to where a pause has stopped it. The spring cannot, since
// it works through speed, and a paused body does not move by its speed.
func settle(shown, target *game.Body) game.Body {
	const keep = fixed.One * 8 / 10 // of the gap, each tick
	body := *target
	if gap := shown.Pos.Sub(target.Pos); !gap.Within(closeGap) {
		body.Pos = target.Pos.Add(gap.Scale(keep))
	}
	body.Angle = target.Angle.Add(target.Angle.To(shown.Angle).Scale(turnKeep))
	return body
}

func share(x float64) fixed.Num { return fixed.Num(min(x, 1) * float64(fixed.One)) }
