package paint

// Colour is 0xRRGGBBAA, with straight alpha.
type Colour uint32

// The colours of the house style: a comic printed on cream paper.
const (
	Ink    Colour = 0x1d1135ff
	Paper  Colour = 0xfff4dcff
	Sand   Colour = 0xf7e3bbff
	White  Colour = 0xffffffff
	Yellow Colour = 0xffd12eff
	Orange Colour = 0xff8a1fff
	Red    Colour = 0xf5364fff
	Pink   Colour = 0xff4f9aff
	Mint   Colour = 0x35e0a1ff
	Sky    Colour = 0x45c8ffff
	Grape  Colour = 0x4a2c8cff
	Night  Colour = 0x2c1a57ff
	Lilac  Colour = 0xb9a6e8ff
)

func (c Colour) channels() (r, g, b, a float32) {
	const k = 1.0 / 255
	return float32(c>>24) * k, float32(c>>16&0xff) * k, float32(c>>8&0xff) * k, float32(c&0xff) * k
}

// Fade multiplies the opacity.
func (c Colour) Fade(alpha float32) Colour {
	return c&^0xff | Colour(float32(c&0xff)*Clamp(alpha, 0, 1))
}

// Mix returns the colour a share t of the way to d, as opaque as c.
func (c Colour) Mix(d Colour, t float32) Colour {
	t = Clamp(t, 0, 1)
	mixed := c & 0xff
	for shift := 8; shift < 32; shift += 8 {
		from, to := float32(c>>shift&0xff), float32(d>>shift&0xff)
		mixed |= Colour(from+(to-from)*t+0.5) << shift
	}
	return mixed
}

// Legible returns whichever of Ink and White reads better on c.
func (c Colour) Legible() Colour {
	if r, g, b, _ := c.channels(); 0.3*r+0.59*g+0.11*b > 0.52 {
		return Ink
	}
	return White
}
