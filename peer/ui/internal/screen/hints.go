package screen

import (
	"github.com/shunt/shunt/peer/ui/internal/input"
	"github.com/shunt/shunt/peer/ui/internal/lang"
	"github.com/shunt/shunt/peer/ui/internal/paint"
)

// Hint says what some keys or buttons do.
type Hint struct {
	keys []string
	does string
	name bool // does is a player's name
}

// KeyHint returns the hint that some keys do something.
func KeyHint(does string, keys ...string) Hint { return Hint{keys: keys, does: does} }

// NameHint says whose the hints after it are.
func NameHint(name string) Hint { return Hint{does: lang.Verbatim(name), name: true} }

func (h Hint) style() paint.Style {
	if h.name {
		return paint.Body(14, paint.Yellow)
	}
	return paint.Label(13, paint.White)
}

// KeyOrButton returns the name of a key or of a gamepad's button, whichever is in use.
func (u *UI) KeyOrButton(key, button string) string {
	if u.In.Last == input.Gamepad {
		return button
	}
	return key
}

// DrawHints draws a bar of hints around a point, shrunk if needed to a width.
func (u *UI) DrawHints(at paint.Vec, most float32, hints ...Hint) {
	const between = 14
	width := float32(between)
	for _, h := range hints {
		for _, key := range h.keys {
			width += u.KeyCapWidth(key) + 3
		}
		width += 3 + u.Measure(h.does, h.style()) + between
	}
	fit := min(most/width, 1)
	flat := u.Use(u.Transform().At(at).Scaled(fit, fit))
	u.Box(paint.Around(paint.Vec{}, width, 33), 11, paint.Night.Fade(0.86))
	pen := paint.V(between-width/2, 0)
	for _, h := range hints {
		for _, key := range h.keys {
			pen.X += u.KeyCap(pen.Plus(0, -1), key) + 3
		}
		pen.X += 3 + u.Text(h.does, pen.Plus(3, 0), h.style()) + between
	}
	u.Use(flat)
}

// DrawMenuHints says how to use a menu with the device in use.
func (u *UI) DrawMenuHints(at paint.Vec) {
	switch u.In.Last {
	case input.Finger:
	case input.Gamepad:
		u.DrawHints(at, u.Screen.W, KeyHint("Move", "Stick"), KeyHint("Choose", "A"))
	default:
		u.DrawHints(at, u.Screen.W, KeyHint("Move", "↑", "↓"), KeyHint("Choose", "Enter"))
	}
}
