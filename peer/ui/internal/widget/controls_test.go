package widget

import (
	"image"
	"testing"

	"github.com/shunt/shunt/peer/ui/internal/input"
	"github.com/shunt/shunt/peer/ui/internal/paint"
)

func TestADisabledControlIsFaded(t *testing.T) {
	r := paint.R(10, 10, 280, 40)
	for name, draw := range map[string]func(*Kit){
		"switch": func(k *Kit) { k.Toggle(r, "Password", new(true)) },
		"choice": func(k *Kit) { k.Choice(r, "Bots", "3") },
		"button": func(k *Kit) { k.Button(r, "Change") },
	} {
		darkest := func(disabled bool) uint8 {
			k := &Kit{Canvas: paint.NewCanvas(), In: &input.State{}, disabled: disabled}
			k.Box(paint.R(-9, -9, 400, 400), 0, paint.Paper)
			draw(k)
			s, least := paint.Software{Frame: image.NewRGBA(image.Rect(0, 0, 300, 60))}, uint8(255)
			s.Render(k.Canvas)
			for green := 1; green < len(s.Frame.Pix); green += 4 {
				least = min(least, s.Frame.Pix[green])
			}
			return least
		}
		if on, off := darkest(false), darkest(true); on > 40 || off < 100 {
			t.Errorf("a %s is as dark as %d, and %d when disabled", name, on, off)
		}
	}
}
