// Package input turns keyboards, gamepads, mice and fingers into menu moves
// and driving. All of it is read through a Source, so a test can be the player.
package input

import (
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/shunt/shunt/peer/ui/internal/paint"
)

// Kind is a family of devices.
type Kind uint8

// The kinds of device.
const (
	Keyboard Kind = iota
	Gamepad
	Finger
	Mouse
)

// Pointer is the mouse or the newest finger.
type Pointer struct {
	At                             paint.Vec
	Moved, Down, Pressed, Released bool
}

// Seconds before a held key or button repeats, and between repeats.
const (
	repeatDelay    = 0.4
	repeatInterval = 0.07
)

// State is this frame's input, with what changed since the last.
type State struct {
	Sample
	Pointer Pointer
	// Last is the kind of device used most recently, which hints are shown for.
	Last Kind

	source Source
	before Sample
	finger int
	// editing is set while the system edits a field, and onScreen if it does so with its on-screen keyboard.
	editing, onScreen bool
	// The newest key or pad buttons repeat while they are held.
	heldKey     Key
	heldButtons Buttons
	untilRepeat float32
	repeating   bool
}

// New returns a State that reads from source.
func New(source Source) *State { return &State{source: source} }

// Update takes a sample, dt seconds after the last. Positions are divided by
// scale, to be in drawing units.
func (s *State) Update(dt, scale float32) {
	old := s.before
	s.before = s.Sample
	s.Sample = Sample{JustDown: old.JustDown[:0], Typed: old.Typed[:0], Touches: old.Touches[:0], Pads: old.Pads[:0]}
	s.source.Read(&s.Sample)
	if s.Unfocused {
		// A release that goes to another window would never be seen here.
		s.Down, s.JustDown, s.Typed = [len(s.Down)]bool{}, s.JustDown[:0], s.Typed[:0]
	}
	s.Cursor = s.Cursor.Mul(1 / scale)
	for i := range s.Touches {
		s.Touches[i].At = s.Touches[i].At.Mul(1 / scale)
	}
	for i := range s.Pads {
		if s.Unfocused {
			s.Pads[i] = Pad{ID: s.Pads[i].ID}
		}
	}
	s.point()
	s.repeat(dt)
}

func (s *State) point() {
	p := Pointer{At: s.Pointer.At}
	for _, t := range s.Touches {
		if s.Began(t) {
			s.finger, s.Last, p.Pressed = t.ID, Finger, true
		}
		if t.ID == s.finger {
			p.At, p.Down = t.At, true
		}
	}
	if len(s.Touches)+len(s.before.Touches) == 0 {
		p.Moved, p.Down, p.Pressed = s.Cursor != s.before.Cursor, s.Button, s.Button && !s.before.Button
		if p.Moved || p.Down {
			p.At = s.Cursor
		}
		if p.Pressed {
			s.Last = Mouse
		}
	}
	p.Released = s.Pointer.Down && !p.Down
	s.Pointer = p
}

// Began reports whether a finger landed this frame.
func (s *State) Began(t Touch) bool {
	for _, old := range s.before.Touches {
		if old.ID == t.ID {
			return false
		}
	}
	return true
}

func (s *State) repeat(dt float32) {
	s.untilRepeat -= dt
	for _, k := range s.JustDown {
		s.heldKey, s.heldButtons, s.untilRepeat = k, 0, repeatDelay
		if !s.onScreen { // An on-screen keyboard's keys are pressed by a finger.
			s.Last = Keyboard
		}
	}
	for _, p := range s.Pads {
		if fresh := s.JustPressed(p); fresh != 0 {
			s.heldKey, s.heldButtons, s.untilRepeat, s.Last = -1, fresh, repeatDelay, Gamepad
		}
	}
	if s.repeating = s.untilRepeat <= 0; s.repeating {
		s.untilRepeat = repeatInterval
	}
}

// held is the pad's buttons, with a pushed stick counting as the D-pad.
func (p Pad) held() Buttons {
	const pushed = 0.6
	b := p.Buttons
	for i, lean := range [...]float32{-p.Stick.Y, p.Stick.Y, -p.Stick.X, p.Stick.X} {
		if lean > pushed {
			b |= PadUp << i
		}
	}
	return b
}

// JustPressed returns the buttons of a pad that went down this frame.
func (s *State) JustPressed(p Pad) Buttons {
	for _, old := range s.before.Pads {
		if old.ID == p.ID {
			return p.held() &^ old.held()
		}
	}
	return p.held()
}

// IgnorePadPresses makes this frame's gamepad presses count as held, not fresh.
func (s *State) IgnorePadPresses() { s.before.Pads = append(s.before.Pads[:0], s.Pads...) }

// PadPressed reports whether any of the buttons went down on any pad.
func (s *State) PadPressed(b Buttons) bool {
	for _, p := range s.Pads {
		if s.JustPressed(p)&b != 0 {
			return true
		}
	}
	return false
}

// KeyPressed reports whether a key went down this frame.
func (s *State) KeyPressed(k Key) bool {
	for _, struck := range s.JustDown {
		if struck == k {
			return true
		}
	}
	return false
}

// Repeats is KeyPressed, and is true again at intervals while the key is held.
func (s *State) Repeats(k Key) bool {
	return s.KeyPressed(k) || s.repeating && s.heldKey == k && s.Down[k]
}

func (s *State) padRepeats(b Buttons) bool {
	for _, p := range s.Pads {
		if s.repeating && p.held()&s.heldButtons&b != 0 {
			return true
		}
	}
	return s.PadPressed(b)
}

// Shortcut reports whether the key that bears a letter was pressed with Control or
// Command. Unlike driving keys, shortcuts follow the letters.
func (s *State) Shortcut(letter string) bool {
	if !s.Down[ebiten.KeyControl] && !s.Down[ebiten.KeyMeta] || s.Down[ebiten.KeyAlt] {
		return false
	}
	for _, k := range s.JustDown {
		// On Greek and Cyrillic layouts shortcuts stay where QWERTY has them.
		if name := s.Label(k); name == letter || len(name) > 1 && k.String() == letter {
			return true
		}
	}
	return false
}
