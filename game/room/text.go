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

// CleanText makes text safe to show anywhere: valid UTF-8 on one line, with
// single spaces, without control or direction characters, and cut to limit characters.
func CleanText(text string, limit int) string {
	var out strings.Builder
	n, gap := 0, false
	for _, r := range text {
		switch {
		case unicode.IsSpace(r):
			gap = n > 0
			continue
		case r == utf8.RuneError || unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r):
			continue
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
