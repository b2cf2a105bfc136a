package widget

import (
	"slices"
	"strings"
	"unicode"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/shunt/shunt/peer/ui/internal/input"
	"github.com/shunt/shunt/peer/ui/internal/paint"
)

// Field is one line of text that a player edits.
type Field struct {
	// Limit is the most characters it takes.
	Limit int
	// Hint is shown while it is empty.
	Hint string
	// Secret shows dots in place of the text.
	Secret bool

	text     []rune
	caret    int
	selected bool // all of it
	scroll   int  // the first character shown
	soft     bool // the system's on-screen keyboard is up
}

// Text returns the text.
func (f *Field) Text() string { return string(f.text) }

// Set replaces the text.
func (f *Field) Set(text string) {
	f.text, f.caret, f.selected = f.text[:0], 0, false
	f.Insert(text)
}

// Insert puts text at the caret. Line breaks and tabs become spaces, other
// control characters are dropped, and so is what passes the limit.
func (f *Field) Insert(text string) {
	for _, r := range text {
		if unicode.IsSpace(r) {
			r = ' '
		}
		if unicode.IsControl(r) {
			continue
		}
		if f.selected {
			f.Set("")
		}
		if len(f.text) >= f.Limit {
			return
		}
		f.text = slices.Insert(f.text, f.caret, r)
		f.caret++
	}
}

// erase deletes the character at i, or the selection.
func (f *Field) erase(i int) {
	if f.selected {
		f.Set("")
	} else if i >= 0 && i < len(f.text) {
		f.text, f.caret = slices.Delete(f.text, i, i+1), i
	}
}

func (f *Field) moveTo(i int) { f.caret, f.selected = min(max(i, 0), len(f.text)), false }

func (k *Kit) edit(f *Field) {
	switch in := k.In; {
	case in.Shortcut("V"), in.Down[ebiten.KeyShift] && in.KeyPressed(ebiten.KeyInsert):
		k.Paste(f)
	case in.Shortcut("A"):
		f.selected = true
	default:
		if in.Repeats(ebiten.KeyBackspace) {
			f.erase(f.caret - 1)
		}
		f.Insert(string(in.Typed))
	}
	switch in := k.In; {
	case in.Repeats(ebiten.KeyDelete):
		f.erase(f.caret)
	case in.Repeats(ebiten.KeyArrowLeft):
		f.moveTo(f.caret - 1)
	case in.Repeats(ebiten.KeyArrowRight):
		f.moveTo(f.caret + 1)
	case in.KeyPressed(ebiten.KeyHome):
		f.moveTo(0)
	case in.KeyPressed(ebiten.KeyEnd):
		f.moveTo(len(f.text))
	}
}

// TextField lets a field be edited while it has the focus, and reports whether
// the player finished it with Enter. A gamepad gets a keyboard drawn on the
// screen, and a finger the system's own.
func (k *Kit) TextField(r paint.Rect, label string, f *Field) (entered bool) {
	u := k.Area(label, r)
	box := k.Row(r, label, u.Focused)
	box = box.Trail(min(box.W, r.W-104), 0).Inset(-3, 5).Move(4, 0)
	var composing string
	switch {
	case u.Focused:
		if k.editing = f; k.edited != f {
			f.moveTo(len(f.text))
		}
		handled := k.focusMoved // The key that brought the focus here is not meant as text.
		if f.soft {
			soft := k.In.SoftKeyboard(input.SoftField{Text: f.Text(), At: k.Transform().Apply(box.Left()), Secret: f.Secret})
			if soft.Text != f.Text() {
				f.Set(soft.Text)
			}
			composing, handled, f.soft = soft.Composing, soft.Handled, !soft.Dismissed
		}
		if !handled {
			k.edit(f)
		}
	case k.focus != label:
		f.soft = false
	}
	switch {
	case u.pointed:
		f.soft = k.In.Last == input.Finger
	case u.Clicked && k.In.Last == input.Gamepad:
		k.keyboard = keyboard{field: f, owner: label}
		k.Focus("")
	case u.Clicked && k.In.Entered():
		entered, f.soft = true, false
	}
	if k.keyboard.finished == f {
		entered, k.keyboard.finished = true, nil
	}
	k.drawField(box, f, composing, u.Focused)
	return entered
}

func (k *Kit) drawField(box paint.Rect, f *Field, composing string, active bool) {
	k.InkBox(box, 7, paint.White, 2)
	box = box.Inset(9, 0)
	style := paint.Body(min(box.H*0.56, 30), paint.Ink)
	shown := slices.Insert(slices.Clone(f.text), f.caret, []rune(composing)...)
	caret := f.caret + len(shown) - len(f.text)
	if f.Secret {
		shown = []rune(strings.Repeat("•", len(shown)))
	}
	width := func(from, to int) float32 { return k.Measure(string(shown[from:to]), style) }
	if f.scroll = min(f.scroll, caret); !active || width(0, len(shown)) <= box.W {
		f.scroll = 0
	}
	for active && f.scroll < caret && width(f.scroll, caret) > box.W {
		f.scroll++
	}
	end := f.scroll
	for end < len(shown) && width(f.scroll, end+1) <= box.W {
		end++
	}
	if f.selected && active {
		k.Box(paint.R(box.X-2, box.Y+5, width(f.scroll, end)+4, box.H-10), 3, paint.Sky)
	}
	if len(shown) == 0 {
		k.Text(f.Hint, box.Left().Plus(3, 0), paint.Body(min(style.Size, 19), paint.Grape.Fade(0.55)).Within(box.W))
	}
	k.Text(string(shown[f.scroll:end]), box.Left(), style)
	if active && paint.Frac(k.Time*1.2) < 0.65 {
		k.Box(paint.Around(box.Left().Plus(width(f.scroll, caret), 0), 2, style.Size*1.1), 1, paint.Pink)
	}
}
