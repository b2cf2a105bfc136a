package settingsui

import (
	"math/bits"
	"slices"

	"github.com/shunt/shunt/peer/settings"
	"github.com/shunt/shunt/peer/ui/internal/couch"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/prefs"
	"github.com/shunt/shunt/peer/ui/internal/screen"
)

// gamepadScreen binds the buttons of all gamepads.
type gamepadScreen struct {
	prefs *prefs.Prefs
	verbs [settings.Actions]string
}

func (s *gamepadScreen) Frame(u *screen.UI) {
	r := u.Sheet("Gamepad", 480, 484+u.Growth(6))
	foot := r.Bottom(u.Target(38), screen.Gap)
	for action, verb := range s.verbs {
		line := r.Top(u.Target(screen.RowHeight+4), screen.Gap)
		use := u.Area(verb, line)
		at := u.Row(line, verb, use.Focused).Right().Plus(0, -1)
		for _, name := range slices.Backward(couch.ButtonNames(s.prefs.Buttons[action])) {
			at.X -= u.KeyCapWidth(name)
			u.KeyCap(at, name)
			at.X -= 4
		}
		if use.Clicked {
			u.Push(&buttonCapture{s.prefs, settings.Action(action), verb})
		}
	}
	u.Toggle(r.Top(u.Target(screen.RowHeight+4), screen.Gap), "Rumble", &s.prefs.Settings.Rumble)
	if u.Button(foot.Lead(190, 0), "Reset buttons") {
		s.prefs.Settings.Buttons = settings.Default().Buttons
		s.prefs.LoadKeys()
	}
	u.BackButton(foot.Trail(130, 0), "Done")
}

// buttonCapture waits for the button to bind to an action.
type buttonCapture struct {
	prefs  *prefs.Prefs
	action settings.Action
	verb   string
}

func (c *buttonCapture) Frame(u *screen.UI) {
	r := u.Sheet(c.verb, 460, 200+u.Growth(1))
	cancel := r.Bottom(u.Target(40), screen.Gap).Inset(r.W/2-70, 0)
	u.Paragraph("Press the button to use. Y, Select and Start cancel.", r, paint.Body(20, paint.Ink).Centred())
	for _, pad := range u.In.Pads {
		pressed := u.In.JustPressed(pad) & pad.Buttons // not the stick
		if pressed == 0 {
			continue
		}
		if pressed&couch.ReservedButtons == 0 {
			c.prefs.Settings.Buttons = c.prefs.Buttons.Bind(c.action, 1<<bits.TrailingZeros16(uint16(pressed)))
			c.prefs.LoadKeys()
		}
		u.Pop()
		return
	}
	u.BackButton(cancel, "Cancel")
}
