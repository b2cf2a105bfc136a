package widget

import (
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/graphemes"
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/shunt/shunt/peer/ui/internal/input"
	"github.com/shunt/shunt/peer/ui/internal/lang"
	"github.com/shunt/shunt/peer/ui/internal/paint"
)

// Field is one line of text that a player edits.
type Field struct {
	// Limit is the most characters it takes, counted as room.CleanText counts them.
	Limit int
	// Hint is shown while it is empty.
	Hint string
	// Secret shows dots in place of the text.
	Secret bool

	// before and after are the text on each side of the caret.
	before, after string
	// composing is what an input method has not settled yet.
	composing string
	selected  bool // all of it
	scroll    int  // the first character shown
	soft      bool // the system's on-screen keyboard is up
}

// Text returns the text.
func (f *Field) Text() string { return f.before + f.after }

// Set replaces the text.
func (f *Field) Set(text string) {
	f.before, f.after, f.selected = "", "", false
	f.Insert(text)
}

// characters splits text into what a person sees as characters.
func characters(text string) (all []string) {
	for each := graphemes.FromString(text); each.Next(); {
		all = append(all, each.Value())
	}
	return all
}

// Insert puts text at the caret. Line breaks and tabs become spaces, other
// control characters are dropped, and so is what passes the limit.
func (f *Field) Insert(text string) {
	text = strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case unicode.IsControl(r), unicode.Is(unicode.Bidi_Control, r):
			return -1
		}
		return r
	}, text)
	if text != "" && f.selected {
		f.Set("")
	}
	for each := graphemes.FromString(text); each.Next(); {
		if whole := f.before + each.Value() + f.after; len(whole) > f.Limit*utf8.UTFMax || len(whole) > f.Limit && len(characters(whole)) > f.Limit {
			return
		}
		f.before += each.Value()
	}
}

// erase deletes the selection, or else the character before (-1) or after (1) the caret.
func (f *Field) erase(way int) {
	before, after := f.before, f.after
	if f.selected {
		f.Set("")
	} else if f.move(way); way < 0 {
		f.after = after
	} else {
		f.before = before
	}
}

// move takes the caret some characters on, or back.
func (f *Field) move(by int) {
	all := characters(f.Text())
	at := min(max(len(characters(f.before))+by, 0), len(all))
	f.before, f.after, f.selected = strings.Join(all[:at], ""), strings.Join(all[at:], ""), false
}

func (k *Kit) edit(f *Field) {
	switch in := k.In; {
	case in.Shortcut("V"), in.Down[ebiten.KeyShift] && in.KeyPressed(ebiten.KeyInsert):
		k.Paste(f)
	case in.Shortcut("A"):
		f.selected = true
	default:
		if in.Repeats(ebiten.KeyBackspace) {
			f.erase(-1)
		}
		f.Insert(string(in.Typed))
	}
	right := 1
	if paint.RightToLeft(f.Text()) {
		right = -1
	}
	switch in := k.In; {
	case in.Repeats(ebiten.KeyDelete):
		f.erase(1)
	case in.Repeats(ebiten.KeyArrowLeft):
		f.move(-right)
	case in.Repeats(ebiten.KeyArrowRight):
		f.move(right)
	case in.KeyPressed(ebiten.KeyHome):
		f.move(-f.Limit)
	case in.KeyPressed(ebiten.KeyEnd):
		f.move(f.Limit)
	}
}

// compose lets the system edit a field: with dead keys, an input method, the emoji
// picker or the on-screen keyboard. It reports whether that has used this frame's keys.
func (k *Kit) compose(f *Field, box paint.Rect) bool {
	field := input.TextField{Before: f.before, After: f.after, At: k.Transform().Apply(box.Left()), Secret: f.Secret, OnScreen: f.soft}
	if f.soft {
		field.Before, field.After = f.Text(), ""
	} else if f.selected {
		field.Before, field.After = "", ""
	}
	edit := k.In.EditText(field)
	if edit.Before != field.Before || edit.After != field.After {
		f.before, f.after, f.selected = "", edit.After, false
		f.Insert(edit.Before)
	}
	f.composing, f.soft = edit.Composing, f.soft && !edit.Dismissed
	return edit.Handled
}

// TextField lets a field be edited while it has the focus, and reports whether
// the player finished it with Enter. A gamepad gets a keyboard drawn on the
// screen, and a finger the system's own.
func (k *Kit) TextField(r paint.Rect, label string, f *Field) (entered bool) {
	u := k.Area(label, r)
	box := k.Row(r, label, u.Focused)
	box = box.Trail(min(box.W, r.W-104), 0).Inset(-3, 5).Move(4, 0)
	switch {
	case u.Focused:
		if k.editing = f; k.edited != f {
			f.move(f.Limit)
		}
		handled := k.focusMoved // The key that brought the focus here is not meant as text.
		// Without a keyboard, the system's editing would raise its on-screen one unasked.
		if f.soft || k.edited == f && k.In.Last != input.Finger && k.In.Last != input.Gamepad {
			handled = k.compose(f, box)
		}
		if !handled {
			k.edit(f)
		}
	case k.focus != label:
		f.soft, f.composing = false, ""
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
	k.drawField(box, f, u.Focused)
	return entered
}

func (k *Kit) drawField(box paint.Rect, f *Field, active bool) {
	k.InkBox(box, 7, paint.White, 2)
	box = box.Inset(9, 0)
	style := paint.Body(min(box.H*0.56, 30), paint.Ink)
	shown := characters(f.before + f.composing + f.after)
	settled, caret := len(characters(f.before)), len(characters(f.before+f.composing))
	if f.Secret {
		shown = characters(strings.Repeat("•", len(shown)))
	}
	text := func(from, to int) string { return lang.Verbatim(strings.Join(shown[from:to], "")) }
	width := func(from, to int) float32 { return k.Measure(text(from, to), style) }
	if f.scroll = min(f.scroll, caret); !active || width(0, len(shown)) <= box.W {
		f.scroll = 0
	}
	if active {
		f.scroll += sort.Search(caret-f.scroll, func(n int) bool { return width(f.scroll+n, caret) <= box.W })
	}
	end := f.scroll + sort.Search(len(shown)-f.scroll, func(n int) bool { return width(f.scroll, f.scroll+n+1) > box.W })
	// place is where the gap before a character is drawn.
	place := func(i int) float32 {
		if paint.RightToLeft(text(f.scroll, end)) {
			return box.X + width(f.scroll, end) - width(f.scroll, max(i, f.scroll))
		}
		return box.X + width(f.scroll, max(i, f.scroll))
	}
	if f.selected && active {
		k.Box(paint.R(box.X-2, box.Y+5, width(f.scroll, end)+4, box.H-10), 3, paint.Sky)
	}
	if len(shown) == 0 {
		k.Text(f.Hint, box.Left().Plus(3, 0), paint.Body(min(style.Size, 19), paint.Grape.Fade(0.55)).Within(box.W))
	}
	k.Text(text(f.scroll, end), box.Left(), style)
	if y := box.Left().Y + style.Size*0.6; f.composing != "" {
		k.Line(paint.V(place(settled), y), paint.V(place(caret), y), 2, paint.Pink)
	}
	if active && paint.Frac(k.Time*1.2) < 0.65 {
		k.Box(paint.Around(paint.V(place(caret), box.Left().Y), 2, style.Size*1.1), 1, paint.Pink)
	}
}
