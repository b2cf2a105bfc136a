package input

import "github.com/shunt/shunt/peer/ui/internal/paint"

// SoftEdit is what a phone's on-screen keyboard did in one frame.
type SoftEdit struct {
	// Text is the whole text now, and Composing the word not yet settled.
	Text, Composing string
	// Handled is set when this frame's keys were the keyboard's own business.
	Handled   bool
	Dismissed bool
}

// SoftKeyboard keeps the system's on-screen keyboard up for this frame,
// editing text whose field is at a point in pixels.
func (s *State) SoftKeyboard(text string, at paint.Vec) SoftEdit {
	s.softOpen = true
	return s.source.SoftKeyboard(text, at)
}

// CloseSoftKeyboard puts the on-screen keyboard away.
func (s *State) CloseSoftKeyboard() {
	if s.softOpen {
		s.softOpen = false
		s.source.CloseSoftKeyboard()
	}
}
