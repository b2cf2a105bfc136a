package screen

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/peer/ui/internal/lang"
	"github.com/shunt/shunt/peer/ui/internal/paint"
)

// Sentence makes an error's text fit to show, and translates it.
func Sentence(text string) string {
	whole := func(text string) string {
		first, size := utf8.DecodeRuneInString(text)
		if last, _ := utf8.DecodeLastRuneInString(text); !unicode.Is(unicode.Sentence_Terminal, last) {
			text += "."
		}
		return string(unicode.ToUpper(first)) + text[size:]
	}
	if translated := lang.Filled(whole(text)); translated != whole(text) {
		return translated
	}
	// A catalogue may know what failed, and not why.
	if what, why, ok := strings.Cut(text, ": "); ok && lang.T(whole(what)) != whole(what) {
		return lang.T(whole(what)) + " " + lang.Filled(whole(why))
	}
	return lang.T(whole(text))
}

// ClockText is minutes and seconds, rounded up.
func ClockText(t game.Tick) string {
	seconds := (t + game.Second - 1) / game.Second
	return fmt.Sprintf("%d:%02d", seconds/60, seconds%60)
}

// Span is a run of text in one colour. It is drawn as it is, untranslated.
type Span struct {
	Text   string
	Colour paint.Colour
}

// DrawSpans draws a line on a dark plate, aligned on a point.
func (u *UI) DrawSpans(spans []Span, at paint.Vec, size float32, align paint.Align) {
	size = u.TextSize(size)
	var width float32
	for _, s := range spans {
		width += u.Measure(lang.Verbatim(s.Text), paint.Body(size, s.Colour))
	}
	if most := u.Screen.W - 2*Margin - 1.4*size; width > most {
		size, width = size*most/width, most
		defer u.SetSmallestText(u.SetSmallestText(0))
	}
	plate := paint.R(at.X, at.Y-size*0.8, width+1.4*size, size*1.6)
	plate.X -= plate.W * float32(align) / 2
	u.Box(plate, size*0.55, paint.Ink.Fade(0.82))
	pen := plate.Left().Plus(0.7*size, 0)
	for _, s := range spans {
		pen.X += u.Text(lang.Verbatim(s.Text), pen, paint.Body(size, s.Colour))
	}
}

// RoomTitle makes a room's title fit to show. One that nobody chose is its host's name in English words.
func RoomTitle(title string) string {
	if host, byDefault := strings.CutSuffix(title, "'s room"); byDefault {
		return lang.F("%s's room", lang.Verbatim(host))
	}
	return lang.Verbatim(title)
}
