// Package widget is a small immediate-mode menu kit. A screen calls a function
// for each control in every frame, and the call both draws it and says whether
// it was used, by keyboard, mouse, gamepad or finger.
package widget

import (
	"iter"
	"slices"

	"github.com/shunt/shunt/peer/ui/internal/input"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/sound"
)

// control is what the kit remembers of a widget until the next frame.
type control struct {
	id     string
	bounds paint.Rect
	// slides is set when left and right change its value, not the focus.
	slides bool
}

// Kit holds the focus, and all else that outlives a frame.
type Kit struct {
	*paint.Canvas
	In    *input.State
	Synth *sound.Synth
	// Screen is the whole window, in drawing units.
	Screen paint.Rect
	// Time and Dt are the seconds since the start and since the last frame.
	Time, Dt float32
	// Density is the display's pixels to a CSS pixel, or 0 if that is unknown.
	Density float32
	// Paste is called when the player asks to paste into a field.
	Paste func(into *Field)

	menu                   input.Menu
	focus, pressed         string
	focusedAt              float32
	controls, lastControls []control
	// offered is this frame's controls, with those that only answer the pointer.
	offered, lastOffered []control
	// aimed is the control that the latest touch was meant for.
	aimed          string
	swipe          swipe
	sizedForFinger bool
	// disabled controls are drawn but cannot be used, and unfocusable ones only
	// answer the pointer.
	disabled, unfocusable bool
	// refocused is set for the rest of a frame in which Focus was called: what
	// is still to be drawn may belong to a screen that has just closed.
	refocused bool
	// focusMoved is set in a frame in which a key moved the focus.
	focusMoved      bool
	editing, edited *Field
	keyboard        keyboard
	lastClick       click
}

// click is where and when a pointer last used a control.
type click struct {
	id   string
	at   paint.Vec
	time float32
}

// A press this soon after a click, and this near it, is the second half of a double click.
const (
	doubleClickTime  = 0.5 // seconds
	doubleClickReach = 16  // drawing units
)

// strayPress reports whether a press is the second half of a double click whose
// first half moved another control under the pointer, as removing a row does.
func (k *Kit) strayPress(id string) bool {
	last := &k.lastClick
	if last.id == "" || last.id == id || k.Time-last.time > doubleClickTime || k.In.Pointer.At.Sub(last.at).Len() > doubleClickReach {
		return false
	}
	last.time = k.Time // A third press is as stray as the second.
	return true
}

// Begin starts a frame.
func (k *Kit) Begin(screen paint.Rect, dt float32) {
	k.Screen, k.Dt, k.Time = screen, dt, k.Time+dt
	k.lastControls, k.controls = k.controls, k.lastControls[:0]
	k.lastOffered, k.offered = k.offered, k.lastOffered[:0]
	k.edited, k.editing = k.editing, nil
	k.followDevice()
	k.SetSmallestText(k.ForFinger(smallestText))
	k.aimFinger()
	k.followSwipe()
	k.disabled, k.unfocusable = k.keyboard.field != nil, false
	k.refocused, k.focusMoved = false, false
	k.menu = k.In.Menu(k.edited != nil)
	if k.edited != nil && k.edited.composing != "" {
		k.menu = input.Menu{} // Enter, Escape and the arrows belong to the input method.
	}
	k.navigate()
}

// End finishes a frame, with the gamepad's keyboard on top if it is open.
func (k *Kit) End() {
	if k.keyboard.field != nil {
		k.disabled = false
		k.drawKeyboard()
	}
	if k.editing == nil || k.editing != k.edited && !k.editing.soft {
		k.In.StopEditing()
	}
	if !k.In.Pointer.Down {
		k.pressed = ""
	}
}

// Focus moves the focus to the control with a label. With "", it goes to the
// first control drawn. What the player pressed this frame does not carry over.
func (k *Kit) Focus(label string) {
	k.focus, k.focusedAt, k.menu = label, k.Time, input.Menu{}
	k.controls, k.refocused = k.controls[:0], true
}

// FocusedID returns the id of the control that has the focus. Most controls'
// id is their label.
func (k *Kit) FocusedID() string { return k.focus }

// Controls gives the id and bounds of each control that the last frame offered.
func (k *Kit) Controls() iter.Seq2[string, paint.Rect] {
	return func(yield func(string, paint.Rect) bool) {
		for _, c := range k.offered {
			if !yield(c.id, c.bounds) {
				return
			}
		}
	}
}

