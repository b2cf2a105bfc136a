package paint

import (
	"strconv"
	"syscall/js"
)

// systemFonts has the browser shape and draw text, so that no font or shaper is downloaded.
type systemFonts struct{ canvas, context js.Value }

func findSystemFonts() {}

// shape returns the width of text in pixels, and a function that draws it.
func (s *systemFonts) shape(text string, rightToLeft bool, language string) (float32, func(raster)) {
	if s.canvas.IsUndefined() {
		s.canvas = js.Global().Get("document").Call("createElement", "canvas")
		s.context = s.canvas.Call("getContext", "2d", js.Global().Get("JSON").Call("parse", `{"willReadFrequently": true}`))
	}
	if rightToLeft {
		text = string(rightToLeftIsolate) + text
	}
	s.setFont(language)
	return float32(s.context.Call("measureText", text).Get("width").Float()), func(r raster) {
		bounds := r.letters.Rect
		s.canvas.Set("width", bounds.Dx())
		s.canvas.Set("height", bounds.Dy())
		s.setFont(language) // Resizing has reset it.
		drawIn := func(colour string) []byte {
			s.context.Call("clearRect", 0, 0, bounds.Dx(), bounds.Dy())
			s.context.Set("fillStyle", colour)
			s.context.Call("fillText", text, -bounds.Min.X, -bounds.Min.Y)
			pixels := make([]byte, len(r.pictures.Pix))
			js.CopyBytesToGo(pixels, s.context.Call("getImageData", 0, 0, bounds.Dx(), bounds.Dy()).Get("data"))
			return pixels
		}
		// Letters take the colour that they are drawn in, and emoji do not.
		white, black := drawIn("#fff"), drawIn("#000")
		for i := range r.letters.Pix {
			pixel := black[4*i : 4*i+4]
			if int(white[4*i])-int(pixel[0]) > 0x80 {
				r.letters.Pix[i] = pixel[3]
				continue
			}
			for channel, value := range pixel[:3] {
				r.pictures.Pix[4*i+channel] = uint8(int(value) * int(pixel[3]) / 0xff)
			}
			r.pictures.Pix[4*i+3] = pixel[3]
		}
	}
}

func (s *systemFonts) setFont(language string) {
	s.canvas.Set("lang", language)
	s.context.Set("font", "bold "+strconv.Itoa(em*detail)+"px sans-serif")
}
