package input

import (
	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/shunt/shunt/peer/ui/internal/paint"
)

// Devices is the Source that reads the real window.
type Devices struct {
	platform
	pads []ebiten.GamepadID
}

// Read implements Source.
func (d *Devices) Read(s *Sample) {
	s.Unfocused = !ebiten.IsFocused()
	for k := range Key(len(s.Down)) {
		s.Down[k] = ebiten.IsKeyPressed(k)
	}
	s.JustDown = inpututil.AppendJustPressedKeys(s.JustDown)
	s.Typed = ebiten.AppendInputChars(s.Typed)
	s.Cursor = vec(ebiten.CursorPositionF())
	s.Button = ebiten.IsMouseButtonPressed(ebiten.MouseButtonLeft)
	s.OtherButton = ebiten.IsMouseButtonPressed(ebiten.MouseButtonRight) || ebiten.IsMouseButtonPressed(ebiten.MouseButtonMiddle)
	s.Dropped = ebiten.DroppedFiles()
	s.Wheel = vec(ebiten.Wheel()).Y
	d.read(s)
	d.pads = ebiten.AppendGamepadIDs(d.pads[:0])
	for _, id := range d.pads {
		s.Pads = append(s.Pads, readPad(id))
	}
}

func vec(x, y float64) paint.Vec { return paint.V(float32(x), float32(y)) }

func readPad(id ebiten.GamepadID) Pad {
	p := Pad{ID: int(id)}
	if !ebiten.IsStandardGamepadLayoutAvailable(id) {
		// An unknown pad nearly always has its stick and face buttons first.
		p.Stick = vec(ebiten.GamepadAxisValue(id, 0), ebiten.GamepadAxisValue(id, 1))
		for b := range ebiten.GamepadButton(10) {
			if ebiten.IsGamepadButtonPressed(id, b) {
				p.Buttons |= 1 << b
			}
		}
		return p
	}
	p.Stick = vec(
		ebiten.StandardGamepadAxisValue(id, ebiten.StandardGamepadAxisLeftStickHorizontal),
		ebiten.StandardGamepadAxisValue(id, ebiten.StandardGamepadAxisLeftStickVertical))
	for bit, b := range [...]ebiten.StandardGamepadButton{
		ebiten.StandardGamepadButtonRightBottom, ebiten.StandardGamepadButtonRightRight,
		ebiten.StandardGamepadButtonRightLeft, ebiten.StandardGamepadButtonRightTop,
		ebiten.StandardGamepadButtonFrontTopLeft, ebiten.StandardGamepadButtonFrontTopRight,
		ebiten.StandardGamepadButtonFrontBottomLeft, ebiten.StandardGamepadButtonFrontBottomRight,
		ebiten.StandardGamepadButtonCenterLeft, ebiten.StandardGamepadButtonCenterRight,
		ebiten.StandardGamepadButtonLeftTop, ebiten.StandardGamepadButtonLeftBottom,
		ebiten.StandardGamepadButtonLeftLeft, ebiten.StandardGamepadButtonLeftRight,
	} {
		if ebiten.IsStandardGamepadButtonPressed(id, b) {
			p.Buttons |= 1 << bit
		}
	}
	return p
}
