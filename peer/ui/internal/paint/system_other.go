//go:build !js

package paint

import (
	"bytes"
	"image"
	"image/png"
	"io"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/clipperhouse/uax29/v2/graphemes"
	"github.com/go-text/typesetting/bidi"
	"github.com/go-text/typesetting/di"
	typeface "github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
	"github.com/go-text/typesetting/fontscan"
	"github.com/go-text/typesetting/language"
	"github.com/go-text/typesetting/shaping"
	"golang.org/x/image/draw"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/math/fixed"
	"golang.org/x/image/vector"
)

// The families to try first, on Linux, macOS and Windows. After them, any font that has the letter serves.
var (
	emojiFamilies    = []string{"Noto Color Emoji", "Apple Color Emoji", "Segoe UI Emoji", fontscan.Emoji}
	japaneseFamilies = []string{"Go", "Noto Sans", "Noto Sans CJK JP", "Hiragino Sans", "Yu Gothic UI", fontscan.SansSerif}
	textFamilies     = []string{"Go", "Noto Sans", "Noto Sans CJK SC", "PingFang SC", "Segoe UI", "Microsoft YaHei UI", fontscan.SansSerif}
)

// wideMarks holds the punctuation of Chinese and Japanese. Unicode gives it no script,
// and fonts for Mongolian and Phags-pa have some of it, in other sizes and places.
var wideMarks = &unicode.RangeTable{R16: []unicode.Range16{{Lo: 0x3000, Hi: 0x30ff, Stride: 1}, {Lo: 0xff00, Hi: 0xffef, Stride: 1}}}

var quiet = log.New(io.Discard, "", 0)

// fontIndex lists the system's fonts, once, and returns the folder in which the list is kept.
var fontIndex = sync.OnceValue(func() string {
	cache, err := os.UserCacheDir()
	if err != nil {
		cache = os.TempDir()
	}
	folder := filepath.Join(cache, "shunt")
	_, _ = fontscan.SystemFonts(quiet, folder) // With no fonts, missing letters are boxes.
	return folder
})

// findSystemFonts starts on the list early, since the first one takes seconds to make.
func findSystemFonts() { go fontIndex() }

// systemFonts shapes and draws text with the fonts that are installed.
type systemFonts struct {
	fonts     *fontscan.FontMap
	shaper    shaping.HarfbuzzShaper
	paragraph bidi.Paragraph
}

// shape returns the width of text in pixels, and a function that draws it.
func (s *systemFonts) shape(text string, rightToLeft bool, tag string) (float32, func(raster)) {
	runs := s.runs(text, rightToLeft, tag)
	var width fixed.Int26_6
	for _, run := range runs {
		width += run.Advance
	}
	return pixelsOf(width), func(r raster) {
		var pen fixed.Int26_6
		for _, run := range runs {
			for _, g := range run.Glyphs {
				drawGlyph(r, run.Face, g, V(pixelsOf(pen+g.XOffset), -pixelsOf(g.YOffset)))
				pen += g.Advance
			}
		}
	}
}

func pixelsOf(length fixed.Int26_6) float32 { return float32(length) / 64 }

// runs shapes each stretch of one direction, script and face, and orders them from left to right.
func (s *systemFonts) runs(text string, rightToLeft bool, tag string) []shaping.Output {
	if s.fonts == nil {
		s.fonts = fontscan.NewFontMap(quiet)
		_ = s.fonts.UseSystemFonts(fontIndex())                      // as in fontIndex
		_ = s.fonts.AddFont(bytes.NewReader(gobold.TTF), "Go", "Go") // The font is compiled in.
	}
	runes, direction := []rune(text), bidi.LeftToRight
	if rightToLeft {
		direction = bidi.RightToLeft
	}
	levels, order := make([]bidi.Level, len(runes)), s.paragraph.Segment(runes, direction)
	for i := range order.NumRuns() {
		for run := order.Run(i); run.Start < run.End; run.Start++ {
			levels[run.Start] = run.Level
		}
	}
	var inputs []shaping.Input
	start := 0
	for characters := graphemes.FromString(text); characters.Next(); {
		character := []rune(characters.Value())
		in := shaping.Input{
			Text: runes, RunStart: start, RunEnd: start + len(character), Size: fixed.I(em * detail),
			Script: language.LookupScript(character[0]), Face: s.faceFor(character, tag), Language: language.NewLanguage(tag),
		}
		if levels[start]%2 == 1 {
			in.Direction = di.DirectionRTL
		}
		if last := len(inputs) - 1; last >= 0 && inputs[last].Face == in.Face && inputs[last].Script == in.Script && levels[start-1] == levels[start] {
			inputs[last].RunEnd = in.RunEnd
		} else {
			inputs = append(inputs, in)
		}
		start = in.RunEnd
	}
	reorder(inputs, levels)
	runs := make([]shaping.Output, len(inputs))
	for i, in := range inputs {
		runs[i] = s.shaper.Shape(in)
	}
	return runs
}

