package settingsui

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/shunt/shunt/peer/ui/internal/lang"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/screen"
	"github.com/shunt/shunt/signal"
)

const (
	maxFormerLookedUp = 32
	maxFormerShown    = 6
)

// afterWarning returns replace, preceded by a warning if this device's account has something to lose.
func (p *accountPage) afterWarning(replace func(*screen.UI)) func(*screen.UI) {
	return func(u *screen.UI) {
		text := lang.F("This device's account has a career on %s, which stays with it.", p.relay)
		if p.account.Name != "" {
			text = lang.F("This device's account holds the name %s on %s. The name and its career stay with that account, and do not join the new one.", lang.Verbatim(p.account.Name), p.relay)
		} else if p.account.Profile == "" {
			replace(u)
			return
		}
		if p.FormerIdentities != nil {
			text += " " + lang.T("You can return to it here, with Switch back.")
		}
		u.Push(&screen.Message{Title: "Replace this account?", Text: text, Action: "Go on", Act: func() { replace(u) }})
	}
}

// replaced follows each change of this device's account.
func (p *accountPage) replaced(u *screen.UI) {
	p.adoptName()
	p.listFormer(u)
	u.Toast("This device now has that account", paint.Mint)
}

func (p *accountPage) listFormer(u *screen.UI) {
	if p.listed = true; p.FormerIdentities == nil || p.ReplaceIdentity == nil {
		return
	}
	u.Background(func(context.Context) func() {
		current := p.Launcher.Identity().Player().Key
		former := slices.DeleteFunc(p.FormerIdentities(), func(id signal.Identity) bool { return id.Player().Key == current })
		return func() { p.former = former }
	})
}

type formerAccount struct {
	identity signal.Identity
	signal.Account
}

// chooseFormer asks the relay for the former accounts' names, and lets the player pick one.
func (p *accountPage) chooseFormer(u *screen.UI) {
	current, identities := p.account, p.former
	former := make([]formerAccount, min(len(identities), maxFormerLookedUp))
	p.request(u, func(ctx context.Context, cfg signal.Config) (signal.Account, error) {
		var lookups sync.WaitGroup
		for i := range former {
			lookups.Go(func() {
				cfg := cfg
				cfg.Identity, former[i].identity = identities[i], identities[i]
				former[i].Account, _ = signal.LookUpAccount(ctx, cfg) // without an answer, it is listed by its key
			})
		}
		lookups.Wait()
		return current, nil
	}, func() {
		// Those with a name come first, and then those with a career.
		slices.SortStableFunc(former, func(x, y formerAccount) int {
			return cmp.Or(cmp.Compare(y.Name, x.Name), len(y.Profile)-len(x.Profile))
		})
		u.Push(&formerAccounts{page: p, accounts: former[:min(len(former), maxFormerShown)]})
	})
}

// formerAccounts is the screen on which the player picks an account to go back to.
type formerAccounts struct {
	page     *accountPage
	accounts []formerAccount
}

func (f *formerAccounts) Frame(u *screen.UI) {
	const text = "This device has had these accounts. The one in use is kept too."
	style := paint.Body(16, paint.Ink)
	height := (u.Target(36) + 10) * float32(len(f.accounts))
	r := u.TextSheet("Switch back", screen.DialogWidth, 124+u.Growth(1)+height, text, style)
	buttons, rows := r.Bottom(u.Target(44), screen.Gap), r.Bottom(height, 0)
	u.Paragraph(text, r, style)
	for _, former := range f.accounts {
		key := former.identity.Player().Key
		if u.ColourButton(rows.Top(u.Target(36), 10), key.String(), cmp.Or(lang.Verbatim(former.Name), lang.F("Account %x", key[:4])), paint.White) {
			u.Pop()
			f.page.request(u, func(context.Context, signal.Config) (signal.Account, error) {
				return former.Account, f.page.ReplaceIdentity(former.identity)
			}, func() { f.page.replaced(u) })
			return
		}
	}
	u.BackButton(buttons.Lead(130, 0), "Cancel")
}
