package settingsui

import (
	"fmt"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/shunt/shunt/peer/settings"
	"github.com/shunt/shunt/peer/ui/internal/couch"
	"github.com/shunt/shunt/peer/ui/internal/lang"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/prefs"
	"github.com/shunt/shunt/peer/ui/internal/screen"
)

func (s *settingsScreen) keys(u *screen.UI, r, foot paint.Rect) {
	height := u.Target(37)
	first, second := u.Halves(r, 7*(height+5))
	for layout, column := range [...]paint.Rect{first, second} {
		u.Text([...]string{"First player", "Second player"}[layout], column.Top(22, 2).Left(), paint.Label(16, paint.Grape))
		for action, verb := range s.art.ActionNames() {
			line := column.Top(height, 5)
			use := u.Area(fmt.Sprint(verb, layout), line)
			key := u.In.Label(s.Prefs.Keys[layout][action])
			u.KeyCap(u.Row(line, verb, use.Focused).Right().Plus(-u.KeyCapWidth(key), -1), key)
			if use.Clicked {
				u.Push(&keyCapture{s.Prefs, layout, settings.Action(action), verb})
			}
		}
	}
	if u.Button(foot.Lead(150, 14), "Reset keys") {
		s.Prefs.Settings.Keys = settings.Default().Keys
		s.Prefs.LoadKeys()
	}
	if u.Button(foot.Lead(150, 14), "Gamepad") {
		u.Push(&gamepadScreen{s.Prefs, s.art.ActionNames()})
	}
	u.Text("Alone at the keyboard, you can use either set.", r.Bottom(20, 0).Left(), screen.Note().Within(r.W))
}

// keyCapture waits for the key to bind to an action.
type keyCapture struct {
	prefs  *prefs.Prefs
	layout int
	action settings.Action
	verb   string
}

func (c *keyCapture) Frame(u *screen.UI) {
	r := u.Sheet(c.verb, 420, 180+u.Growth(1))
	cancel := r.Bottom(u.Target(40), screen.Gap).Inset(r.W/2-70, 0)
	u.Text("Press the key to use.", r.Centre(), paint.Body(20, paint.Ink).Centred())
	for _, key := range u.In.JustDown {
		switch {
		case key == ebiten.KeyEscape:
		case couch.Reserved(key):
			u.Toast(lang.F("The game needs %s for itself. Pick another key.", u.In.Label(key)), paint.Orange)
			return
		default:
			c.prefs.Settings.Bind(c.layout, c.action, key.String())
			c.prefs.LoadKeys()
			u.Pop()
			return
		}
	}
	u.BackButton(cancel, "Cancel")
}
