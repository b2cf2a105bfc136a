package widget

import "github.com/shunt/shunt/peer/ui/internal/paint"

// swipeSlack is the CSS pixels that a finger may move and still be tapping.
const swipeSlack = 10

// A swipe is a touch on something that scrolls.
type swipe struct {
	from paint.Vec
	// possible is set while something scrolls, and the touch may yet turn out to be a swipe.
	possible bool
	// One of these is set once the finger has moved.
	vertical, sideways bool
}

func (k *Kit) followSwipe() {
	if p := k.In.Pointer; p.Pressed || !p.Down {
		k.swipe = swipe{from: p.At}
	}
	k.swipe.possible = false
}

// Scroll moves an offset, from 0 to most, as a finger swipes up and down. Such a swipe
// presses nothing. Call it before drawing the controls that it moves.
func (k *Kit) Scroll(offset *float32, most float32) {
	s, p := &k.swipe, k.In.Pointer
	if most > 0 && p.Down && !s.sideways {
		moved := p.At.Sub(s.from)
		if !s.vertical && moved.Len() > k.ForFinger(swipeSlack) {
			s.vertical = paint.Abs(moved.Y) > paint.Abs(moved.X)
			s.sideways = !s.vertical
		}
		if s.possible = !s.sideways; s.vertical {
			*offset, s.from, k.pressed = *offset-moved.Y, p.At, ""
		}
	}
	*offset = paint.Clamp(*offset, 0, most)
}
