package input

import (
	"syscall/js"

	"github.com/hajimehoshi/ebiten/v2"
)

// glass is a touch screen and its keyboard, both read through the page.
// Ebitengine misses a tap that falls between two frames and a touch that the
// system cancels, and its text input needs eval, which the page's policy forbids.
type glass struct {
	page js.Value
	// open is set while the keyboard is up, and wanted once this frame has asked for it.
	open, wanted bool
	text         string // as last reported
}

func (g *glass) read(s *Sample) {
	if g.page.IsUndefined() {
		g.page = js.Global().Get("shunt")
	}
	if !g.wanted {
		g.CloseSoftKeyboard()
	}
	g.wanted = false
	touches, scale := g.page.Call("touches"), ebiten.Monitor().DeviceScaleFactor()
	for i := range touches.Length() {
		t := touches.Index(i)
		s.Touches = append(s.Touches, Touch{t.Get("id").Int(), vec(t.Get("x").Float()*scale, t.Get("y").Float()*scale)})
	}
}

// SoftKeyboard implements Source. The page shows the text at its top, where no
// keyboard covers it.
func (g *glass) SoftKeyboard(f SoftField) SoftEdit {
	if !g.open || f.Text != g.text {
		g.page.Call("startTyping", f.Text, f.Secret)
	}
	typed := g.page.Call("typed")
	g.open, g.wanted, g.text = true, true, typed.Get("text").String()
	return SoftEdit{Text: g.text, Handled: true, Dismissed: typed.Get("dismissed").Bool()}
}

// CloseSoftKeyboard implements Source.
func (g *glass) CloseSoftKeyboard() {
	if g.open {
		g.open = false
		g.page.Call("stopTyping")
	}
}
