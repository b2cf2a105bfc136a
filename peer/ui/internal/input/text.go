package input

import "github.com/shunt/shunt/peer/ui/internal/paint"

// TextField is a field that the system edits: with dead keys, an input method,
// the emoji picker or an on-screen keyboard.
type TextField struct {
	// Before and After are the text on each side of the caret.
	Before, After string
	At            paint.Vec // in pixels
	Secret        bool
	// OnScreen asks for the on-screen keyboard.
	OnScreen bool
}

// TextEdit is what the system did to a field in one frame.
type TextEdit struct {
	// Before and After are the text now, and Composing the word between them that is not yet settled.
	Before, Composing, After string
	// Handled is set when the system has used this frame's keys.
	Handled bool
	// Dismissed is set when the player has put the on-screen keyboard away.
	Dismissed bool
}

// EditText lets the system edit a field for this frame.
func (s *State) EditText(f TextField) TextEdit {
	s.editing, s.onScreen = true, f.OnScreen
	return s.source.EditText(f)
}

// StopEditing drops what is not yet settled, and puts the on-screen keyboard away.
func (s *State) StopEditing() {
	if s.editing {
		s.editing, s.onScreen = false, false
		s.source.StopEditing()
	}
}
