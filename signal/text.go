package signal

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/graphemes"
)

// Limits on players' text, in characters as a person sees them. A text also has at most 4 bytes for each.
const (
	MaxName  = 24
	MaxTitle = 48
	maxMarks = 3 // combining marks on one letter; more paint over other lines
)

// CleanText makes untrusted text fit one line of a screen, page or log. It
// drops control, direction and invisible characters, folds white space, and
// keeps at most limit characters. It keeps the joiners that emoji, Persian and
// the scripts of India need. Markup is left alone: pages escape it.
func CleanText(s string, limit int) string {
	var out []rune
	marks, last := 0, ' '
	for _, r := range s {
		if len(out) > limit*utf8.UTFMax {
			break
		}
		switch {
		case unicode.IsSpace(r):
			if r = ' '; last == ' ' {
				continue
			}
		case continues(last, r):
		case invisible(r):
			continue
		case unicode.IsMark(r):
			if marks++; marks > maxMarks || len(out) == 0 {
				continue
			}
		default:
			marks = 0
		}
		out, last = append(out, r), r
	}
	return strings.TrimRight(firstCharacters(string(out), limit), " ")
}

// continues reports whether r is invisible, but changes how last is drawn.
func continues(last, r rune) bool {
	const nonJoiner, joiner, blackFlag = '\u200c', '\u200d', '🏴'
	isTag := func(r rune) bool { return r >= 0xe0020 && r <= 0xe007f } // They spell the flags of Wales and the like.
	if isTag(r) {
		return last == blackFlag || isTag(last)
	}
	// Latin, Greek and Cyrillic, which come before Arabic, have no use for joiners.
	return (r == nonJoiner || r == joiner) && last >= 0x600 && unicode.IsGraphic(last)
}

// firstCharacters cuts text to limit characters, and to utf8.UTFMax bytes for each of those.
func firstCharacters(text string, limit int) string {
	end, characters := 0, graphemes.FromString(text)
	for n := 0; n < limit && characters.Next() && characters.End() <= limit*utf8.UTFMax; n++ {
		end = characters.End()
	}
	return text[:end]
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
