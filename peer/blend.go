package peer

import (
	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/fixed"
)

// Each tick closes a share of the gap between what is shown and what is
// predicted. Too strong a blend jolts, and too weak a blend drifts.
var (
	placeBlend = fixed.One * 20 / 100
	speedBlend = fixed.One * 20 / 100
)

// snapGap is the gap beyond which gliding would look stranger than a jump.
const snapGap = 10 * fixed.One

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
		if target.Life == s.before[i].Life && shown.Life == target.Life {
			blended[i] = blend(shown, target)
		} else {
			blended[i], s.before[i] = *target, *target
		}
	}
	s.visible = s.predicted
	for i := range blended {
		*s.visible.Body(i) = blended[i]
	}
}

// blend scales the gap that is left, which rounds toward zero and so closes it exactly.
func blend(shown, target *game.Body) game.Body {
	place, speed := fixed.One-placeBlend, fixed.One-speedBlend
	return game.Body{
		Pos:   target.Pos.Add(shown.Pos.Sub(target.Pos).Scale(place)),
		Vel:   target.Vel.Add(shown.Vel.Sub(target.Vel).Scale(speed)),
		Angle: target.Angle.Add(target.Angle.To(shown.Angle).Scale(place)),
		Spin:  target.Spin + (shown.Spin - target.Spin).Scale(speed),
		Life:  target.Life,
	}
}
