package screen

import (
	"slices"

	"github.com/shunt/shunt/peer/ui/internal/input"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/widget"
)

// Sizes in drawing units.
const (
	RowHeight = widget.RowHeight
	Gap       = widget.Gap
	// Margin is kept clear around the edge of the window.
	Margin = 14
	// sheetPadding is how much narrower the space on a sheet is than the sheet.
	sheetPadding = 36
)

// ErrorColour is a red dark enough to read on paper.
const ErrorColour paint.Colour = 0xc4123cff

// Note is the style of small explanations on a panel.
func Note() paint.Style { return paint.Body(14.5, paint.Grape) }

// Sheet dims what is behind and draws a titled panel, as large as fits. It returns
// the space on it. For a finger it keeps its height, and scrolls if that is too much.
func (u *UI) Sheet(title string, w, h float32) paint.Rect {
	u.Shade(0.7)
	u.toastArea = u.Screen // Over the title, they hide no control.
	fits := min(h, u.Screen.H-56)
	r := paint.Around(u.Screen.Centre().Plus(-2, 10), u.sheetWidth(w), fits)
	if u.In.Last == input.Finger && h > fits {
		u.Scroll(&u.scrolled, h-fits)
		bar := paint.R(r.X+r.W+7, r.Y+u.scrolled*fits/h, 6, fits*fits/h)
		r.Y, r.H = r.Y-u.scrolled, h
		defer u.Box(bar, 3, paint.Yellow)
	}
	space := u.Panel(r)
	style := paint.Headline(30, paint.White).Centred().Within(r.W - 90)
	plate := paint.R(r.X+18, r.Y-26, min(u.Measure(title, style)+50, r.W-36), 48)
	u.Slab(plate, paint.Pink, 4)
	u.Text(title, plate.Centre().Plus(0, -1), style)
	space.Top(20, 0)
	return space
}

// sheetWidth widens a sheet as its text grows for a finger, as far as the window allows.
func (u *UI) sheetWidth(w float32) float32 {
	return min(w*u.TextSize(Note().Size)/Note().Size, u.Screen.W-2*Margin)
}

// NoteRow cuts a line of small explanation off the top of r. For a finger it has room for two.
func (u *UI) NoteRow(r *paint.Rect, text string, style paint.Style) {
	u.Caption(text, r.Top(24+u.Growth(0.6), 5).Left().Plus(12, 0), style.Within(r.W-12))
}

// TextSheet is a sheet with room for a text, on top of a height.
func (u *UI) TextSheet(title string, w, h float32, text string, style paint.Style) paint.Rect {
	lines := len(u.Wrap(text, style, u.sheetWidth(w)-sheetPadding))
	return u.Sheet(title, w, h+float32(lines)*u.TextSize(style.Size)*paint.Leading)
}

// BackButton closes the top screen when it, Escape or a gamepad's B is pressed.
func (u *UI) BackButton(r paint.Rect, label string) bool {
	if u.Button(r, label) || u.Back() {
		u.Pop()
		return true
	}
	return false
}

// TargetRow cuts a row for a control off the top of r, and the gap after it.
func (u *UI) TargetRow(r *paint.Rect) paint.Rect { return r.Top(u.Target(RowHeight), Gap) }

// ByShape picks one of two sizes by which way up the window is.
func (u *UI) ByShape(landscape, portrait float32) float32 {
	if u.Portrait() {
		return portrait
	}
	return landscape
}

// Halves splits r side by side, or on a tall screen at a height.
func (u *UI) Halves(r paint.Rect, height float32) (first, second paint.Rect) {
	if u.Portrait() {
		return r.Top(height, Gap), r
	}
	return r.Column(0, 2, 20), r.Column(1, 2, 20)
}

// DrawEmpty is shown in place of a list that has no rows.
func (u *UI) DrawEmpty(r paint.Rect, text string, busy bool) {
	u.Box(r, 12, paint.Sand)
	if busy {
		u.Spinner(r.Centre().Plus(0, -26), 16)
	}
	u.Paragraph(text, paint.R(r.X+20, r.Centre().Y-4, r.W-40, r.H/2), Note().Centred())
}

// Cycle returns the choice a step along from the current one, going round.
func Cycle[T comparable](choices []T, current T, step int) T {
	if step == 0 {
		return current
	}
	return choices[(max(slices.Index(choices, current), 0)+step+len(choices))%len(choices)]
}
