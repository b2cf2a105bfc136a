package ui

import (
	"context"
	"fmt"
	"time"

	"github.com/shunt/shunt/game/wire"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/widget"
	"github.com/shunt/shunt/signal"
)

const accountFile = "shunt-account.json"

// accountPage is the settings' tab for the player's account on a relay.
type accountPage struct {
	// relay is the one that account came from, or is being asked.
	relay   string
	account signal.Account
	// known is set once that relay has answered.
	known, busy bool
	fault       string
	// former holds the accounts that this device had before; listed is set once they have been asked for.
	former []signal.Identity
	listed bool
}

// ask runs a request to the relay, whose answer is the account as it then is.
func (p *accountPage) ask(a *app, request func(context.Context, signal.Config) (signal.Account, error), then func()) {
	cfg := signal.Config{Relay: a.relay(), Identity: a.cfg.Launcher.Identity(), Game: wire.Version, Dial: a.cfg.Launcher.Dial}
	p.relay, p.busy, p.fault = cfg.Relay, true, ""
	a.background(func(ctx context.Context) func() {
		account, err := request(ctx, cfg)
		return func() {
			if p.busy = false; err != nil {
				p.fault = sentence(err.Error())
				return
			}
			p.account, p.known = account, true
			then()
		}
	})
}

func (p *accountPage) frame(a *app, r paint.Rect) {
	if relay := a.relay(); relay != p.relay && relay != "" && !p.busy {
		p.account, p.known = signal.Account{}, false
		p.ask(a, signal.LookUpAccount, func() {})
	}
	if !p.listed {
		p.listFormer(a)
	}
	head := r.Top(a.tall(92, 120), 12)
	a.Box(head, 12, paint.Sand)
	head = head.Inset(14, 8)
	if p.busy {
		a.Spinner(head.Trail(36, gap).Centre(), 15)
	}
	title, text, style := "Your account", "Your account is a key on this device: no e-mail, no password. Reserve your name, and nobody else can play under it on the relay.", note()
	if p.account.Name != "" {
		title, text = p.account.Name, "This name is yours on "+p.relay+"."
	} else if p.known {
		title = "No name reserved"
	}
	if p.fault != "" {
		text, style.Colour = p.fault, errorColour
	}
	titleRow := head.Top(32, 2)
	if len(p.former) > 0 && a.Button(titleRow.Trail(150, gap).Inset(0, 1), "Switch back") && !p.busy {
		p.chooseFormer(a)
	}
	a.Text(title, titleRow.Left(), paint.Body(24, paint.Ink).Within(titleRow.W))
	a.Paragraph(text, head, style)

	onRelay := func(act func(*app)) func() { return func() { a.withRelay(func() { act(a) }) } }
	career := []entry{{"Reserve a name", onRelay(p.reserve)}}
	if p.account.Profile != "" {
		career = append(career, entry{"Copy profile link", func() { a.copyText("Profile link", p.account.Profile) }})
	}
	if p.account.Name != "" {
		career = append(career, entry{"Recovery code", a.showRecoveryCode})
	}
	career = append(career, entry{"Delete account", onRelay(p.delete)})
	moving := []entry{{"Show a link code", onRelay(p.offer)}, {"Export to a file", func() { p.export(a) }}}
	if a.cfg.ReplaceIdentity != nil {
		moving = append(moving, entry{"Enter a code", onRelay(p.afterWarning(p.redeem))}, entry{"Import a file", func() { p.afterWarning(p.importFile)(a) }})
	}
	left, right := a.halves(r, 210)
	p.section(a, left, "On this relay", career)
	p.section(a, right, "Between devices", moving)
}

func (p *accountPage) section(a *app, r paint.Rect, title string, entries []entry) {
	a.Text(title, r.Top(20, 4).Left(), paint.Label(16, paint.Grape))
	for _, e := range entries {
		if a.Button(r.Top(34, 10), e.label) && !p.busy {
			e.act()
		}
	}
}

// adoptName makes the account's reserved name the one to play under.
func (p *accountPage) adoptName(a *app) {
	if p.account.Name != "" {
		a.setName(p.account.Name)
	}
}

