package paint

import (
	"image"
	"math"
	"unicode"

	xfont "golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"golang.org/x/text/unicode/norm"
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
	// atlasSize holds every glyph of both faces with room to spare.
	atlasSize = 2048
)

// glyph is a letter's place in the atlas. All lengths are in texels.
type glyph struct {
	source image.Rectangle
	// corner is the source's top left, from the pen on the baseline.
	corner  Vec
	advance float32
}

type segment struct{ from, to Vec }

// font makes glyphs on first use.
type font struct {
	body   *sfnt.Font
	buffer sfnt.Buffer
	glyphs map[sfnt.GlyphIndex]*glyph
	// latin caches the commonest look-ups, for the body and display faces.
	latin    [2][unicode.MaxASCII + 1]*glyph
	nothing  glyph
	cursor   image.Point
	rowDepth int
	// fresh holds the fields that the GPU does not have yet.
	fresh []*image.RGBA
}

func newFont() *font {
	body, err := sfnt.Parse(gobold.TTF)
	if err != nil {
		panic(err) // The font is compiled in.
	}
	return &font{body: body, glyphs: map[sfnt.GlyphIndex]*glyph{}}
}

func (f *font) glyph(r rune, display bool) *glyph {
	if r < 0 || r > unicode.MaxASCII {
		return f.bodyGlyph(r)
	}
	slot := &f.latin[0][r]
	if display {
		r = unicode.ToUpper(r)
		slot = &f.latin[1][r]
	}
	if *slot == nil {
		if strokes := displayStrokes(r); display && strokes != "" {
			*slot = f.displayGlyph(strokes)
		} else {
			*slot = f.bodyGlyph(r)
		}
	}
	return *slot
}

// bodyGlyph finds a letter of the text face. One that the face lacks loses its
// accents if that helps, and is otherwise a small diamond.
func (f *font) bodyGlyph(r rune) *glyph {
	if unicode.In(r, unicode.M, unicode.Cf, unicode.Cc) {
		return &f.nothing
	}
	index, _ := f.body.GlyphIndex(&f.buffer, r) // An error leaves 0, the missing glyph.
	if index == 0 {
		index, _ = f.body.GlyphIndex(&f.buffer, []rune(norm.NFKD.String(string(r)))[0])
	}
	if index == 0 {
		index, _ = f.body.GlyphIndex(&f.buffer, '◊')
	}
	if g := f.glyphs[index]; g != nil {
		return g
	}
	outline := f.outline(index)
	advance, _ := f.body.GlyphAdvance(&f.buffer, index, fixed.I(em), xfont.HintingNone)
	g := f.store(outline, 0, func(p Vec) float32 {
		distance := nearest(outline, p).Len()
		if encloses(outline, p) {
			return distance
		}
		return -distance
	})
	g.advance = float32(advance) / 64
	f.glyphs[index] = g
	return g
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

// store samples depth, the distance inside a letter, into a free part of the
// atlas. The letter lies within margin of its segments.
func (f *font) store(segments []segment, margin float32, depth func(Vec) float32) *glyph {
	if len(segments) == 0 {
		return &glyph{}
	}
	bounds := Around(segments[0].from, 0, 0)
	for _, s := range segments {
		bounds = bounds.Include(s.from, margin+reach).Include(s.to, margin+reach)
	}
	size := image.Pt(int(bounds.W)+1, int(bounds.H)+1)
	if f.cursor.X+size.X+2 > atlasSize {
		f.cursor, f.rowDepth = image.Pt(0, f.cursor.Y+f.rowDepth), 0
	}
	at := f.cursor.Add(image.Pt(1, 1))
	field := image.NewRGBA(image.Rectangle{at, at.Add(size)})
	f.cursor.X, f.rowDepth = f.cursor.X+size.X+1, max(f.rowDepth, size.Y+1)
	for y := range size.Y {
		for x := range size.X {
			d := depth(V(bounds.X+float32(x)+0.5, bounds.Y+float32(y)+0.5))
			field.Pix[y*field.Stride+4*x+3] = uint8(Clamp(0.75+d/fieldSpan, 0, 1)*255 + 0.5)
		}
	}
	f.fresh = append(f.fresh, field)
	return &glyph{source: field.Rect, corner: V(bounds.X, bounds.Y)}
}
