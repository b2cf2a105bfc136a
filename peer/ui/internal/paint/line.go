package paint

import (
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/graphemes"

	"github.com/shunt/shunt/peer/ui/internal/lang"
)

// Unicode's marks that open an isolate whose direction is known. The later
// lines of a wrapped message start with one.
const (
	leftToRightIsolate = '\u2066'
	rightToLeftIsolate = '\u2067'
	firstStrongIsolate = '\u2068'
	endIsolate         = '\u2069'
)

// line is the glyphs of a text, from left to right.
type line struct {
	glyphs []*glyph
	width  float32
}

type lineKey struct {
	text    string
	display bool
}

type paragraphKey struct {
	lineKey
	width float32
}

func isIsolateMark(r rune) bool { return r >= leftToRightIsolate && r <= endIsolate }

// isRightToLeft reports whether r lies in a block that Unicode keeps for such scripts.
func isRightToLeft(r rune) bool {
	return r >= 0x590 && r <= 0x8ff || r >= 0xfb1d && r <= 0xfdff || r >= 0xfe70 && r <= 0xfefe ||
		r >= 0x10800 && r <= 0x10fff || r >= 0x1e800 && r <= 0x1efff
}

// RightToLeft reports whether the first letter of text is written from right to left.
func RightToLeft(text string) bool {
	for _, r := range text {
		if unicode.IsLetter(r) {
			return isRightToLeft(r)
		}
	}
	return false
}

// isWide reports whether r is Chinese or Japanese, where a line may break between any two characters.
func isWide(r rune) bool {
	return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) || r >= 0x3000 && r <= 0x30ff || r >= 0xff00 && r <= 0xffef
}

// joins reports whether a character's shape may depend on its neighbours, as in the scripts of India.
func joins(character string) bool {
	r, _ := utf8.DecodeRuneInString(character)
	return r >= 0x900 && unicode.IsLetter(r) && !isWide(r) && !unicode.In(r, unicode.Latin, unicode.Greek, unicode.Hangul, unicode.Common)
}

// line lays a text out. The game's own words run from left to right; only what
// lies between isolate marks may have the other direction.
func (f *font) line(text string, display bool) line {
	key := lineKey{text, display}
	l, known := f.lines[key]
	if known {
		return l
	}
	for opener := rune(endIsolate); text != ""; {
		part, next := text, rune(0)
		if i := strings.IndexFunc(text, isIsolateMark); i >= 0 {
			var size int
			next, size = utf8.DecodeRuneInString(text[i:])
			part, text = text[:i], text[i+size:]
		} else {
			text = ""
		}
		l.glyphs, opener = f.appendPart(l.glyphs, part, opener, display), next
	}
	for _, g := range l.glyphs {
		l.width += g.advance
	}
	if len(f.lines) >= maxCached {
		clear(f.lines)
	}
	f.lines[key] = l
	return l
}

// appendPart adds the glyphs of the text between the isolate mark opener and the next mark.
func (f *font) appendPart(glyphs []*glyph, part string, opener rune, display bool) []*glyph {
	backward := opener == rightToLeftIsolate || opener == firstStrongIsolate && RightToLeft(part)
	if part != "" && backward || strings.ContainsFunc(part, isRightToLeft) {
		// The shaper needs all of it to put it in order.
		return append(glyphs, f.glyph(glyphKey{text: part, rightToLeft: backward}))
	}
	if display && opener == endIsolate {
		part = lang.Upper(part)
	} else if display {
		part = strings.ToUpper(part)
	}
	var pieces []string
	for characters := graphemes.FromString(part); characters.Next(); {
		character, last := characters.Value(), len(pieces)-1
		switch first, _ := utf8.DecodeRuneInString(character); {
		case unicode.In(first, unicode.Cc, unicode.Cf):
		case last >= 0 && joins(character) && joins(pieces[last]):
			pieces[last] += character
		default:
			pieces = append(pieces, character)
		}
	}
	for _, piece := range pieces {
		glyphs = append(glyphs, f.glyph(glyphKey{text: piece, display: display}))
	}
	return glyphs
}

// fit returns how many bytes of text, in whole characters, fit a width with suffix after them.
func (f *font) fit(text, suffix string, display bool, width float32) int {
	ends := []int{0}
	for characters := graphemes.FromString(text); characters.Next(); {
		ends = append(ends, characters.End())
	}
	tooWide := sort.Search(len(ends), func(i int) bool { return f.line(text[:ends[i]]+suffix, display).width > width })
	return ends[max(tooWide-1, 0)]
}

func (f *font) wrap(text string, display bool, width float32) []string {
	key := paragraphKey{lineKey{text, display}, width}
	lines, known := f.paragraphs[key]
	if known {
		return lines
	}
	for rest := range strings.SplitSeq(text, "\n") {
		for reopen := ""; rest != ""; {
			cut := max(f.fit(reopen+rest, "", display, width)-len(reopen), 0)
			if cut < len(rest) {
				cut = lineBreak(rest, cut)
			}
			lines = append(lines, reopen+rest[:cut])
			reopen, rest = openIsolate(reopen+rest, len(reopen)+cut), strings.TrimLeft(rest[cut:], " ")
		}
	}
	if len(f.paragraphs) >= maxCached {
		clear(f.paragraphs)
	}
	f.paragraphs[key] = slices.Clip(lines)
	return f.paragraphs[key]
}

// lineBreak returns the last place up to most at which text may be broken. A
// word that is longer than the line breaks anywhere.
func lineBreak(text string, most int) int {
	const neverFirst, neverLast = "、。，．！？：；）」』】》〉”’ー…ぁぃぅぇぉっゃゅょァィゥェォッャュョ,.!?:;)", "（「『【《〈“‘("
	best, previous := 0, rune(0)
	characters := graphemes.FromString(text)
	for characters.Next() && characters.Start() <= most {
		r, _ := utf8.DecodeRuneInString(characters.Value())
		wide := (isWide(r) || isWide(previous)) && !strings.ContainsRune(neverFirst, r) && !strings.ContainsRune(neverLast, previous)
		if r == ' ' || wide && r != endIsolate {
			best = characters.Start()
		}
		previous = r
	}
	if characters = graphemes.FromString(text); best == 0 && characters.Next() {
		return max(most, characters.End())
	}
	return best
}

// openIsolate returns the mark that carries on the isolate in which text is cut, or "".
func openIsolate(text string, cut int) string {
	start := strings.LastIndexFunc(text[:cut], isIsolateMark)
	if start < 0 {
		return ""
	}
	switch opener, _ := utf8.DecodeRuneInString(text[start:]); {
	case opener == endIsolate:
		return ""
	case opener == rightToLeftIsolate, opener == firstStrongIsolate && RightToLeft(text[start:]):
		return string(rightToLeftIsolate)
	}
	return string(leftToRightIsolate)
}