func (p *accountPage) reserve(a *app) {
	a.push(&prompt{
		title: "Reserve a name", text: "Nobody else can then play under it, or one that looks like it, on this relay. Leave it empty to give your name up.",
		label: "Name", field: nameField(a.options().Name),
		accept: func(name string) {
			p.ask(a, func(ctx context.Context, cfg signal.Config) (signal.Account, error) {
				return signal.ReserveName(ctx, cfg, name)
			}, func() {
				if p.adoptName(a); inBrowser && p.account.Name != "" {
					a.showRecoveryCode()
				}
			})
		},
	})
}

func (p *accountPage) delete(a *app) {
	a.push(&message{
		title: "Delete your account?", text: "Your reserved name and your career on " + a.relay() + " will be erased for good.",
		action: "Delete it", destructive: true,
		act: func() {
			p.ask(a, func(ctx context.Context, cfg signal.Config) (signal.Account, error) {
				return signal.Account{}, signal.DeleteAccount(ctx, cfg)
			}, func() { a.toast("Account deleted", paint.Mint) })
		},
	})
}

func (p *accountPage) offer(a *app) {
	var code string
	account := p.account
	p.ask(a, func(ctx context.Context, cfg signal.Config) (_ signal.Account, err error) {
		code, err = signal.OfferLink(ctx, cfg)
		return account, err
	}, func() { a.push(&linkCode{code}) })
}

// linkCode shows the code that moves an account.
type linkCode struct{ code string }

func (l *linkCode) frame(a *app) {
	r := a.sheet("Link code", 600, 270)
	buttons := r.Bottom(44, gap)
	a.Text(l.code, r.Top(70, gap).Centre(), paint.Headline(52, paint.Yellow).Centred().Within(r.W))
	a.Paragraph(fmt.Sprintf("On the other device, choose Settings, Account, Enter a code. It works once, within %d minutes. "+
		"Whoever has it gets your account.", signal.LinkLife/time.Minute), r, paint.Body(16, paint.Ink))
	a.backButton(buttons.Trail(160, 0), "OK")
}

func (p *accountPage) redeem(a *app) {
	a.push(&prompt{
		title: "Enter a code", text: "Give a link code, which the other device shows under Settings, Account, or your recovery code. That account then replaces this device's.",
		label: "Code", field: widget.Field{Limit: 120, Hint: "7KQ2-MX4D-9RWA"},
		accept: func(code string) {
			p.ask(a, func(ctx context.Context, cfg signal.Config) (signal.Account, error) {
				identity, account, err := signal.RedeemLink(ctx, cfg, code)
				if err == nil {
					err = a.cfg.ReplaceIdentity(identity)
				}
				return account, err
			}, func() { p.replaced(a) })
		},
	})
}

func (p *accountPage) export(a *app) {
	data := a.cfg.Launcher.Identity().Export()
	a.background(func(context.Context) func() {
		where, err := a.cfg.Files.Save(accountFile, data)
		if err != nil {
			return func() { a.warn(fmt.Errorf("the account was not exported: %w", err)) }
		}
		return func() {
			a.push(&message{title: "Exported", text: "Your account is in " + where + ". Keep it to yourself: whoever has the file can play as you."})
		}
	})
}

func (p *accountPage) importFile(a *app) {
	ask := &prompt{
		title: "Import an account", text: "Give the file's path, or its name if it is in your home folder. That account then replaces this device's.",
		label: "File", field: widget.Field{Limit: maxAddress},
	}
	ask.field.Set(accountFile)
	ask.accept = func(name string) {
		p.ask(a, func(ctx context.Context, cfg signal.Config) (signal.Account, error) {
			data, err := a.cfg.Files.Load(name, signal.MaxIdentityFile+1)
			if err == nil {
				cfg.Identity, err = signal.ParseIdentity(data)
			}
			if err == nil {
				err = a.cfg.ReplaceIdentity(cfg.Identity)
			}
			if err != nil {
				return signal.Account{}, fmt.Errorf("nothing was imported: %w", err)
			}
			account, _ := signal.LookUpAccount(ctx, cfg) // The import stands even with no relay to ask.
			return account, nil
		}, func() { p.replaced(a) })
	}
	if !inBrowser {
		a.push(ask)
		return
	}
	ask.accept(accountFile)
}
