package ui

import (
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/widget"
)

const (
	row = widget.RowHeight
	gap = widget.Gap
	// margin is kept clear around the edge of the window.
	margin = 14
)

// errorColour is a red dark enough to read on paper.
const errorColour paint.Colour = 0xc4123cff

// note is the style of small explanations on a panel.
func note() paint.Style { return paint.Body(14.5, paint.Grape) }

// sheet dims what is behind and draws a titled panel, as large as fits. It
// returns the space on it.
func (a *app) sheet(title string, w, h float32) paint.Rect {
	a.Shade(0.7)
	r := paint.Around(a.Screen.Centre().Plus(-2, 10), min(w, a.Screen.W-2*margin), min(h, a.Screen.H-56))
	space := a.Panel(r)
	style := paint.Headline(30, paint.White).Centred().Within(r.W - 90)
	plate := paint.R(r.X+18, r.Y-26, min(a.Measure(title, style)+50, r.W-36), 48)
	a.Slab(plate, paint.Pink, 4)
	a.Text(title, plate.Centre().Plus(0, -1), style)
	space.Top(20, 0)
	return space
}

// textSheet is a sheet with room for a text, on top of a height.
func (a *app) textSheet(title string, w, h float32, text string, style paint.Style) paint.Rect {
	const padding = 36
	lines := len(a.Wrap(text, style, min(w, a.Screen.W-2*margin)-padding))
	return a.sheet(title, w, h+float32(lines)*style.Size*paint.Leading)
}

// backButton closes the top screen when it, Escape or a gamepad's B is pressed.
func (a *app) backButton(r paint.Rect, label string) bool {
	if a.Button(r, label) || a.Back() {
		a.pop()
		return true
	}
	return false
}

// tall picks one of two sizes by which way up the window is.
func (a *app) tall(landscape, portrait float32) float32 {
	if a.Portrait() {
		return portrait
	}
	return landscape
}

// halves splits r side by side, or on a tall screen at a height.
func (a *app) halves(r paint.Rect, height float32) (first, second paint.Rect) {
	if a.Portrait() {
		return r.Top(height, gap), r
	}
	return r.Column(0, 2, 20), r.Column(1, 2, 20)
}

// drawEmpty stands in for a list that has no rows.
func (a *app) drawEmpty(r paint.Rect, text string, busy bool) {
	a.Box(r, 12, paint.Sand)
	if busy {
		a.Spinner(r.Centre().Plus(0, -26), 16)
	}
	a.Paragraph(text, paint.R(r.X+20, r.Centre().Y-4, r.W-40, r.H/2), note().Centred())
}
