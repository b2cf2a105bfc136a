package paint

import (
	"github.com/hajimehoshi/ebiten/v2"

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
	// Display selects the slanted headline capitals. They cover the Latin and
	// Russian letters of the game's languages, and are not for what players write.
	Display bool
	// Outline is the width of an ink line around the letters, as a share of
	// Size, up to 0.2. Drop is how far its shadow falls, likewise.
	Outline, Drop float32
	// Width, when set, is the most room that the text may take: its letters get
	// narrower and smaller to fit, and it is then cut short.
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

// smallest is how far text shrinks to fit its room, as a share of its size.
const smallest = 0.72

// Letters narrow to the first share of their width before they shrink, and to the second
// after. Many languages need half as much room again as English.
const narrow, narrowest = 0.85, 0.68

// decorativeSize is the size below which text is a detail of a picture, or is growing into view.
const decorativeSize = 9

// SetSmallestText enlarges smaller text to a size in drawing units, as far as its room allows.
// It returns the old limit.
func (c *Canvas) SetSmallestText(size float32) (old float32) {
	old, c.smallestText = c.smallestText, size
	return old
}

// TextSize is the size at which text of a size is drawn, if it has the room.
func (c *Canvas) TextSize(size float32) float32 {
	if size < decorativeSize {
		return size
	}
	return max(size, c.smallestText)
}

// Measure returns the width of text, before any limit. Like all that takes text
// here, it translates it first, unless it is marked with lang.Verbatim.
func (c *Canvas) Measure(text string, s Style) float32 {
	return c.font.line(lang.T(text), s.Display).width * c.TextSize(s.Size) / em
}

// Text draws one line, with the middle of its capitals at the height of at,
// and returns its width.
func (c *Canvas) Text(text string, at Vec, s Style) float32 {
	text = lang.T(text)
	if size := c.TextSize(s.Size); size > s.Size && s.Width > 0 {
		s.Size = Clamp(s.Width*em/max(narrowest*c.font.line(text, s.Display).width, 1), s.Size, size)
	} else {
		s.Size = size
	}
	return c.drawLine(text, at, s)
}

func (c *Canvas) drawLine(text string, at Vec, s Style) float32 {
	shown, squeeze := c.font.line(text, s.Display), float32(1)
	if width := shown.width * s.Size / em; s.Width > 0 && width > s.Width {
		// Text that is at the least size for a phone stays there, if narrowing is enough.
		floor := min(s.Size, c.smallestText, s.Size*s.Width/(narrowest*width))
		legible := min(c.TextSize(s.Size), c.smallestText)
		s.Size = max(s.Size*Clamp(s.Width/(narrow*width), smallest, 1), floor)
		if squeeze = s.Width * em / (shown.width * s.Size); squeeze < narrowest-0.001 {
			s.Size, squeeze = max(s.Size, legible), narrow // What is cut short anyway need not be tiny too.
			shown = c.font.line(text[:c.font.fit(text, "…", s.Display, s.Width*em/(squeeze*s.Size))]+"…", s.Display)
			c.overflow(text)
		}
	}
	width := shown.width * squeeze * s.Size / em
	at.X -= width * float32(s.Align) / 2
	if c.OnText != nil {
		c.OnText(lang.Plain(text), c.transform.Apply(at.Plus(width/2, 0)))
	}
	if c.OnLine != nil {
		c.OnLine(lang.Plain(text), c.transform.Apply(at), c.transform.Apply(at.Plus(width, 0)), s.Size*c.pixels*capHeight/em)
	}
	if size := s.Size * c.pixels; c.OnSmall != nil && size < c.smallestText*c.scale-0.01 {
		c.OnSmall(lang.Plain(text), size)
	}
	t := c.transform.At(at).Scaled(s.Size/em, s.Size/em)
	if s.Display {
		t = t.Slanted(0.18)
	}
	old := c.Use(t.Scaled(squeeze, 1))
	if s.Outline > 0 {
		ink := Ink.Fade(float32(s.Colour&0xff) / 255)
		if s.Drop > 0 {
			c.letters(shown, V(s.Drop*em*0.6, s.Drop*em), ink, s.Outline*em)
		}
		c.letters(shown, Vec{}, ink, s.Outline*em)
	}
	c.letters(shown, Vec{}, s.Colour, 0)
	c.pictures(shown, s.Colour)
	c.Use(old)
	return width
}

// Describe gives OnText the words for a picture.
func (c *Canvas) Describe(text string, at Vec) {
	if c.OnText != nil {
		c.OnText(lang.T(text), c.transform.Apply(at))
	}
}

func (c *Canvas) overflow(text string) {
	if c.OnOverflow != nil {
		c.OnOverflow(lang.Plain(text))
	}
}

func (c *Canvas) letters(l line, pen Vec, colour Colour, grow float32) {
	v := c.tint(colour, fieldSpan*c.pixels, grow*c.pixels, letterMark, 0)
	pen.Y += capHeight / 2
	// Most of a field is blank unless it is outlined, and need not be shaded.
	trim := max(reach-grow-1/c.pixels, 0.5)
	for _, g := range l.glyphs {
		if g.render != nil {
			g.render()
			g.render = nil
		}
		c.sprite(lettering, v, g.field, pen, trim)
		pen.X += g.advance
	}
}

// pictures draws a line's emoji, which take only the opacity of colour.
func (c *Canvas) pictures(l line, colour Colour) {
	v, pen := c.tint(colour, min(0.25/c.pixels, 1), 0, 0, 0), V(0, capHeight/2)
	for _, g := range l.glyphs {
		c.sprite(pictured, v, g.picture, pen, 1.5)
		pen.X += g.advance
	}
}

// sprite draws part of the atlas, without a margin of trim texels.
func (c *Canvas) sprite(m material, v ebiten.Vertex, s sprite, pen Vec, trim float32) {
	if s.source.Empty() {
		return
	}
	from := V(float32(s.source.Min.X)+trim, float32(s.source.Min.Y)+trim)
	size := V(float32(s.source.Dx())-2*trim, float32(s.source.Dy())-2*trim)
	low := pen.Add(s.corner).Plus(trim, trim)
	c.quad(m, v, low, low.Add(size), from, from.Add(size))
}

// Wrap breaks text into lines of at most a width, between words where it can.
// The result is shared, and must not be changed.
func (c *Canvas) Wrap(text string, s Style, width float32) []string {
	return c.font.wrap(lang.T(text), s.Display, width*em/c.TextSize(s.Size))
}

// Leading is the distance between lines, as a share of the text's size.
const Leading = 1.3

// Paragraph draws wrapped text from the top of r and returns the height used.
// Text that is too long shrinks a little, and then loses its last lines.
func (c *Canvas) Paragraph(text string, r Rect, s Style) float32 {
	fits := func(lines int) bool { return float32(lines-1)*s.Size*Leading+s.Size <= r.H }
	wrap := func() []string { return c.font.wrap(lang.T(text), s.Display, r.W*em/s.Size) }
	least := s.Size * smallest
	s.Size = c.TextSize(s.Size)
	lines := wrap()
	for !fits(len(lines)) && s.Size*0.9 >= least {
		s.Size *= 0.9
		lines = wrap()
	}
	for i, line := range lines {
		if !fits(i + 1) {
			c.overflow(lang.T(text))
			return float32(i) * s.Size * Leading
		}
		c.drawLine(line, V(r.X+r.W*float32(s.Align)/2, r.Y+(float32(i)+0.5)*s.Size*Leading), s)
	}
	return float32(len(lines)) * s.Size * Leading
}
