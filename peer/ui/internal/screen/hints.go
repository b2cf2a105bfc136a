package screen

import (
	"slices"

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

// hintGap is the space around each hint of a bar.
const hintGap = 14

func (u *UI) hintsWidth(hints []Hint) float32 {
	width := float32(hintGap)
	for _, h := range hints {
		for _, key := range h.keys {
			width += u.KeyCapWidth(key) + 3
		}
		width += 3 + u.Measure(h.does, h.style()) + hintGap
	}
	return width
}

// WrapHints breaks up the rows of sentences that DrawHints would have to shrink to a width.
func (u *UI) WrapHints(rows [][]Hint, most float32) (wrapped [][]Hint) {
	for _, row := range rows {
		if u.hintsWidth(row) <= most || slices.ContainsFunc(row, func(h Hint) bool { return h.keys != nil }) {
			wrapped = append(wrapped, row)
			continue
		}
		for _, h := range row {
			for _, line := range u.Wrap(h.does, h.style(), most-2*hintGap-3) {
				wrapped = append(wrapped, []Hint{KeyHint(lang.Verbatim(line))})
			}
		}
	}
	return wrapped
}

// DrawHints draws a bar of hints around a point, shrunk if needed to a width.
func (u *UI) DrawHints(at paint.Vec, most float32, hints ...Hint) {
	width := u.hintsWidth(hints)
	fit := min(most/width, 1)
	flat := u.Use(u.Transform().At(at).Scaled(fit, fit))
	u.Box(paint.Around(paint.Vec{}, width, 33), 11, paint.Night.Fade(0.86))
	pen := paint.V(hintGap-width/2, 0)
	for _, h := range hints {
		for _, key := range h.keys {
			pen.X += u.KeyCap(pen.Plus(0, -1), key) + 3
		}
		pen.X += 3 + u.Text(h.does, pen.Plus(3, 0), h.style()) + hintGap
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
