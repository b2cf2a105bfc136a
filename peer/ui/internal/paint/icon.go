package paint

import (
	"image"
	"image/color"
)

// Icons returns the window's icon, a headline S on a red tile.
func Icons() []image.Image {
	f := newFont()
	f.glyph(glyphKey{text: "S", display: true}).render()
	field := f.atlas.fresh[0]
	middle := field.Rect.Min.Add(field.Rect.Max)
	const side = 44 // texels of the field across the icon
	icon := image.NewNRGBA(image.Rect(0, 0, side, side))
	for y := range side {
		for x := range side {
			p := V(float32(x), float32(y)).Plus(0.5-side/2, 0.5-side/2)
			outside := V(max(Abs(p.X)-13, 0), max(Abs(p.Y)-13, 0)).Len() - 9
			depth := (float32(field.RGBAAt(x+(middle.X-side)/2, y+(middle.Y-side)/2).A)/255 - 0.75) * fieldSpan
			c := Red.Mix(Ink, max(depth+3.5, outside+2.5)).Mix(Yellow, depth+0.5).Fade(0.5 - outside)
			icon.SetNRGBA(x, y, color.NRGBA{uint8(c >> 24), uint8(c >> 16), uint8(c >> 8), uint8(c)})
		}
	}
	return []image.Image{icon}
}
