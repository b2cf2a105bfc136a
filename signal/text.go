package signal

import (
	"strings"
	"unicode"
)

// Limits on players' text, in characters.
const (
	MaxName  = 24
	MaxTitle = 48
	maxMarks = 3 // combining marks on one letter; more paint over other lines
)

// CleanText makes untrusted text fit one line of a screen, page or log. It
// drops control, direction and invisible characters, folds white space, and
// keeps at most limit characters. Markup is left alone: pages escape it.
func CleanText(s string, limit int) string {
	var out []rune
	marks := 0
	for _, r := range s {
		if len(out) >= limit {
			break
		}
		switch {
		case unicode.IsSpace(r):
			if len(out) > 0 && out[len(out)-1] != ' ' {
				out = append(out, ' ')
			}
		case invisible(r):
		case unicode.IsMark(r):
			if marks++; marks <= maxMarks && len(out) > 0 {
				out = append(out, r)
			}
		default:
			out, marks = append(out, r), 0
		}
	}
	return strings.TrimRight(string(out), " ")
}

func invisible(r rune) bool {
	const brailleBlank = 0x2800
	return !unicode.IsGraphic(r) || r == unicode.ReplacementChar || r == brailleBlank ||
		unicode.Is(unicode.Other_Default_Ignorable_Code_Point, r)
}

// Cleaned returns the listing with its text and numbers within their limits.
func (l Listing) Cleaned() Listing {
	const maxMode, maxPlayers = 24, 4 * MaxMembers
	l.Name, l.Mode, l.Rules = CleanText(l.Name, MaxTitle), CleanText(l.Mode, maxMode), CleanText(l.Rules, maxMode)
	l.Players, l.Capacity = min(max(l.Players, 0), maxPlayers), min(max(l.Capacity, 0), maxPlayers)
	return l
}
