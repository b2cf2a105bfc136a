package animation

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"testing"
	"time"
)

func TestAGIFShowsEachFrameAsItWas(t *testing.T) {
	var frames []*image.RGBA
	g := &GIF{Yield: func() {}}
	for i := range 5 {
		frame := image.NewRGBA(image.Rect(0, 0, 64, 32))
		for p := range 64 * 32 {
			frame.SetRGBA(p%64, p/64, color.RGBA{uint8(p % 64 * 4), 90, 200, 0xff})
		}
		draw.Draw(frame, image.Rect(10*i, 4, 10*i+8, 12), image.White, image.Point{}, draw.Src)
		frames = append(frames, frame)
	}
	g.Sample(frames[0])
	for _, frame := range frames {
		g.Add(frame)
	}
	file, err := g.Encode(50 * time.Millisecond)
	if err != nil {
		t.Fatal(err)
	}
	got, err := gif.DecodeAll(bytes.NewReader(file))
	if err != nil || len(got.Image) != len(frames) || got.Delay[0] != 5 || got.LoopCount != 0 {
		t.Fatalf("%+v, %v", got, err)
	}
	shown := image.NewRGBA(frames[0].Rect)
	for i, frame := range frames {
		draw.Draw(shown, shown.Rect, got.Image[i], image.Point{}, draw.Over)
		for p, want := range frame.Pix {
			if off := int(shown.Pix[p]) - int(want); max(off, -off) > 8 {
				t.Fatalf("frame %d, byte %d: %d, not %d", i, p, shown.Pix[p], want)
			}
		}
	}
}
