package widget

import (
	"slices"

	"github.com/shunt/shunt/peer/ui/internal/input"
	"github.com/shunt/shunt/peer/ui/internal/paint"
)

// The smallest sizes on a touch screen, in CSS pixels.
const smallestTarget, smallestText = 44, 12

// smallestPhone is the CSS pixels in a drawing unit on the smallest phones, 360
// across. In a window that is smaller still, nothing grows any further.
const smallestPhone = 2.0 / 3

// ForFinger converts CSS pixels to drawing units on a touch screen, and gives 0 on any other.
func (k *Kit) ForFinger(cssPixels float32) float32 {
	if k.In.Last != input.Finger {
		return 0
	}
	return cssPixels / max(k.Scale()/max(k.Density, 1), smallestPhone)
}

// Target is a control's size, made large enough for a finger if one is in use.
func (k *Kit) Target(size float32) float32 { return max(size, k.ForFinger(smallestTarget)) }

// OverControl reports whether a control lay at a point in the last frame.
func (k *Kit) OverControl(at paint.Vec) bool {
	return slices.ContainsFunc(k.lastOffered, func(c control) bool { return k.reach(c).Has(at) })
}

// reach is where a finger can press a control, if no other is nearer.
func (k *Kit) reach(c control) paint.Rect {
	return paint.Around(c.bounds.Centre(), k.Target(c.bounds.W), k.Target(c.bounds.H))
}

// aimFinger gives a touch that has just missed every control to the nearest within reach.
func (k *Kit) aimFinger() {
	at := k.In.Pointer.At
	if !k.In.Pointer.Pressed {
		return
	}
	k.aimed = ""
	var least float32
	for _, c := range k.lastOffered {
		b := c.bounds
		miss := at.Sub(paint.V(paint.Clamp(at.X, b.X, b.X+b.W), paint.Clamp(at.Y, b.Y, b.Y+b.H))).Len()
		if k.reach(c).Has(at) && (k.aimed == "" || miss < least) {
			k.aimed, least = c.id, miss
		}
	}
}
