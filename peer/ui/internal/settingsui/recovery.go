package settingsui

import (
	"github.com/shunt/shunt/peer/ui/internal/lang"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/screen"
)

// recoveryCode shows the code that brings an account back after its key is lost.
type recoveryCode struct{ code string }

func (p *accountPage) showRecoveryCode(u *screen.UI) {
	u.Push(&recoveryCode{p.Launcher.Identity().RecoveryCode()})
}

func (c *recoveryCode) Frame(u *screen.UI) {
	text := "Keep this code safe and secret: it is your account. To get your name back, choose Settings, Account, Enter a code."
	if screen.InBrowser {
		text = lang.T("A browser can forget your account; Safari does after a week without a visit.") + " " + lang.T(text)
	}
	style, half := paint.Body(16, paint.Ink), len(c.code)/2
	r := u.TextSheet("Recovery code", 600, 200+u.Growth(1), text, style)
	buttons := r.Bottom(u.Target(44), screen.Gap)
	for _, line := range []string{c.code[:half], c.code[half+1:]} {
		u.Text(line, r.Top(32, 6).Centre(), paint.Body(24, paint.Grape).Centred().Within(r.W))
	}
	u.Paragraph(text, r, style)
	if u.ColourButton(buttons.Lead(160, 12), "Copy", "Copy", paint.Sky) {
		u.CopyText("Recovery code", c.code)
	}
	u.BackButton(buttons.Trail(160, 0), "OK")
}
