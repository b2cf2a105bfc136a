package widget

import (
	"github.com/boombuler/barcode/qr"

	"github.com/shunt/shunt/peer/ui/internal/paint"
)

// QR is a QR code, encoded again only when its text changes.
type QR struct {
	text string
	size int
	// runs are the horizontal stretches of dark modules.
	runs []paint.Rect
}

func (q *QR) encode(text string) {
	*q = QR{text: text}
	code, err := qr.Encode(text, qr.L, qr.Auto)
	if err != nil {
		return // It is too long for a QR code; the link beside it still serves.
	}
	q.size = code.Bounds().Dx()
	for y := range q.size {
		for x := range q.size {
			if light, _, _, _ := code.At(x, y).RGBA(); light != 0 {
				continue
			}
			if n := len(q.runs) - 1; n >= 0 && q.runs[n].Y == float32(y) && q.runs[n].X+q.runs[n].W == float32(x) {
				q.runs[n].W++
			} else {
				q.runs = append(q.runs, paint.R(float32(x), float32(y), 1, 1))
			}
		}
	}
}

// QR draws the code for text in the square r.
func (k *Kit) QR(r paint.Rect, q *QR, text string) {
	if q.text != text {
		q.encode(text)
	}
	k.InkBox(r, 8, paint.White, line)
	// Modules are whole pixels, or seams would show between them.
	const quiet = 3 // modules of margin
	t := k.Transform()
	module := float32(max(int(r.W*t.X.X/float32(q.size+2*quiet)), 1))
	corner := t.Apply(r.Centre()).Sub(paint.V(module, module).Mul(float32(q.size) / 2))
	k.Use(paint.Transform{X: paint.V(module, 0), Y: paint.V(0, module), Origin: paint.V(float32(int(corner.X)), float32(int(corner.Y)))})
	for _, run := range q.runs {
		k.Box(run, 0, paint.Ink)
	}
	k.Use(t)
}
