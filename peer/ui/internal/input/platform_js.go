package input

import (
	"syscall/js"

	"github.com/hajimehoshi/ebiten/v2"
)

// platform reads the touch screen, text and the labels of keys through the page.
// Ebitengine misses a tap that falls between two frames and a touch that the
// system cancels, and its text input needs eval, which the page's policy forbids.
type platform struct {
	page js.Value
	// open is set while a field is edited, and wanted once this frame has asked for that.
	open, wanted bool
	onScreen     bool
	text         string // as last reported
}

func (p *platform) read(s *Sample) {
	if p.page.IsUndefined() {
		p.page = js.Global().Get("shunt")
	}
	if !p.wanted {
		p.StopEditing()
	}
	p.wanted = false
	touches, scale := p.page.Call("touches"), ebiten.Monitor().DeviceScaleFactor()
	for i := range touches.Length() {
		t := touches.Index(i)
		s.Touches = append(s.Touches, Touch{t.Get("id").Int(), vec(t.Get("x").Float()*scale, t.Get("y").Float()*scale)})
	}
}

// KeyName implements Source.
func (p *platform) KeyName(k Key) string {
	code := k.String()
	if len(code) == 1 {
		code = "Key" + code // Ebitengine's other names are the browser's.
	}
	return p.page.Call("keyLabel", code).String()
}

// EditText implements Source. With an on-screen keyboard, the page shows the text
// at its top, where no keyboard covers it.
func (p *platform) EditText(f TextField) TextEdit {
	if f.OnScreen != p.onScreen {
		p.StopEditing()
	}
	opening := !p.open
	p.open, p.wanted, p.onScreen = true, true, f.OnScreen
	if !f.OnScreen {
		scale := ebiten.Monitor().DeviceScaleFactor()
		typed := p.page.Call("compose", float64(f.At.X)/scale, float64(f.At.Y)/scale)
		return TextEdit{Before: f.Before + typed.Get("settled").String(), Composing: typed.Get("composing").String(), After: f.After}
	}
	if opening || f.Before != p.text {
		p.page.Call("startTyping", f.Before, f.Secret)
	}
	typed := p.page.Call("typed")
	p.text = typed.Get("text").String()
	return TextEdit{Before: p.text, Handled: true, Dismissed: typed.Get("dismissed").Bool()}
}

// StopEditing implements Source.
func (p *platform) StopEditing() {
	if p.open && p.onScreen {
		p.page.Call("stopTyping")
	} else if p.open {
		p.page.Call("stopComposing")
	}
	p.open = false
}
