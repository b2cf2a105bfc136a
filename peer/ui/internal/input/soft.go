package input

import "github.com/shunt/shunt/peer/ui/internal/paint"

// SoftField is the field that a phone's on-screen keyboard edits.
type SoftField struct {
	Text   string
	At     paint.Vec // in pixels
	Secret bool
}

// SoftEdit is what a phone's on-screen keyboard did in one frame.
type SoftEdit struct {
	// Text is the whole text now, and Composing the word not yet settled.
	Text, Composing string
	// Handled is set when this frame's keys were used by the on-screen keyboard.
	Handled   bool
	Dismissed bool
}

// SoftKeyboard keeps the system's on-screen keyboard up for this frame.
func (s *State) SoftKeyboard(f SoftField) SoftEdit {
	s.softOpen = true
	return s.source.SoftKeyboard(f)
}

// CloseSoftKeyboard puts the on-screen keyboard away.
func (s *State) CloseSoftKeyboard() {
	if s.softOpen {
		s.softOpen = false
		s.source.CloseSoftKeyboard()
	}
}
