package input

import (
	"time"

	"github.com/hajimehoshi/ebiten/v2"
)

// Rumbler is a Source whose gamepads can shake.
type Rumbler interface {
	// Rumble shakes a pad with a strength up to 1.
	Rumble(pad int, strength float32, length time.Duration)
}

// Rumble shakes a pad, if the source can.
func (s *State) Rumble(pad int, strength float32, length time.Duration) {
	if r, ok := s.source.(Rumbler); ok {
		r.Rumble(pad, strength, length)
	}
}

// Rumble implements Rumbler.
func (*Devices) Rumble(pad int, strength float32, length time.Duration) {
	ebiten.VibrateGamepad(ebiten.GamepadID(pad), &ebiten.VibrateGamepadOptions{
		Duration: length, StrongMagnitude: float64(strength), WeakMagnitude: float64(min(strength+0.3, 1)),
	})
}
