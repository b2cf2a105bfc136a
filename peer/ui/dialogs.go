package ui

import (
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/widget"
)

const dialogWidth = 560

// message is a screen that tells the player something, and may offer an action.
type message struct {
	title, text string
	// action labels a button that closes the screen and calls act.
	action string
	act    func()
	// destructive marks an action that cannot be undone.
	destructive bool
	// other, if set, is a second action.
	other entry
}

func (m *message) frame(a *app) {
	style := paint.Body(18, paint.Ink)
	height := float32(124)
	if m.other.act != nil {
		height += 44 + gap
	}
	r := a.textSheet(m.title, dialogWidth, height, m.text, style)
	var other paint.Rect
	if m.other.act != nil {
		other = r.Bottom(44, gap)
	}
	buttons := r.Bottom(44, gap)
	a.Paragraph(m.text, r.Move(0, 4), style)
	if m.act == nil {
		a.backButton(buttons.Trail(160, 0), "OK")
		return
	}
	colour := paint.Mint
	if m.destructive {
		colour = paint.Red
	}
	if !a.backButton(buttons.Lead(130, 12), "Cancel") && a.Tinted(buttons, m.action, m.action, colour) {
		a.pop()
		m.act()
	}
	if m.other.act != nil && a.Button(other, m.other.label) {
		a.pop()
		m.other.act()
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
	text, style := p.text, paint.Body(16, paint.Ink)
	if p.fault != "" {
		text, style.Colour = p.fault, errorColour
	}
	r := a.textSheet(p.title, dialogWidth, 170, text, style)
	buttons := r.Bottom(44, gap)
	place := r.Bottom(50, gap)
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

// waiting is a screen that shows until some work ends or the player gives up.
type waiting struct{ text string }

func (w *waiting) frame(a *app) {
	r := a.sheet("Hold on", 460, 190)
	a.backButton(r.Bottom(44, gap).Inset(r.W/2-80, 0), "Cancel")
	a.Spinner(r.Lead(64, 16).Centre(), 28)
	a.Text(w.text, r.Left(), paint.Body(19, paint.Ink).Within(r.W))
}
