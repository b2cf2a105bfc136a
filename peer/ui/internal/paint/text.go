package paint

import (
	"strings"
	"unicode/utf8"

	"github.com/shunt/shunt/peer/ui/internal/lang"
)

// Align says which part of a line of text lies at its position.
type Align uint8

// The alignments.
const (
	Start Align = iota
	Middle
	End
)

// Style is how text looks.
type Style struct {
	Size   float32
	Colour Colour
	Align  Align
	// Display selects the slanted headline capitals. They cover only ASCII,
	// so they are not for what players write.
	Display bool
	// Outline is the width of an ink line around the letters, as a share of
	// Size, up to 0.2. Drop is how far its shadow falls, likewise.
	Outline, Drop float32
	// Width, when set, is the most room that the text may take: it shrinks a
	// little to fit, and is then cut short.
	Width float32
}

// Body returns the style of ordinary text.
func Body(size float32, colour Colour) Style { return Style{Size: size, Colour: colour} }

// Headline returns the style of inked display text.
func Headline(size float32, colour Colour) Style {
	return Style{Size: size, Colour: colour, Display: true, Outline: 0.11, Drop: 0.08}
}

// Label returns the style of flat display text.
func Label(size float32, colour Colour) Style {
	return Style{Size: size, Colour: colour, Display: true}
}

// Centred returns the style aligned on its middle.
func (s Style) Centred() Style { s.Align = Middle; return s }

// Ended returns the style aligned on its end.
func (s Style) Ended() Style { s.Align = End; return s }

// Inked returns the style with an outline that keeps it legible on anything.
func (s Style) Inked() Style { s.Outline = 0.17; return s }

// Within returns the style limited to a width.
func (s Style) Within(width float32) Style { s.Width = max(width, 1); return s }

// Measure returns the width of text, before any limit.
func (c *Canvas) Measure(text string, s Style) float32 {
	var width float32
	for _, r := range text {
		width += c.font.glyph(r, s.Display).advance
	}
	return width * s.Size / em
}

// Text draws one line, with the middle of its capitals at the height of at,
// and returns its width.
func (c *Canvas) Text(text string, at Vec, s Style) float32 {
	shown, width := text, c.Measure(text, s)
	if s.Width > 0 && width > s.Width {
		s.Size *= max(s.Width/width, 0.72)
		if c.Measure(text, s) > s.Width+0.01 {
			shown = c.prefix(text, s, s.Width-c.Measure("…", s)) + "…"
		}
		width = c.Measure(shown, s)
	}
	at.X -= width * float32(s.Align) / 2
	if c.OnText != nil {
		c.OnText(lang.Plain(text), c.transform.Apply(at.Plus(width/2, 0)))
	}
	t := c.transform.At(at).Scaled(s.Size/em, s.Size/em)
	if s.Display {
		t = t.Slanted(0.18)
	}
	old := c.Use(t)
	if s.Outline > 0 {
		ink := Ink.Fade(float32(s.Colour&0xff) / 255)
		if s.Drop > 0 {
			c.letters(shown, s.Display, V(s.Drop*em*0.6, s.Drop*em), ink, s.Outline*em)
		}
		c.letters(shown, s.Display, Vec{}, ink, s.Outline*em)
	}
	c.letters(shown, s.Display, Vec{}, s.Colour, 0)
	c.Use(old)
	return width
}

func (c *Canvas) letters(text string, display bool, pen Vec, colour Colour, grow float32) {
	v := c.tint(colour, fieldSpan*c.pixels, grow*c.pixels, 0, 0)
	pen.Y += capHeight / 2
	// Most of a field is blank unless it is outlined, and need not be shaded.
	trim := max(reach-grow-1/c.pixels, 0.5)
	for _, r := range text {
		g := c.font.glyph(r, display)
		if !g.source.Empty() {
			from := V(float32(g.source.Min.X)+trim, float32(g.source.Min.Y)+trim)
			size := V(float32(g.source.Dx())-2*trim, float32(g.source.Dy())-2*trim)
			low := pen.Add(g.corner).Plus(trim, trim)
			c.quad(lettering, v, low, low.Add(size), from, from.Add(size))
		}
		pen.X += g.advance
	}
}

// prefix returns as much of text as fits a width.
func (c *Canvas) prefix(text string, s Style, width float32) string {
	for i, r := range text {
		if width -= c.font.glyph(r, s.Display).advance * s.Size / em; width < 0 {
			return text[:i]
		}
	}
	return text
}

// Wrap breaks text into lines of at most a width, at spaces where it can.
func (c *Canvas) Wrap(text string, s Style, width float32) []string {
	var lines []string
	for rest := range strings.SplitSeq(text, "\n") {
		for rest != "" {
			cut := len(c.prefix(rest, s, width))
			if space := strings.LastIndexByte(rest[:min(cut+1, len(rest))], ' '); cut < len(rest) && space > 0 {
				cut = space
			}
			if cut == 0 {
				_, cut = utf8.DecodeRuneInString(rest)
			}
			lines, rest = append(lines, rest[:cut]), strings.TrimLeft(rest[cut:], " ")
		}
	}
	return lines
}

// Leading is the distance between lines, as a share of the text's size.
const Leading = 1.3

// Paragraph draws wrapped text from the top of r, as many lines as fit, and
// returns the height used.
func (c *Canvas) Paragraph(text string, r Rect, s Style) float32 {
	var used float32
	for _, line := range c.Wrap(text, s, r.W) {
		if used+s.Size > r.H {
			break
		}
		c.Text(line, V(r.X+r.W*float32(s.Align)/2, r.Y+used+s.Size*Leading/2), s)
		used += s.Size * Leading
	}
	return used
}
