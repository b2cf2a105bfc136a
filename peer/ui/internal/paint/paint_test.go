package paint

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestShadersCompile(t *testing.T) {
	if _, err := NewRenderer(); err != nil {
		t.Fatal(err)
	}
}

func TestTextKeepsWithinItsWidthAndWrappingLosesNothing(t *testing.T) {
	c := NewCanvas()
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOf(rapid.RuneFrom([]rune("iW  яΩ李。אב\u0301"))).Draw(t, "text")
		width, style := rapid.Float32Range(40, 300).Draw(t, "width"), Body(20, Ink)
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
