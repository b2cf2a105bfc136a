package input

import (
	"syscall/js"

	"github.com/hajimehoshi/ebiten/v2"
)

// platform reads the touch screen, its keyboard and the labels of keys through the page.
// Ebitengine misses a tap that falls between two frames and a touch that the
// system cancels, and its text input needs eval, which the page's policy forbids.
type platform struct {
	page js.Value
	// open is set while the keyboard is up, and wanted once this frame has asked for it.
	open, wanted bool
	text         string // as last reported
}

func (p *platform) read(s *Sample) {
	if p.page.IsUndefined() {
		p.page = js.Global().Get("shunt")
	}
	if !p.wanted {
		p.CloseSoftKeyboard()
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

// SoftKeyboard implements Source. The page shows the text at its top, where no
// keyboard covers it.
func (p *platform) SoftKeyboard(f SoftField) SoftEdit {
	if !p.open || f.Text != p.text {
		p.page.Call("startTyping", f.Text, f.Secret)
	}
	typed := p.page.Call("typed")
	p.open, p.wanted, p.text = true, true, typed.Get("text").String()
	return SoftEdit{Text: p.text, Handled: true, Dismissed: typed.Get("dismissed").Bool()}
}

// CloseSoftKeyboard implements Source.
func (p *platform) CloseSoftKeyboard() {
	if p.open {
		p.open = false
		p.page.Call("stopTyping")
	}
}
