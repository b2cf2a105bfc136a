package settingsui

import (
	"context"
	"fmt"
	"time"

	"github.com/shunt/shunt/game/wire"
	"github.com/shunt/shunt/peer/ui/internal/lang"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/prefs"
	"github.com/shunt/shunt/peer/ui/internal/screen"
	"github.com/shunt/shunt/peer/ui/internal/widget"
	"github.com/shunt/shunt/signal"
)

const accountFile = "shunt-account.json"

// accountPage is the settings' tab for the player's account on a relay.
type accountPage struct {
	*Config
	// relay is the one that account came from, or is being asked.
	relay   string
	account signal.Account
	// known is set once that relay has answered.
	known, busy bool
	problem     string
	// former holds the accounts that this device had before; listed is set once they have been asked for.
	former []signal.Identity
	listed bool
}

// request runs a request to the relay, whose answer is the account as it then is.
func (p *accountPage) request(u *screen.UI, request func(context.Context, signal.Config) (signal.Account, error), then func()) {
	cfg := signal.Config{Relay: p.Prefs.Relay(), Identity: p.Launcher.Identity(), Game: wire.Version, Dial: p.Launcher.Dial}
	p.relay, p.busy, p.problem = cfg.Relay, true, ""
	u.Background(func(ctx context.Context) func() {
		account, err := request(ctx, cfg)
		return func() {
			if p.busy = false; err != nil {
				p.problem = screen.Sentence(err.Error())
				return
			}
			p.account, p.known = account, true
			then()
		}
	})
}

func (p *accountPage) draw(u *screen.UI, r paint.Rect) {
	if relay := p.Prefs.Relay(); relay != p.relay && relay != "" && !p.busy {
		p.account, p.known = signal.Account{}, false
		p.request(u, signal.LookUpAccount, func() {})
	}
	if !p.listed {
		p.listFormer(u)
	}
	head := r.Top(u.ByShape(92, 120)+u.Growth(u.ByShape(1.5, 2)), 12)
	u.Box(head, 12, paint.Sand)
	head = head.Inset(14, 8)
	if p.busy {
		u.Spinner(head.Trail(36, screen.Gap).Centre(), 15)
	}
	title, text, style := "Your account", "Your account is a key on this device: no e-mail, no password. Reserve your name, and nobody else can play under it on the relay.", screen.Note()
	if p.account.Name != "" {
		title, text = lang.Verbatim(p.account.Name), lang.F("This name is yours on %s.", p.relay)
	} else if p.known {
		title = "No name reserved"
	}
	if p.problem != "" {
		text, style.Colour = p.problem, screen.ErrorColour
	}
	titleRow := head.Top(u.Target(30)+2, 2)
	if len(p.former) > 0 && u.Button(titleRow.Trail(150, screen.Gap).Inset(0, 1), "Switch back") && !p.busy {
		p.chooseFormer(u)
	}
	u.Text(title, titleRow.Left(), paint.Body(24, paint.Ink).Within(titleRow.W))
	u.Paragraph(text, head, style)

	onRelay := func(act func(*screen.UI)) func() { return func() { p.Prefs.WithRelay(func() { act(u) }) } }
	career := []screen.Entry{{Label: "Reserve a name", Act: onRelay(p.reserve)}}
	if p.account.Profile != "" {
		career = append(career, screen.Entry{Label: "Copy profile link", Act: func() { u.CopyText("Profile link", p.account.Profile) }})
	}
	if p.account.Name != "" {
		career = append(career, screen.Entry{Label: "Recovery code", Act: func() { p.showRecoveryCode(u) }})
	}
	career = append(career, screen.Entry{Label: "Delete account", Act: onRelay(p.delete)})
	moving := []screen.Entry{{Label: "Show a link code", Act: onRelay(p.offer)}, {Label: "Export to a file", Act: func() { p.export(u) }}}
	if p.ReplaceIdentity != nil {
		moving = append(moving, screen.Entry{Label: "Enter a code", Act: onRelay(p.afterWarning(p.redeem))}, screen.Entry{Label: "Import a file", Act: func() { p.afterWarning(p.importFile)(u) }})
	}
	left, right := u.Halves(r, 210+u.Growth(4))
	p.section(u, left, "On this relay", career)
	p.section(u, right, "Between devices", moving)
}

func (p *accountPage) section(u *screen.UI, r paint.Rect, title string, entries []screen.Entry) {
	u.Text(title, r.Top(20, 4).Left(), paint.Label(16, paint.Grape))
	for _, e := range entries {
		if u.Button(r.Top(u.Target(34), 10), e.Label) && !p.busy {
			e.Act()
		}
	}
}

