package screen

import (
	"strings"

	"github.com/shunt/shunt/peer/ui/internal/lang"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/widget"
)

const (
	// DialogWidth is in drawing units.
	DialogWidth = 560
	// MaxAddress is the most characters in a typed link, address or path.
	MaxAddress = 500
)

// Message is a screen that tells the player something, and may offer an action.
type Message struct {
	Title, Text string
	// Action labels a button that closes the screen and calls Act.
	Action string
	Act    func()
	// Destructive marks an action that cannot be undone.
	Destructive bool
	// Other, if set, is a second action.
	Other Entry
}

// Frame implements Screen.
func (m *Message) Frame(u *UI) {
	style := paint.Body(18, paint.Ink)
	height := 124 + u.Growth(1)
	if m.Other.Act != nil {
		height += u.Target(44) + Gap
	}
	paragraphs := strings.Split(m.Text, "\n")
	for i := range paragraphs {
		paragraphs[i] = lang.Filled(paragraphs[i])
	}
	text := strings.Join(paragraphs, "\n")
	r := u.TextSheet(m.Title, DialogWidth, height, text, style)
	var other paint.Rect
	if m.Other.Act != nil {
		other = r.Bottom(u.Target(44), Gap)
	}
	buttons := r.Bottom(u.Target(44), Gap)
	u.Paragraph(text, r.Move(0, 4), style)
	if m.Act == nil {
		u.BackButton(buttons.Trail(160, 0), "OK")
		return
	}
	colour := paint.Mint
	if m.Destructive {
		colour = paint.Red
	}
	if !u.BackButton(buttons.Lead(130, 12), "Cancel") && u.ColourButton(buttons, m.Action, m.Action, colour) {
		u.Pop()
		m.Act()
	}
	if m.Other.Act != nil && u.Button(other, m.Other.Label) {
		u.Pop()
		m.Other.Act()
	}
}

// Prompt asks for one line of text.
type Prompt struct {
	Title, Text, Label string
	Field              widget.Field
	// Accept is given the answer once the screen has closed. Check, if set,
	// can reject an answer first.
	Accept func(answer string)
	Check  func(answer string) error
	// Error, if set, is shown in place of Text.
	Error string
}

// Frame implements Screen.
func (p *Prompt) Frame(u *UI) {
	text, style := p.Text, paint.Body(16, paint.Ink)
	if p.Error != "" {
		text, style.Colour = p.Error, ErrorColour
	}
	r := u.TextSheet(p.Title, DialogWidth, 170+u.Growth(2), text, style)
	buttons := r.Bottom(u.Target(44), Gap)
	place := r.Bottom(u.Target(50), Gap)
	u.Paragraph(text, r, style)
	entered := u.TextField(place, p.Label, &p.Field)
	entered = u.ColourButton(buttons.Trail(200, 12), "OK", "OK", paint.Mint) || entered
	if u.BackButton(buttons.Lead(130, 0), "Cancel") || !entered {
		return
	}
	if p.Check != nil {
		if err := p.Check(p.Field.Text()); err != nil {
			p.Error = Sentence(err.Error())
			return
		}
	}
	u.Pop()
	p.Accept(p.Field.Text())
}

// Waiting is a screen that shows until some work ends or the player gives up.
type Waiting struct{ Text string }

// Frame implements Screen.
func (w *Waiting) Frame(u *UI) {
	const width, spinner = 460, 80
	style := paint.Body(19, paint.Ink)
	height := float32(len(u.Wrap(w.Text, style, width-sheetPadding-spinner))) * u.TextSize(style.Size) * paint.Leading
	r := u.Sheet("Hold on", width, 116+u.Growth(1)+max(height, 74))
	u.BackButton(r.Bottom(u.Target(44), Gap).Inset(r.W/2-80, 0), "Cancel")
	u.Spinner(r.Lead(spinner-16, 16).Centre(), 28)
	u.Paragraph(w.Text, r.Move(0, (r.H-height)/2), style)
}

// Entry is a button of a menu.
type Entry struct {
	Label string
	Act   func()
}