// reorder is rule L2 of Unicode's bidirectional algorithm: from the highest level
// down to 1, reverse each sequence of runs that are at that level or higher.
func reorder(runs []shaping.Input, levels []bidi.Level) {
	for level := slices.Max(levels); level > 0; level-- {
		for start := 0; start < len(runs); start++ {
			end := start
			for end < len(runs) && levels[runs[end].RunStart] >= level {
				end++
			}
			slices.Reverse(runs[start:end])
			start = end
		}
	}
}

// faceFor finds one face for a whole character, so that its marks and joined emoji stay together.
func (s *systemFonts) faceFor(character []rune, tag string) *typeface.Face {
	const emojiPresentation = '\ufe0f'
	first := character[0]
	query := fontscan.Query{Families: textFamilies, Aspect: typeface.Aspect{Weight: typeface.WeightBold}}
	if slices.Contains(character, emojiPresentation) || first >= 0x231a && unicode.Is(unicode.So, first) {
		query = fontscan.Query{Families: emojiFamilies}
	} else if strings.HasPrefix(tag, "ja") {
		query.Families = japaneseFamilies
	}
	s.fonts.SetQuery(query)
	script := language.LookupScript(first)
	if script == language.Common && unicode.Is(wideMarks, first) {
		s.fonts.SetScript(language.Han)
		if face := s.fonts.ResolveFace('中'); has(face, first) {
			return face
		}
	}
	s.fonts.SetScript(script)
	face := s.fonts.ResolveFace(first)
	for _, mark := range character[1:] {
		if !has(face, mark) && unicode.IsMark(mark) && !unicode.Is(unicode.Variation_Selector, mark) {
			if other := s.fonts.ResolveFace(mark); has(other, first) {
				return other
			}
		}
	}
	return face
}

func has(face *typeface.Face, r rune) bool {
	_, found := face.NominalGlyph(r)
	return found
}

// drawGlyph draws a glyph's PNG picture if it has one, and otherwise its outline.
func drawGlyph(r raster, face *typeface.Face, g shaping.Glyph, pen Vec) {
	left, top := pen.X+pixelsOf(g.XBearing), pen.Y-pixelsOf(g.YBearing)
	box := image.Rect(int(left), int(top), int(left+pixelsOf(g.Width)), int(top-pixelsOf(g.Height)))
	if bitmap, ok := face.GlyphDataBitmap(g.GlyphID); ok && bitmap.Format == typeface.PNG {
		if picture, err := png.Decode(bytes.NewReader(bitmap.Data)); err == nil {
			draw.BiLinear.Scale(r.pictures, box, picture, picture.Bounds(), draw.Over, nil)
		}
		return
	}
	outline, _ := face.GlyphDataOutline(g.GlyphID)
	if box = box.Inset(-2).Intersect(r.letters.Rect); box.Empty() {
		return
	}
	path, scale := vector.NewRasterizer(box.Dx(), box.Dy()), em*detail/float32(face.Upem())
	for _, segment := range outline.Segments {
		var p [3]Vec
		for i, point := range segment.Args {
			p[i] = pen.Plus(point.X*scale-float32(box.Min.X), -point.Y*scale-float32(box.Min.Y))
		}
		switch segment.Op {
		case opentype.SegmentOpMoveTo:
			path.ClosePath()
			path.MoveTo(p[0].X, p[0].Y)
		case opentype.SegmentOpLineTo:
			path.LineTo(p[0].X, p[0].Y)
		case opentype.SegmentOpQuadTo:
			path.QuadTo(p[0].X, p[0].Y, p[1].X, p[1].Y)
		case opentype.SegmentOpCubeTo:
			path.CubeTo(p[0].X, p[0].Y, p[1].X, p[1].Y, p[2].X, p[2].Y)
		}
	}
	path.ClosePath()
	path.Draw(r.letters, box, image.Opaque, image.Point{})
}
