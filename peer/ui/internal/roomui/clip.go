package roomui

import (
	"github.com/shunt/shunt/peer/ui/internal/input"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/screen"
)

// drawClipHint names the key for a clip while the instant replay shows one worth keeping.
func (p *Play) drawClipHint(u *screen.UI) {
	const width = 220
	if (u.In.Last == input.Keyboard || u.In.Last == input.Mouse) && !u.Portrait() && !p.Prefs.Keys.Drives(clipKey) {
		u.DrawHints(paint.V(u.Screen.W-width/2, 27), width, screen.KeyHint("Save clip", u.In.Label(clipKey)))
	}
}
