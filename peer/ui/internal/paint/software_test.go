package paint

import (
	"image"
	"image/color"
	"testing"
)

func TestSoftwareDrawsFillsOutlinesAndLetters(t *testing.T) {
	c, s := NewCanvas(), Software{Frame: image.NewRGBA(image.Rect(0, 0, 120, 60))}
	c.Box(R(-1e4, -1e4, 2e4, 2e4), 0, White)
	c.InkBox(R(10, 10, 40, 40), 8, 0xff0000ff, 4)
	c.Text("I", V(90, 30), Label(50, 0x0000ffff).Centred())
	s.Render(c)
	for at, want := range map[image.Point]Colour{{2, 2}: White, {30, 30}: 0xff0000ff, {30, 11}: Ink, {10, 10}: White, {90, 30}: 0x0000ffff, {112, 30}: White} {
		if got := s.Frame.RGBAAt(at.X, at.Y); got != (color.RGBA{uint8(want >> 24), uint8(want >> 16), uint8(want >> 8), 0xff}) {
			t.Errorf("%v is %v, not %08x", at, got, want)
		}
	}
}

func TestSoftwareLeavesNoSeamBetweenTriangles(t *testing.T) {
	c, s := NewCanvas(), Software{Frame: image.NewRGBA(image.Rect(0, 0, 40, 40))}
	c.Use(c.Transform().At(V(20, 20)).Turned(0.3))
	c.Box(Around(Vec{}, 90, 90), 0, White.Fade(0.5))
	s.Render(c)
	for i := 0; i < len(s.Frame.Pix); i += 4 {
		if s.Frame.Pix[i] != s.Frame.Pix[0] || s.Frame.Pix[i] == 0 {
			t.Fatalf("pixel %d is %d, and the first %d", i/4, s.Frame.Pix[i], s.Frame.Pix[0])
		}
	}
}
