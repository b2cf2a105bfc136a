package room

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/graphemes"
)

// The longest texts, in characters as a person sees them: a letter with its accents is
// one, and so is a joined emoji. A text also has at most 4 bytes for each.
const (
	MaxName = 24
	MaxChat = 160
)

// maxMarks is the combining marks kept on one letter. More paint over other lines.
const maxMarks = 3

// CleanText makes text safe to show anywhere: valid UTF-8 on one line, with
// single spaces, without control or direction characters, and cut to limit characters.
func CleanText(text string, limit int) string {
	var out strings.Builder
	marks, gap := 0, false
	for _, r := range text {
		if out.Len() > limit*utf8.UTFMax {
			break
		}
		switch {
		case unicode.IsSpace(r):
			gap = out.Len() > 0
			continue
		case r == utf8.RuneError || unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r):
			continue
		case !unicode.IsMark(r):
			marks = 0
		case marks == maxMarks:
			continue
		default:
			marks++
		}
		if gap {
			out.WriteByte(' ')
		}
		out.WriteRune(r)
		gap = false
	}
	return strings.TrimRight(firstCharacters(out.String(), limit), " ")
}

// firstCharacters cuts text to limit characters, and to utf8.UTFMax bytes for each of those.
func firstCharacters(text string, limit int) string {
	end, characters := 0, graphemes.FromString(text)
	for n := 0; n < limit && characters.Next() && characters.End() <= limit*utf8.UTFMax; n++ {
		end = characters.End()
	}
	return text[:end]
}
