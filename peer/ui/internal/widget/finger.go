package widget

import (
	"slices"

	"github.com/shunt/shunt/peer/ui/internal/input"
	"github.com/shunt/shunt/peer/ui/internal/paint"
)

// The smallest sizes on a touch screen, in CSS pixels.
const smallestTarget, smallestText = 44, 12

// smallestPhone is the CSS pixels in a drawing unit on the smallest phones: 320 high,
// sideways under the browser's bars. In a window that is smaller still, nothing grows any further.
const smallestPhone = 320.0 / 540

// smallestRow is the height of the lowest control that Growth allows for.
const smallestRow = 32

// ForFinger converts CSS pixels to drawing units on a touch screen, and gives 0 on any other.
func (k *Kit) ForFinger(cssPixels float32) float32 {
	if !k.sizedForFinger {
		return 0
	}
	return cssPixels / max(k.Scale()/max(k.Density, 1), smallestPhone)
}

// followDevice sizes the screen for a finger only once its first touch has ended,
// or the control that it was aimed at would move from under it.
func (k *Kit) followDevice() {
	p := k.In.Pointer
	k.sizedForFinger = k.In.Last == input.Finger && (k.sizedForFinger || !p.Down && !p.Released)
}

// Target is a control's size, made large enough for a finger if one is in use.
func (k *Kit) Target(size float32) float32 { return max(size, k.ForFinger(smallestTarget)) }

// Reach is a control's bounds, made large enough for a finger if one is in use.
func (k *Kit) Reach(r paint.Rect) paint.Rect {
	return paint.Around(r.Centre(), k.Target(r.W), k.Target(r.H))
}

// Growth is enough height for Target to add to some rows of controls.
func (k *Kit) Growth(rows float32) float32 { return rows * (k.Target(smallestRow) - smallestRow) }

// OverControl reports whether a control lay at a point in the last frame.
func (k *Kit) OverControl(at paint.Vec) bool {
	return slices.ContainsFunc(k.lastOffered, func(c control) bool { return k.Reach(c.bounds).Has(at) })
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
		if k.Reach(c.bounds).Has(at) && (k.aimed == "" || miss < least) {
			k.aimed, least = c.id, miss
		}
	}
}
