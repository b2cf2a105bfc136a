package ui

import "github.com/shunt/shunt/peer/ui/internal/paint"

// recoveryCode shows the code that brings an account back after its key is lost.
type recoveryCode struct{ code string }

func (a *app) showRecoveryCode() { a.push(&recoveryCode{a.cfg.Launcher.Identity().RecoveryCode()}) }

func (c *recoveryCode) frame(a *app) {
	text := "Keep this code safe and secret: it is your account. To get your name back, choose Settings, Account, Enter a code."
	if inBrowser {
		text = "A browser can forget your account; Safari does after a week without a visit. " + text
	}
	style, half := paint.Body(16, paint.Ink), len(c.code)/2
	r := a.textSheet("Recovery code", 600, 200, text, style)
	buttons := r.Bottom(44, gap)
	for _, line := range []string{c.code[:half], c.code[half+1:]} {
		a.Text(line, r.Top(32, 6).Centre(), paint.Body(24, paint.Grape).Centred().Within(r.W))
	}
	a.Paragraph(text, r, style)
	if a.Tinted(buttons.Lead(160, 12), "Copy", "Copy", paint.Sky) {
		a.copyText("Recovery code", c.code)
	}
	a.backButton(buttons.Trail(160, 0), "OK")
}