// Back reports, once, that the player asked to go back.
func (k *Kit) Back() bool {
	back := k.menu.Back && !k.disabled
	k.menu.Back = k.menu.Back && !back
	return back
}

// Disabled draws controls that cannot be used.
func (k *Kit) Disabled(draw func()) {
	was := k.disabled
	k.disabled = true
	draw()
	k.disabled = was
}

// PointerOnly draws controls that never take the focus, for use while the keys drive.
func (k *Kit) PointerOnly(draw func()) {
	k.unfocusable = true
	draw()
	k.unfocusable = false
}

// Portrait reports whether the window is taller than it is wide.
func (k *Kit) Portrait() bool { return k.Screen.H > k.Screen.W }

func (k *Kit) navigate() {
	if len(k.lastControls) == 0 {
		return
	}
	at := slices.IndexFunc(k.lastControls, func(c control) bool { return c.id == k.focus })
	if at < 0 {
		k.focus, at = k.lastControls[0].id, 0
	}
	to := at
	switch m := k.menu; {
	case m.Tab != 0:
		to = (at + m.Tab + len(k.lastControls)) % len(k.lastControls)
	case m.Y != 0:
		to = k.toward(at, paint.V(0, float32(m.Y)))
	case m.X != 0 && !k.lastControls[at].slides:
		to, k.menu.X = k.toward(at, paint.V(float32(m.X), 0)), 0
	}
	if to != at {
		k.focus, k.focusedAt, k.focusMoved = k.lastControls[to].id, k.Time, true
		k.Synth.Play(sound.Move, 1, 0)
	}
}

// toward finds the nearest control in a direction, wrapping around the screen.
func (k *Kit) toward(from int, way paint.Vec) int {
	const asideCost, wrap = 2.5, 1e5
	here := k.lastControls[from].bounds
	best, least := from, float32(2*wrap)
	for i, c := range k.lastControls {
		d := c.bounds.Centre().Sub(here.Centre())
		reach := paint.V(here.W+c.bounds.W, here.H+c.bounds.H).Mul(0.5)
		ahead, aside := d.Dot(way), paint.Abs(d.Cross(way))
		if paint.Abs(ahead) < 0.9*paint.Abs(reach.Dot(way)) {
			continue // It is alongside.
		}
		cost := ahead + asideCost*max(aside-paint.Abs(reach.Cross(way))+2, 0) + aside/100
		if ahead < 0 {
			cost += wrap
		}
		if cost < least {
			best, least = i, cost
		}
	}
	return best
}

// Use is how a control is being handled this frame.
type Use struct {
	// Focused is set while it has the focus, or lies under the mouse.
	Focused bool
	// Held is set while a pointer that went down on it is still down.
	Held    bool
	Clicked bool
	// pointed tells a click or tap from a key or button.
	pointed bool
	// slide is -1 or 1 when left or right was pressed on it.
	slide int
}

// Area makes r a control that its caller draws. Its id must be unique on the screen.
func (k *Kit) Area(id string, r paint.Rect) Use { return k.use(control{id: id, bounds: r}) }

func (k *Kit) use(c control) Use {
	if k.disabled || k.refocused {
		return Use{}
	}
	k.offered = append(k.offered, c)
	p := k.In.Pointer
	over := c.bounds.Has(p.At) || c.id == k.aimed && k.Reach(c.bounds).Has(p.At)
	if over && p.Pressed && !k.strayPress(c.id) {
		k.pressed = c.id
	}
	u := Use{Held: k.pressed == c.id && p.Down, pointed: k.pressed == c.id && p.Released && over}
	if u.pointed {
		k.lastClick = click{c.id, p.At, k.Time}
	}
	u.Clicked, u.Focused = u.pointed, over && k.In.Last != input.Finger
	if !k.unfocusable {
		k.controls = append(k.controls, c)
		// A mouse nudged while its owner types must not take the keys away.
		if k.focus == "" || k.focus != c.id && over && (p.Pressed || p.Moved && k.edited == nil) {
			k.focus, k.focusedAt = c.id, k.Time
		}
		if u.Focused = k.focus == c.id; u.Focused {
			u.Clicked = u.Clicked || k.menu.Accept
			k.menu.Accept = false
			if c.slides {
				u.slide = k.menu.X
			}
		}
	}
	if u.Clicked || u.slide != 0 {
		k.Synth.Play(sound.Select, 1, 0)
	}
	return u
}
