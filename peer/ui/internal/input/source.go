package input

import (
	"io/fs"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/shunt/shunt/peer/ui/internal/paint"
)

// Key is a key by its position on the keyboard.
type Key = ebiten.Key

// Buttons is a set of gamepad buttons.
type Buttons uint16

// The buttons of a standard gamepad. The four on its face are named by place,
// since makers letter them differently.
const (
	South Buttons = 1 << iota
	East
	West
	North
	LeftBumper
	RightBumper
	LeftTrigger
	RightTrigger
	Select
	Start
	PadUp
	PadDown
	PadLeft
	PadRight
)

// Pad is one connected gamepad.
type Pad struct {
	ID      int
	Buttons Buttons
	Stick   paint.Vec
}

// Touch is one finger on the screen, in pixels.
type Touch struct {
	ID int
	At paint.Vec
}

// Sample is the devices at one frame. A key or button that was down at any
// time since the last sample counts as down, so no tap is too short.
type Sample struct {
	Unfocused bool
	Down      [ebiten.KeyMax + 1]bool
	// JustDown lists the keys that went down since the last sample.
	JustDown []Key
	Typed    []rune
	// Cursor is in pixels.
	Cursor paint.Vec
	Button bool
	// OtherButton is the mouse's right or middle one.
	OtherButton bool
	Wheel       float32
	Touches     []Touch
	Pads        []Pad
	// Dropped holds the files that were dropped on the window, or is nil.
	Dropped fs.FS
}

// Source is where input comes from.
type Source interface {
	// Read fills in an empty sample.
	Read(*Sample)
	// KeyName returns what is printed on a key, or "" if that is unknown.
	KeyName(Key) string
	// EditText is called in each frame that a field is edited, and
	// StopEditing when it no longer is.
	EditText(TextField) TextEdit
	StopEditing()
}
