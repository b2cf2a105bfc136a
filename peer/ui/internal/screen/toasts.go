package screen

import (
	"slices"

	"github.com/shunt/shunt/peer/ui/internal/paint"
)

const (
	// maxToasts are shown at once; older ones are dropped.
	maxToasts = 3
	// toastsTop leaves room for a match's clock, in drawing units.
	toastsTop = 62
)

// toast is a short notice that shows over everything and goes by itself.
type toast struct {
	text   string
	colour paint.Colour
	shown  float32
}

// Toast shows a short notice.
func (u *UI) Toast(text string, colour paint.Colour) {
	u.toasts = slices.DeleteFunc(u.toasts, func(t toast) bool { return t.text == text })
	u.toasts = append(u.toasts[max(len(u.toasts)-maxToasts+1, 0):], toast{text, colour, u.Time})
}

// Warn shows an error as a toast.
func (u *UI) Warn(err error) { u.Toast(Sentence(err.Error()), paint.Orange) }

// KeepToastsBelow keeps this frame's toasts off what is drawn above a height.
func (u *UI) KeepToastsBelow(y float32) { u.toastArea.Y = max(u.toastArea.Y, y) }

// KeepToastsLeftOf does the same for what is drawn down the right side.
func (u *UI) KeepToastsLeftOf(x float32) { u.toastArea.W = min(u.toastArea.W, x) }

func (u *UI) drawToasts() {
	// Long ones stay longer, at about twenty letters a second.
	u.toasts = slices.DeleteFunc(u.toasts, func(t toast) bool { return u.Time-t.shown > 2+float32(len(t.text))/20 })
	area := u.toastArea
	y := area.Y + 14
	for _, t := range u.toasts {
		style := paint.Body(17, paint.Ink).Centred()
		width := min(u.Measure(t.text, style)+1, area.W-70)
		height := float32(len(u.Wrap(t.text, style, width))) * u.TextSize(style.Size) * paint.Leading
		r := paint.R((area.W-width)/2, y-24*(1-paint.Pop((u.Time-t.shown)*5)), width, height)
		u.Box(r.Inset(-16, -8).Move(3, 4), 10, paint.Ink)
		u.InkBox(r.Inset(-16, -8), 10, t.colour, 3)
		u.Paragraph(t.text, r, style)
		y += height + 26
	}
}
