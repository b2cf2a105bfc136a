package ui

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/signal"
)

const (
	maxFormerLookedUp = 32
	maxFormerShown    = 6
)

// afterWarning returns replace, preceded by a warning if this device's account has something to lose.
func (p *accountPage) afterWarning(replace func(*app)) func(*app) {
	return func(a *app) {
		text := "This device's account has a career on " + p.relay + ", which stays with it."
		if p.account.Name != "" {
			text = "This device's account holds the name " + p.account.Name + " on " + p.relay + ". The name and its career stay with that account, and do not join the new one."
		} else if p.account.Profile == "" {
			replace(a)
			return
		}
		if a.cfg.FormerIdentities != nil {
			text += " You can return to it here, with Switch back."
		}
		a.push(&message{title: "Replace this account?", text: text, action: "Go on", act: func() { replace(a) }})
	}
}

// replaced follows each change of this device's account.
func (p *accountPage) replaced(a *app) {
	p.adoptName(a)
	p.listFormer(a)
	a.toast("This device now has that account", paint.Mint)
}

func (p *accountPage) listFormer(a *app) {
	if p.listed = true; a.cfg.FormerIdentities == nil || a.cfg.ReplaceIdentity == nil {
		return
	}
	a.background(func(context.Context) func() {
		current := a.cfg.Launcher.Identity().Player().Key
		former := slices.DeleteFunc(a.cfg.FormerIdentities(), func(id signal.Identity) bool { return id.Player().Key == current })
		return func() { p.former = former }
	})
}

type formerAccount struct {
	identity signal.Identity
	signal.Account
}

// chooseFormer asks the relay for the former accounts' names, and lets the player pick one.
func (p *accountPage) chooseFormer(a *app) {
	current, identities := p.account, p.former
	former := make([]formerAccount, min(len(identities), maxFormerLookedUp))
	p.ask(a, func(ctx context.Context, cfg signal.Config) (signal.Account, error) {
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
		a.push(&formerAccounts{page: p, accounts: former[:min(len(former), maxFormerShown)]})
	})
}

// formerAccounts is the screen on which the player picks an account to go back to.
type formerAccounts struct {
	page     *accountPage
	accounts []formerAccount
}

func (f *formerAccounts) frame(a *app) {
	const text = "This device has had these accounts. The one in use is kept too."
	style := paint.Body(16, paint.Ink)
	r := a.textSheet("Switch back", dialogWidth, 124+46*float32(len(f.accounts)), text, style)
	buttons, rows := r.Bottom(44, gap), r.Bottom(46*float32(len(f.accounts)), 0)
	a.Paragraph(text, r, style)
	for _, former := range f.accounts {
		key := former.identity.Player().Key
		if a.Tinted(rows.Top(36, 10), key.String(), cmp.Or(former.Name, fmt.Sprintf("Account %x", key[:4])), paint.White) {
			a.pop()
			f.page.ask(a, func(context.Context, signal.Config) (signal.Account, error) {
				return former.Account, a.cfg.ReplaceIdentity(former.identity)
			}, func() { f.page.replaced(a) })
			return
		}
	}
	a.backButton(buttons.Lead(130, 0), "Cancel")
}