// adoptName makes the account's reserved name the one to play under.
func (p *accountPage) adoptName() {
	if p.account.Name != "" {
		p.Prefs.SetName(p.account.Name)
	}
}

func (p *accountPage) reserve(u *screen.UI) {
	u.Push(&screen.Prompt{
		Title: "Reserve a name", Text: "Nobody else can then play under it, or one that looks like it, on this relay. Leave it empty to give your name up.",
		Label: "Name", Field: prefs.NameField(p.Prefs.Options().Name),
		Accept: func(name string) {
			p.request(u, func(ctx context.Context, cfg signal.Config) (signal.Account, error) {
				return signal.ReserveName(ctx, cfg, name)
			}, func() {
				if p.adoptName(); screen.InBrowser && p.account.Name != "" {
					p.showRecoveryCode(u)
				}
			})
		},
	})
}

func (p *accountPage) delete(u *screen.UI) {
	u.Push(&screen.Message{
		Title: "Delete your account?", Text: lang.F("Your reserved name and your career on %s will be erased for good, and the codes of your rooms are released.", p.Prefs.Relay()),
		Action: "Delete it", Destructive: true,
		Act: func() {
			p.request(u, func(ctx context.Context, cfg signal.Config) (signal.Account, error) {
				return signal.Account{}, signal.DeleteAccount(ctx, cfg)
			}, func() { u.Toast("Account deleted", paint.Mint) })
		},
	})
}

func (p *accountPage) offer(u *screen.UI) {
	var code string
	account := p.account
	p.request(u, func(ctx context.Context, cfg signal.Config) (_ signal.Account, err error) {
		code, err = signal.OfferLink(ctx, cfg)
		return account, err
	}, func() { u.Push(&linkCode{code}) })
}

// linkCode shows the code that moves an account.
type linkCode struct{ code string }

func (l *linkCode) Frame(u *screen.UI) {
	r := u.Sheet("Link code", 600, 270+u.Growth(1))
	buttons := r.Bottom(u.Target(44), screen.Gap)
	u.Text(l.code, r.Top(70, screen.Gap).Centre(), paint.Headline(52, paint.Yellow).Centred().Within(r.W))
	u.Paragraph(lang.F("On the other device, choose Settings, Account, Enter a code. It works once, within %d minutes. "+
		"Whoever has it gets your account.", signal.LinkLife/time.Minute), r, paint.Body(16, paint.Ink))
	u.BackButton(buttons.Trail(160, 0), "OK")
}

func (p *accountPage) redeem(u *screen.UI) {
	u.Push(&screen.Prompt{
		Title: "Enter a code", Text: "Give a link code, which the other device shows under Settings, Account, or your recovery code. That account then replaces this device's.",
		Label: "Code", Field: widget.Field{Limit: 120, Hint: "7KQ2-MX4D-9RWA"},
		Accept: func(code string) {
			p.request(u, func(ctx context.Context, cfg signal.Config) (signal.Account, error) {
				identity, account, err := signal.RedeemLink(ctx, cfg, code)
				if err == nil {
					err = p.ReplaceIdentity(identity)
				}
				return account, err
			}, func() { p.replaced(u) })
		},
	})
}

func (p *accountPage) export(u *screen.UI) {
	data := p.Launcher.Identity().Export()
	u.Background(func(context.Context) func() {
		where, err := p.Files.Save(accountFile, data)
		if err != nil {
			return func() { u.Warn(fmt.Errorf("the account was not exported: %w", err)) }
		}
		return func() {
			u.Push(&screen.Message{Title: "Exported", Text: lang.F("Your account is in %s. Keep it to yourself: whoever has the file can play as you.", where)})
		}
	})
}

func (p *accountPage) importFile(u *screen.UI) {
	ask := &screen.Prompt{
		Title: "Import an account", Text: "Give the file's path, or its name if it is in your home folder. That account then replaces this device's.",
		Label: "File", Field: widget.Field{Limit: screen.MaxAddress},
	}
	ask.Field.Set(accountFile)
	ask.Accept = func(name string) {
		p.request(u, func(ctx context.Context, cfg signal.Config) (signal.Account, error) {
			data, err := p.Files.Load(name, signal.MaxIdentityFile+1)
			if err == nil {
				cfg.Identity, err = signal.ParseIdentity(data)
			}
			if err == nil {
				err = p.ReplaceIdentity(cfg.Identity)
			}
			if err != nil {
				return signal.Account{}, fmt.Errorf("nothing was imported: %w", err)
			}
			account, _ := signal.LookUpAccount(ctx, cfg) // The import stands even with no relay to ask.
			return account, nil
		}, func() { p.replaced(u) })
	}
	if !screen.InBrowser {
		u.Push(ask)
		return
	}
	ask.Accept(accountFile)
}
