package input

import (
	"strings"

	"github.com/hajimehoshi/ebiten/v2"
)

// Menu is what the keyboard and gamepads ask of a menu in one frame.
type Menu struct {
	// X and Y move the focus, by -1, 0 or 1; Tab moves it in reading order.
	X, Y, Tab    int
	Accept, Back bool
}

// Menu reads the menu keys. While a player is typing, those that also write or
// edit are left alone.
func (s *State) Menu(typing bool) Menu {
	way := func(arrow, letter Key, b Buttons) int {
		sideways := b&(PadLeft|PadRight) != 0
		if s.padRepeats(b) || s.Repeats(arrow) && (!typing || !sideways) || s.Repeats(letter) && !typing {
			return 1
		}
		return 0
	}
	m := Menu{
		X:      way(ebiten.KeyArrowRight, ebiten.KeyD, PadRight) - way(ebiten.KeyArrowLeft, ebiten.KeyA, PadLeft),
		Y:      way(ebiten.KeyArrowDown, ebiten.KeyS, PadDown) - way(ebiten.KeyArrowUp, ebiten.KeyW, PadUp),
		Accept: s.Entered() || s.KeyPressed(ebiten.KeySpace) && !typing || s.PadPressed(South),
		Back:   s.KeyPressed(ebiten.KeyEscape) || s.PadPressed(East),
	}
	if s.Repeats(ebiten.KeyTab) {
		m.Tab = 1
		if s.Down[ebiten.KeyShift] {
			m.Tab = -1
		}
	}
	return m
}

// Entered reports whether either Enter key was pressed.
func (s *State) Entered() bool {
	return s.KeyPressed(ebiten.KeyEnter) || s.KeyPressed(ebiten.KeyNumpadEnter)
}

// Label returns a short name for a key, as the player's own keyboard prints it.
func (s *State) Label(k Key) string {
	name := k.String()
	if rest, ok := strings.CutPrefix(name, "Numpad"); ok {
		return "Num " + rest
	}
	if printed := strings.TrimSpace(s.source.KeyName(k)); printed != "" {
		return strings.ToUpper(printed)
	}
	switch k {
	case ebiten.KeyArrowUp:
		return "↑"
	case ebiten.KeyArrowDown:
		return "↓"
	case ebiten.KeyArrowLeft:
		return "←"
	case ebiten.KeyArrowRight:
		return "→"
	case ebiten.KeyPeriod:
		return "."
	case ebiten.KeySlash:
		return "/"
	}
	if rest, ok := strings.CutSuffix(name, "Right"); ok {
		name = "R " + rest
	}
	return strings.NewReplacer("Digit", "", "Left", "", "Control", "Ctrl", "Escape", "Esc").Replace(name)
}
