//go:build !js

package input

import (
	"image"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/exp/textinput"
)

// platform is the input that a desktop and a browser read differently: the
// touch screen, text input, and the labels of keys.
type platform struct {
	inputMethod
	touches []ebiten.TouchID
	names   map[Key]string
}

// KeyName implements Source.
func (p *platform) KeyName(k Key) string {
	// Asking costs a trip to the main thread, so answers are kept until the
	// window loses focus, as it does when most people switch layouts.
	name, known := p.names[k]
	if !known {
		if p.names == nil {
			p.names = map[Key]string{}
		}
		name = ebiten.KeyName(k)
		p.names[k] = name
	}
	return name
}

func (p *platform) read(s *Sample) {
	if s.Unfocused {
		clear(p.names)
	}
	p.touches = ebiten.AppendTouchIDs(p.touches[:0])
	for _, id := range p.touches {
		s.Touches = append(s.Touches, Touch{int(id), vec(ebiten.TouchPositionF(id))})
	}
}

// inputMethod drives the platform's text input.
type inputMethod struct {
	composer textinput.Composer
	edit     TextEdit
	caret    image.Rectangle
}

// EditText implements Source.
func (k *inputMethod) EditText(f TextField) TextEdit {
	if k.composer.OnNewSession == nil {
		k.listen()
	}
	if f.Before != k.edit.Before || f.After != k.edit.After {
		k.composer.Cancel() // Its idea of the text is out of date.
	}
	k.edit.Before, k.edit.After, k.edit.Dismissed = f.Before, f.After, false
	k.caret = image.Rect(0, -10, 1, 10).Add(image.Pt(int(f.At.X), int(f.At.Y)))
	handled, err := k.composer.Update()
	k.edit.Handled, k.edit.Dismissed = handled, k.edit.Dismissed || err != nil
	return k.edit
}

// StopEditing implements Source.
func (k *inputMethod) StopEditing() { k.composer.Cancel() }

func (k *inputMethod) listen() {
	k.composer = textinput.Composer{
		OnNewSession: func() *textinput.SessionOptions {
			return &textinput.SessionOptions{CaretBounds: k.caret, TextBeforeCaret: k.edit.Before, TextAfterCaret: k.edit.After}
		},
		OnComposition: func(c *textinput.Composition) { k.edit.Composing = c.Text() },
		OnCommit: func(c *textinput.Commit) {
			before, after := c.SurroundingText()
			k.edit.Before, k.edit.After = before+c.Text(), after
		},
		OnEndByUser: func() { k.edit.Dismissed = true },
	}
}
