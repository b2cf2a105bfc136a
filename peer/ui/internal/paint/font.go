package paint

import (
	"math"

	xfont "golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
)

// Letters are kept as distance fields, so that one picture of each serves
// every size, weight and outline.
const (
	em = 40 // texels in the font's size
	// reach is how far outside a letter its field extends, in texels. A field
	// is 0 there and 0.75 on the letter's edge.
	reach     = 9
	fieldSpan = reach / 0.75
	capHeight = 0.72 * em
	// maxCached is how many glyphs, lines or paragraphs are remembered.
	maxCached = 4096
)

// glyph is a letter, or a word whose letters must be shaped together. Lengths are in texels.
type glyph struct {
	advance float32
	// field is drawn in the text's colour, and picture (an emoji) in its own.
	field, picture sprite
	// render makes those two when they are first drawn, and is then nil.
	render func()
}

// glyphKey names a glyph.
type glyphKey struct {
	text                 string
	display, rightToLeft bool
}

type segment struct{ from, to Vec }

// font makes glyphs on first use: from the headline alphabet, the built-in
// face, or else the system's fonts.
type font struct {
	body   *sfnt.Font
	buffer sfnt.Buffer
	system systemFonts
	atlas  atlas
	// language is the one that the caches were filled in. It decides capitals,
	// and the shapes of Chinese characters.
	language   string
	glyphs     map[glyphKey]*glyph
	lines      map[lineKey]line
	paragraphs map[paragraphKey][]string
}

func newFont() *font {
	body, err := sfnt.Parse(gobold.TTF)
	if err != nil {
		panic(err) // The font is compiled in.
	}
	return &font{body: body, glyphs: map[glyphKey]*glyph{}, lines: map[lineKey]line{}, paragraphs: map[paragraphKey][]string{}}
}

// beginFrame starts afresh if the atlas is full or the language has changed.
func (f *font) beginFrame(language string) {
	if f.atlas.full || language != f.language || len(f.glyphs) > maxCached {
		f.atlas, f.language = atlas{}, language
		clear(f.glyphs)
		clear(f.lines)
		clear(f.paragraphs)
	}
}

func (f *font) glyph(key glyphKey) *glyph {
	if g := f.glyphs[key]; g != nil {
		return g
	}
	var g *glyph
	if strokes := displayStrokes(key.text); key.display && strokes != "" {
		g = f.displayGlyph(strokes)
	} else if index := f.bodyIndex(key.text); index != 0 {
		g = f.bodyGlyph(index)
	} else {
		g = f.systemGlyph(key)
	}
	f.glyphs[key] = g
	return g
}

// bodyIndex finds one letter in the built-in face, or returns 0.
func (f *font) bodyIndex(text string) sfnt.GlyphIndex {
	letters := []rune(text)
	if len(letters) != 1 {
		return 0
	}
	index, _ := f.body.GlyphIndex(&f.buffer, letters[0]) // An error leaves 0.
	return index
}

func (f *font) bodyGlyph(index sfnt.GlyphIndex) *glyph {
	advance, _ := f.body.GlyphAdvance(&f.buffer, index, fixed.I(em), xfont.HintingNone)
	g := &glyph{advance: float32(advance) / 64}
	g.render = func() {
		outline := f.outline(index)
		g.field = f.atlas.addField(around(outline, reach), func(p Vec) float32 {
			distance := nearest(outline, p).Len()
			if encloses(outline, p) {
				return distance
			}
			return -distance
		})
	}
	return g
}

// around is the bounds of some segments, with a margin.
func around(segments []segment, margin float32) Rect {
	if len(segments) == 0 {
		return Rect{}
	}
	bounds := Around(segments[0].from, 0, 0)
	for _, s := range segments {
		bounds = bounds.Include(s.from, margin).Include(s.to, margin)
	}
	return bounds
}

// outline flattens a glyph's curves.
func (f *font) outline(index sfnt.GlyphIndex) []segment {
	parts, _ := f.body.LoadGlyph(&f.buffer, index, fixed.I(em), nil)
	point := func(p fixed.Point26_6) Vec { return V(float32(p.X)/64, float32(p.Y)/64) }
	var outline []segment
	var pen Vec
	lineTo := func(p Vec) { outline, pen = append(outline, segment{pen, p}), p }
	for _, part := range parts {
		switch a := point(part.Args[0]); part.Op {
		case sfnt.SegmentOpMoveTo:
			pen = a
		case sfnt.SegmentOpLineTo:
			lineTo(a)
		default: // TrueType has only quadratic curves.
			start, end := pen, point(part.Args[1])
			for _, t := range [...]float32{1.0 / 3, 2.0 / 3} {
				lineTo(start.Lerp(a, t).Lerp(a.Lerp(end, t), t))
			}
			lineTo(end)
		}
	}
	return outline
}

// nearest returns the shortest step from any segment to p.
func nearest(segments []segment, p Vec) Vec {
	best, least := Vec{}, float32(math.MaxFloat32)
	for _, s := range segments {
		if step := s.offset(p); step.Dot(step) < least {
			best, least = step, step.Dot(step)
		}
	}
	return best
}

func (s segment) offset(p Vec) Vec {
	along, d := s.to.Sub(s.from), p.Sub(s.from)
	t, length := d.Dot(along), along.Dot(along)
	switch {
	case t <= 0:
		return d
	case t >= length:
		return d.Sub(along)
	}
	return d.Sub(along.Mul(t / length))
}

func encloses(outline []segment, p Vec) bool {
	winding := 0
	for _, s := range outline {
		side := s.to.Sub(s.from).Cross(p.Sub(s.from))
		if s.from.Y <= p.Y && s.to.Y > p.Y && side > 0 {
			winding++
		} else if s.from.Y > p.Y && s.to.Y <= p.Y && side < 0 {
			winding--
		}
	}
	return winding != 0
}
