package paint

import (
	"image"
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"
)

func TestShadersCompile(t *testing.T) {
	if _, err := NewRenderer(); err != nil {
		t.Fatal(err)
	}
}

func TestLatinGreekAndCyrillicHaveTheirOwnLetters(t *testing.T) {
	f := newFont()
	seen := map[*glyph]rune{f.glyph('李', false): '李'}
	for _, r := range "aZéßñøłőçİğșΑωήςϊЖяёїєґђ" {
		g := f.glyph(r, false)
		if other, taken := seen[g]; taken || g.source.Empty() {
			t.Errorf("%c looks like %c", r, other)
		}
		seen[g] = r
	}
}

func TestOtherLettersDegrade(t *testing.T) {
	f := newFont()
	if f.glyph('ễ', false) != f.glyph('e', false) {
		t.Error("a letter with unknown accents should lose them")
	}
	if g := f.glyph('🚗', false); g != f.glyph('李', false) || g.source.Empty() {
		t.Error("unknown letters should share a visible stand-in")
	}
	if f.glyph('\u202e', false).advance != 0 {
		t.Error("a direction mark should take no room")
	}
}

func TestEveryGlyphFitsTheAtlas(t *testing.T) {
	if testing.Short() {
		t.Skip("too slow for -short")
	}
	f := newFont()
	for r := range rune(0x10000) {
		if g := f.glyph(r, r <= unicode.MaxASCII); !g.source.In(image.Rect(0, 0, atlasSize, atlasSize)) {
			t.Fatalf("%U lies at %v", r, g.source)
		}
	}
}

func TestTextKeepsWithinItsWidthAndWrappingLosesNothing(t *testing.T) {
	c := NewCanvas()
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOf(rapid.RuneFrom([]rune("iW  яΩ李\u0301"))).Draw(t, "text")
		width, style := rapid.Float32Range(30, 300).Draw(t, "width"), Body(20, Ink)
		c.Reset(1)
		if got := c.Text(text, Vec{}, style.Within(width)); got > width+0.1 {
			t.Fatalf("drawn %v wide", got)
		}
		lines := c.Wrap(text, style, width)
		for _, line := range lines {
			if c.Measure(line, style) > width+0.1 {
				t.Fatalf("%q is too wide", line)
			}
		}
		if squeeze := strings.NewReplacer(" ", "").Replace; squeeze(strings.Join(lines, "")) != squeeze(text) {
			t.Fatalf("wrapped as %q", lines)
		}
	})
}

func TestShapesOfOneKindShareABatch(t *testing.T) {
	c := NewCanvas()
	draw := func() {
		c.Reset(2)
		for i := range 100 {
			c.InkDisc(V(float32(i), 0), 5, Red, 1)
			c.Star(Vec{}, 9, 4, 5, 0, i, Yellow, 1)
			c.Line(Vec{}, Vec{}, 1, Ink)
		}
		c.Text("Shunt", Vec{}, Headline(20, White))
	}
	if allocations := testing.AllocsPerRun(5, draw); allocations != 0 || len(c.batches) != 2 {
		t.Fatalf("%v allocations, %d batches", allocations, len(c.batches))
	}
}

// The shader takes a line of under a thousandth of a pixel for none, and fills the shape.
func TestARingThatFadesAwayDoesNotFlashAsADisc(t *testing.T) {
	c := NewCanvas()
	if c.Ring(V(50, 50), 40, Red, 1e-5); len(c.vertices) > 0 {
		t.Fatalf("it was drawn with a line of %v", -c.vertices[0].Custom3)
	}
}
