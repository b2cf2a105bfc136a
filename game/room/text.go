package room

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// The longest texts, in characters.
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
	n, marks, gap := 0, 0, false
	for _, r := range text {
		switch {
		case unicode.IsSpace(r):
			gap = n > 0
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
			n++
		}
		if n++; n > limit {
			break
		}
		if gap {
			out.WriteByte(' ')
		}
		out.WriteRune(r)
		gap = false
	}
	return out.String()
}
