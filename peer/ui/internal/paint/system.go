package paint

import (
	"image"
	"math"
)

// What the built-in face lacks is shaped and drawn with the system's fonts, or
// by the browser, and then turned into a distance field here.
const (
	// detail is the pixels drawn for each texel, across and down.
	detail = 2
	// A glyph's picture spans this far from its baseline, in texels. Tall stacks of accents fit.
	above, below = 1.25 * em, 0.5 * em
	// overhang is the room to the left and right of its advance.
	overhang = reach + 4
)

// raster is shaped text, with the pen's start at the origin.
type raster struct {
	letters *image.Alpha
	// pictures holds the glyphs that have their own colours.
	pictures *image.RGBA
}

func (f *font) systemGlyph(key glyphKey) *glyph {
	advance, draw := f.system.shape(key.text, key.rightToLeft, f.language)
	g := &glyph{advance: advance / detail}
	g.render = func() {
		width := min(int(g.advance)+2*overhang, atlasSize-4)
		bounds := image.Rect(-overhang*detail, -(above+reach)*detail, (width-overhang)*detail, (below+reach)*detail)
		r := raster{image.NewAlpha(bounds), image.NewRGBA(bounds)}
		draw(r)
		g.field, g.picture = f.atlas.addLetters(r.letters), f.atlas.addPicture(r.pictures)
	}
	return g
}

// inked returns the texels that hold ink, with a margin, within those of a picture's bounds.
func inked(bounds image.Rectangle, margin int, alpha func(x, y int) uint8) image.Rectangle {
	low, high := bounds.Max, bounds.Min
	for y := bounds.Min.Y; y < bounds.Max.Y; y++ {
		for x := bounds.Min.X; x < bounds.Max.X; x++ {
			if alpha(x, y) > 16 {
				low, high = image.Pt(min(low.X, x), min(low.Y, y)), image.Pt(max(high.X, x+1), max(high.Y, y+1))
			}
		}
	}
	if low.X >= high.X {
		return image.Rectangle{}
	}
	ink := image.Rectangle{low.Div(detail), high.Div(detail)}.Inset(-margin - 1)
	return ink.Intersect(image.Rectangle{bounds.Min.Div(detail), bounds.Max.Div(detail)})
}

func (a *atlas) addLetters(letters *image.Alpha) sprite {
	texels := inked(letters.Rect, reach, func(x, y int) uint8 { return letters.AlphaAt(x, y).A })
	if texels.Empty() {
		return sprite{}
	}
	pixels := image.Rectangle{texels.Min.Mul(detail), texels.Max.Mul(detail)}
	outside, inside := distances(letters, pixels, 0), distances(letters, pixels, 0xff)
	bounds := R(float32(texels.Min.X), float32(texels.Min.Y), float32(texels.Dx()-1), float32(texels.Dy()-1))
	return a.addField(bounds, func(p Vec) float32 {
		x, y := int(p.X-bounds.X)*detail, int(p.Y-bounds.Y)*detail
		var sum float64
		for i := range detail * detail {
			at := (y+i/detail)*pixels.Dx() + x + i%detail
			sum += math.Sqrt(float64(inside[at])) - math.Sqrt(float64(outside[at]))
		}
		return float32(sum) / (detail * detail * detail)
	})
}

// distances gives each pixel's squared distance to the nearest ink, up to the
// reach of a field. With invert 0xff, it is to the nearest blank.
func distances(letters *image.Alpha, bounds image.Rectangle, invert uint8) []float32 {
	const far = (reach + 1) * detail
	width, height := bounds.Dx(), bounds.Dy()
	grid := make([]float32, width*height)
	for i := range grid {
		grid[i] = far * far
		// A partly covered pixel tells how far the edge is from its middle.
		if cover := letters.AlphaAt(bounds.Min.X+i%width, bounds.Min.Y+i/width).A ^ invert; cover > 0 {
			gap := max(0.5-float32(cover)/0xff, 0)
			grid[i] = gap * gap
		}
	}
	// Squares add up by axis, so one pass down and one across find the nearest in any direction.
	spread := func(from []float32, stride, length int) []float32 {
		to := make([]float32, len(from))
		for i, least := range from {
			place := i / stride % length
			for step := 1; float32(step*step) < least; step++ {
				if place >= step {
					least = min(least, from[i-step*stride]+float32(step*step))
				}
				if place+step < length {
					least = min(least, from[i+step*stride]+float32(step*step))
				}
			}
			to[i] = least
		}
		return to
	}
	return spread(spread(grid, width, height), 1, width)
}

func (a *atlas) addPicture(pictures *image.RGBA) sprite {
	texels := inked(pictures.Rect, 2, func(x, y int) uint8 { return pictures.RGBAAt(x, y).A })
	if texels.Empty() {
		return sprite{}
	}
	small := a.add(texels.Size())
	if small == nil {
		return sprite{}
	}
	for at := range small.Pix {
		x, y, channel := texels.Min.X+at%small.Stride/4, texels.Min.Y+at/small.Stride, at%4
		var sum int
		for i := range detail * detail {
			sum += int(pictures.Pix[pictures.PixOffset(x*detail+i%detail, y*detail+i/detail)+channel])
		}
		small.Pix[at] = uint8(sum / (detail * detail))
	}
	return sprite{small.Rect, V(float32(texels.Min.X), float32(texels.Min.Y))}
}
