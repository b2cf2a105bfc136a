// Command text draws a word with Ebitengine's own text package, in the game's font.
package main

import (
	"bytes"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/text/v2"
	"golang.org/x/image/font/gofont/gobold"
)

type game struct{ face text.Face }

func (game) Update() error               { return nil }
func (g game) Draw(screen *ebiten.Image) { text.Draw(screen, "Hello", g.face, nil) }
func (game) Layout(w, h int) (int, int)  { return w, h }

func main() {
	font, err := text.NewGoTextFaceSource(bytes.NewReader(gobold.TTF))
	if err == nil {
		err = ebiten.RunGame(game{&text.GoTextFace{Source: font, Size: 24}})
	}
	if err != nil {
		panic(err)
	}
}
