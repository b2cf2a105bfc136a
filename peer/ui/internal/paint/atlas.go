package paint

import "image"

// atlasSize holds about 1,200 Chinese characters, far more than one screen shows.
const atlasSize = 2048

// sprite is a place in the atlas. Lengths are in texels.
type sprite struct {
	source image.Rectangle
	// corner is the source's top left, from the pen on the baseline.
	corner Vec
}

// atlas shares one texture among the glyphs, in rows.
type atlas struct {
	cursor   image.Point
	rowDepth int
	// full is set once a glyph has found no room. It is left out for one frame.
	full bool
	// fresh holds the pictures that the GPU does not have yet.
	fresh []*image.RGBA
}

// add returns a blank picture to fill in, or nil if there is no room.
func (a *atlas) add(size image.Point) *image.RGBA {
	if a.cursor.X+size.X+2 > atlasSize {
		a.cursor, a.rowDepth = image.Pt(0, a.cursor.Y+a.rowDepth), 0
	}
	if a.cursor.Y+size.Y+2 > atlasSize {
		a.full = true
		return nil
	}
	at := a.cursor.Add(image.Pt(1, 1))
	a.cursor.X, a.rowDepth = a.cursor.X+size.X+1, max(a.rowDepth, size.Y+1)
	picture := image.NewRGBA(image.Rectangle{at, at.Add(size)})
	a.fresh = append(a.fresh, picture)
	return picture
}

// addField samples depth, the distance inside a letter, over bounds.
func (a *atlas) addField(bounds Rect, depth func(Vec) float32) sprite {
	if bounds.W == 0 {
		return sprite{}
	}
	field := a.add(image.Pt(int(bounds.W)+1, int(bounds.H)+1))
	if field == nil {
		return sprite{}
	}
	for y := range field.Rect.Dy() {
		for x := range field.Rect.Dx() {
			d := depth(V(bounds.X+float32(x)+0.5, bounds.Y+float32(y)+0.5))
			field.Pix[y*field.Stride+4*x+3] = uint8(Clamp(0.75+d/fieldSpan, 0, 1)*255 + 0.5)
		}
	}
	return sprite{field.Rect, V(bounds.X, bounds.Y)}
}
