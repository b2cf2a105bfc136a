package ui

import (
	"slices"

	"github.com/shunt/shunt/peer/ui/internal/paint"
)

// maxToasts are shown at once; older ones make way.
const maxToasts = 3

// toast is a short notice that shows over everything and goes by itself.
type toast struct {
	text   string
	colour paint.Colour
	shown  float32
}

func (a *app) toast(text string, colour paint.Colour) {
	a.toasts = slices.DeleteFunc(a.toasts, func(t toast) bool { return t.text == text })
	a.toasts = append(a.toasts[max(len(a.toasts)-maxToasts+1, 0):], toast{text, colour, a.Time})
}

func (a *app) warn(err error) { a.toast(sentence(err.Error()), paint.Orange) }

func (a *app) drawToasts() {
	// Long ones stay longer, at about twenty letters a second.
	a.toasts = slices.DeleteFunc(a.toasts, func(t toast) bool { return a.Time-t.shown > 2+float32(len(t.text))/20 })
	y := float32(76)
	for _, t := range a.toasts {
		style := paint.Body(17, paint.Ink).Centred()
		width := min(a.Measure(t.text, style)+1, a.Screen.W-70)
		height := float32(len(a.Wrap(t.text, style, width))) * style.Size * paint.Leading
		r := paint.R((a.Screen.W-width)/2, y-24*(1-paint.Pop((a.Time-t.shown)*5)), width, height)
		a.Box(r.Inset(-16, -8).Move(3, 4), 10, paint.Ink)
		a.InkBox(r.Inset(-16, -8), 10, t.colour, 3)
		a.Paragraph(t.text, r, style)
		y += height + 26
	}
}
