package ui

import (
	"fmt"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/shunt/shunt/peer/settings"
	"github.com/shunt/shunt/peer/ui/internal/couch"
	"github.com/shunt/shunt/peer/ui/internal/paint"
)

func (s *settingsScreen) keys(a *app, r, foot paint.Rect) {
	const height = 37
	first, second := a.halves(r, 7*(height+5))
	for layout, column := range [...]paint.Rect{first, second} {
		a.Text([...]string{"First player", "Second player"}[layout], column.Top(22, 2).Left(), paint.Label(16, paint.Grape))
		for action, verb := range s.art.Verbs() {
			line := column.Top(height, 5)
			use := a.Area(fmt.Sprint(verb, layout), line)
			key := a.In.Label(a.keys[layout][action])
			a.KeyCap(a.Row(line, verb, use.Lit).Right().Plus(-a.KeyCapWidth(key), -1), key)
			if use.Clicked {
				a.push(&keyCapture{layout, settings.Action(action), verb})
			}
		}
	}
	if a.Button(foot.Lead(150, 14), "Reset keys") {
		a.settings.Keys = settings.Default().Keys
		a.keys, _ = couch.KeymapOf(a.settings)
	}
	a.Paragraph("Alone at the keyboard, you can use either set.", foot.Move(0, a.tall(9, 0)), note())
}

// keyCapture waits for the key to bind to an action.
type keyCapture struct {
	layout int
	action settings.Action
	verb   string
}

func (c *keyCapture) frame(a *app) {
	r := a.sheet(c.verb, 420, 180)
	cancel := r.Bottom(40, gap).Inset(r.W/2-70, 0)
	a.Text("Press the key to use.", r.Centre(), paint.Body(20, paint.Ink).Centred())
	for _, key := range a.In.Struck {
		switch {
		case key == ebiten.KeyEscape:
		case couch.Reserved(key):
			a.toast("The game needs "+a.In.Label(key)+" for itself. Pick another key.", paint.Orange)
			return
		default:
			a.settings.Bind(c.layout, c.action, key.String())
			a.keys, _ = couch.KeymapOf(a.settings)
			a.pop()
			return
		}
	}
	a.backButton(cancel, "Cancel")
}
