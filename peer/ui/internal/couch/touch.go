package couch

import (
	"slices"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/peer/settings"
	"github.com/shunt/shunt/peer/ui/internal/input"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/scene"
)

// Sizes in drawing units.
const (
	// TouchHeight is how much of the screen's foot the touch controls take.
	TouchHeight = 220
	// TouchWidth is how much of each side they take.
	TouchWidth = 232
	stickReach = 58
	stickSlack = 14
	// fingerSlack is how far outside a button a finger still presses it.
	fingerSlack = 12
)

// lockAngle is the error in radians from which the stick steers at full lock.
const lockAngle = 0.55

// Touch is the on-screen controls: a stick for the left thumb that points where
// to go, and buttons for the right. Pointing is far easier on a touch screen than
// steering left and right, and it yields the same inputs.
type Touch struct {
	steering     bool
	finger       int
	centre, lean paint.Vec
	held         [settings.Actions]bool
}

type touchButton struct {
	action settings.Action
	at     paint.Vec
	radius float32
	colour paint.Colour
}

func touchButtons(zone paint.Rect) [3]touchButton {
	corner := paint.V(zone.X+zone.W, zone.Y+zone.H)
	return [...]touchButton{
		{settings.Boost, corner.Plus(-76, -76), 54, paint.Orange},
		{settings.Drift, corner.Plus(-186, -56), 40, paint.Sky},
		{settings.Brake, corner.Plus(-60, -180), 38, paint.Lilac},
	}
}

// Input reads the fingers. The buttons are in a corner of zone, and the stick starts
// wherever free says that it may. turn gives the angle, in
// radians clockwise, by which the vehicle must turn to face a screen direction.
func (t *Touch) Input(in *input.State, zone paint.Rect, free func(paint.Vec) bool, turn func(paint.Vec) float32) game.Input {
	t.held = [settings.Actions]bool{}
	t.steering = t.steering && slices.ContainsFunc(in.Touches, func(f input.Touch) bool { return f.ID == t.finger })
	for _, f := range in.Touches {
		if !t.steering && in.Began(f) && free(f.At) {
			t.steering, t.finger, t.centre = true, f.ID, f.At
		}
		if t.steering && f.ID == t.finger {
			// The stick follows a thumb that wanders, so that turning back is always a short move.
			t.lean = f.At.Sub(t.centre)
			t.lean = t.lean.Unit().Mul(min(t.lean.Len(), stickReach))
			t.centre = f.At.Sub(t.lean)
			continue
		}
		for _, b := range touchButtons(zone) {
			t.held[b.action] = t.held[b.action] || f.At.Sub(b.at).Len() < b.radius+fingerSlack
		}
	}
	if t.steering && t.lean.Len() > stickSlack {
		return steerBy(pack(t.held, 0), turn(t.lean))
	}
	return pack(t.held, 0)
}

// Draw shows the controls, with the pictures for a mode.
func (t *Touch) Draw(c *paint.Canvas, zone paint.Rect, mode game.Mode, verbs [settings.Actions]string) {
	centre, lean := paint.V(zone.X+108, zone.Y+zone.H-104), paint.Vec{}
	if t.steering {
		centre, lean = t.centre, t.lean
	}
	c.Disc(centre, stickReach+18, paint.Ink.Fade(0.35))
	c.Ring(centre, stickReach+18, paint.White.Fade(0.8), 3)
	c.InkDisc(centre.Add(lean), 38, paint.Paper.Fade(0.9), 4)
	c.Describe(verbs[settings.Throttle], centre.Add(lean))
	scene.DrawAction(c, mode, settings.Throttle, centre.Add(lean), 24)
	for _, b := range touchButtons(zone) {
		fill, at := b.colour.Fade(0.88), b.at
		if t.held[b.action] {
			fill, at = paint.Yellow, at.Plus(2, 3)
		}
		c.InkDisc(at, b.radius, fill, 4)
		c.Describe(verbs[b.action], at)
		scene.DrawAction(c, mode, b.action, at, b.radius*0.62)
	}
}
