package ui

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/widget"
)

const (
	row = widget.RowHeight
	gap = widget.Gap
	// margin is kept clear around the edge of the window.
	margin = 14
	// maxToasts are shown at once; older ones make way.
	maxToasts = 3
)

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

// backButton closes the top screen when it, Escape or a gamepad's B is pressed.
func (a *app) backButton(r paint.Rect, label string) bool {
	if a.Button(r, label) || a.Back() {
		a.pop()
		return true
	}
	return false
}

// note is the style of small explanations on a panel.
func note() paint.Style { return paint.Body(14.5, paint.Grape) }

// sentence makes an error's text fit to show.
func sentence(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + strings.TrimSuffix(text[size:], ".") + "."
}

// message is a screen that tells the player something, and may offer an action.
type message struct {
	title, text string
	// action labels a button that closes the screen and calls act.
	action string
	act    func()
}

func (m *message) frame(a *app) {
	style := paint.Body(18, paint.Ink)
	width := min(560, a.Screen.W-2*margin)
	lines := len(a.Wrap(m.text, style, width-36))
	r := a.sheet(m.title, width, 124+float32(lines)*style.Size*paint.Leading)
	buttons := r.Bottom(44, gap)
	a.Paragraph(m.text, r.Move(0, 4), style)
	if m.act == nil {
		a.backButton(buttons.Trail(160, 0), "OK")
		return
	}
	if !a.backButton(buttons.Lead(130, 12), "Cancel") && a.Tinted(buttons, m.action, m.action, paint.Mint) {
		a.pop()
		m.act()
	}
}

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

// prompt asks for one line of text.
type prompt struct {
	title, text, label string
	field              widget.Field
	// accept is given the answer once the screen has closed. check, if set,
	// can turn an answer down first.
	accept func(answer string)
	check  func(answer string) error
	fault  string
}

func (p *prompt) frame(a *app) {
	r := a.sheet(p.title, 560, 244)
	buttons := r.Bottom(44, gap)
	place, text, style := r.Bottom(50, gap), p.text, paint.Body(16, paint.Ink)
	if p.fault != "" {
		text, style.Colour = p.fault, errorColour
	}
	a.Paragraph(text, r, style)
	entered := a.TextField(place, p.label, &p.field)
	entered = a.Tinted(buttons.Trail(200, 12), "OK", "OK", paint.Mint) || entered
	if a.backButton(buttons.Lead(130, 0), "Cancel") || !entered {
		return
	}
	if p.check != nil {
		if err := p.check(p.field.Text()); err != nil {
			p.fault = sentence(err.Error())
			return
		}
	}
	a.pop()
	p.accept(p.field.Text())
}

// errorColour is a red dark enough to read on paper.
const errorColour paint.Colour = 0xc4123cff
