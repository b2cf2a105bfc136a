// Package animation makes a small GIF of frames that have large areas of flat colour.
package animation

import (
	"bytes"
	"image"
	"image/color"
	"image/gif"
	"math"
	"time"
)

const (
	// Colours are told apart by this many bits of each channel.
	bits = 6
	// unchanged is the index of the transparent colour, through which the frame before shows.
	unchanged = 0
)

// GIF collects frames. Give Sample some of them first, and then Add all of them.
// One palette serves every frame, so that nothing flickers.
type GIF struct {
	// Yield is called after each small share of the work.
	Yield func()

	counts  [1 << (3 * bits)]uint32
	nearest [1 << (3 * bits)]uint8 // in palette; 0 until it is needed
	palette color.Palette
	shown   []uint8
	frames  []*image.Paletted
}

func keyOf(pixel []uint8) int {
	const drop = 8 - bits
	return int(pixel[0]>>drop)<<(2*bits) | int(pixel[1]>>drop)<<bits | int(pixel[2]>>drop)
}

func colourOf(key int) color.RGBA {
	const most = 1<<bits - 1
	channel := func(shift int) uint8 { return uint8((key >> shift & most) * 0xff / most) }
	return color.RGBA{channel(2 * bits), channel(bits), channel(0), 0xff}
}

// distance is the square of how different two colours look.
func distance(a, b color.RGBA) int {
	red, green, blue := int(a.R)-int(b.R), int(a.G)-int(b.G), int(a.B)-int(b.B)
	return 3*red*red + 4*green*green + 2*blue*blue
}

// Sample counts a frame's colours toward the palette.
func (g *GIF) Sample(frame *image.RGBA) {
	for i := 0; i < len(frame.Pix); i += 4 {
		g.counts[keyOf(frame.Pix[i:])]++
	}
}

// choosePalette takes, again and again, the colour that is worst served so far for how common it is.
func (g *GIF) choosePalette() {
	type candidate struct {
		colour         color.RGBA
		weight, misfit float64
	}
	var candidates []candidate
	for key, count := range &g.counts {
		if count > 0 {
			weight := math.Pow(float64(count), 0.7)
			candidates = append(candidates, candidate{colourOf(key), weight, weight * 1e6})
		}
	}
	g.palette = color.Palette{unchanged: color.RGBA{}}
	for next := (color.RGBA{A: 0xff}); len(g.palette) < 256; g.Yield() {
		g.palette = append(g.palette, next)
		added, worst := next, 0.0
		for i := range candidates {
			c := &candidates[i]
			if c.misfit = min(c.misfit, c.weight*float64(distance(c.colour, added))); c.misfit > worst {
				next, worst = c.colour, c.misfit
			}
		}
	}
}

func (g *GIF) index(pixel []uint8) uint8 {
	key := keyOf(pixel)
	if g.nearest[key] == unchanged {
		want, least := colourOf(key), math.MaxInt
		for i := unchanged + 1; i < len(g.palette); i++ {
			have, _ := g.palette[i].(color.RGBA)
			if d := distance(want, have); d < least {
				g.nearest[key], least = uint8(i), d
			}
		}
	}
	return g.nearest[key]
}

// Add appends a frame. All must have one size.
func (g *GIF) Add(frame *image.RGBA) {
	if g.palette == nil {
		g.choosePalette()
		g.shown = make([]uint8, len(frame.Pix)/4)
	}
	out := image.NewPaletted(frame.Rect, g.palette)
	for i := range out.Pix {
		// A pixel that has not changed is left clear, unless its colour continues a run.
		if index := g.index(frame.Pix[4*i:]); index != g.shown[i] || i > 0 && index == out.Pix[i-1] {
			out.Pix[i], g.shown[i] = index, index
		}
		if i%4096 == 0 {
			g.Yield()
		}
	}
	g.frames = append(g.frames, out)
}

// Encode returns the file, which loops. A GIF counts time in hundredths of a second.
func (g *GIF) Encode(frameTime time.Duration) ([]byte, error) {
	all := gif.GIF{Image: g.frames}
	for _, frame := range g.frames {
		all.Delay, all.Disposal = append(all.Delay, int(frameTime/(10*time.Millisecond))), append(all.Disposal, gif.DisposalNone)
		all.Config = image.Config{ColorModel: g.palette, Width: frame.Rect.Dx(), Height: frame.Rect.Dy()}
	}
	out := yieldingWriter{yield: g.Yield}
	err := gif.EncodeAll(&out, &all)
	return out.data.Bytes(), err
}

type yieldingWriter struct {
	data  bytes.Buffer
	yield func()
}

func (w *yieldingWriter) Write(p []byte) (int, error) {
	w.yield()
	return w.data.Write(p)
}
