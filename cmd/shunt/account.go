//go:build !js

package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/shunt/shunt/game/wire"
	"github.com/shunt/shunt/peer/settings"
	"github.com/shunt/shunt/signal"
)

type accountCommand struct {
	Show    accountShow    `cmd:"" default:"1" help:"Show your reserved name and profile page on a relay."`
	Reserve accountReserve `cmd:"" help:"Reserve a name on a relay, in place of any you hold."`
	Link    accountLink    `cmd:"" help:"Make a short-lived code that moves this account to another device."`
	Redeem  accountRedeem  `cmd:"" help:"Switch to the account behind a link code or a recovery code."`
	Export  accountExport  `cmd:"" help:"Write this account to a file. Whoever holds the file is you."`
	Import  accountImport  `cmd:"" help:"Switch to the account in an exported file."`
	Delete  accountDelete  `cmd:"" help:"Delete your name, career and held room codes from a relay."`
}

type accountEvent struct {
	Key      signal.Key `json:"key"`
	Name     string     `json:"name,omitempty"`
	Profile  string     `json:"profile,omitempty"`
	LinkCode string     `json:"link_code,omitempty"`
	Message  string     `json:"message"`
}

func (accountEvent) kind() string { return "account" }

func (e accountEvent) String() string {
	if e.Profile == "" {
		return e.Message
	}
	return e.Message + "\nProfile: " + e.Profile
}

// withRelay runs an action against the relay, and prints its outcome.
func (a *app) withRelay(action func(signal.Config) (accountEvent, error)) error {
	relay, err := a.knownRelay()
	if err != nil {
		return err
	}
	if err := a.openHome(); err != nil {
		return err
	}
	e, err := action(signal.Config{Relay: relay, Identity: a.home.Identity, Game: wire.Version})
	if err == nil {
		a.printAccount(e)
	}
	return err
}

func (a *app) printAccount(e accountEvent) {
	e.Key = a.home.Identity.Player().Key
	a.out.print(e)
}

func describeAccount(account signal.Account) accountEvent {
	e := accountEvent{Name: account.Name, Profile: account.Profile, Message: "You have no reserved name on this relay."}
	if account.Name != "" {
		e.Message = fmt.Sprintf("The name %s is yours on this relay.", account.Name)
	}
	return e
}

// playAs makes a reserved name the one that the player plays under.
func (a *app) playAs(name string) error {
	if name == "" {
		return nil
	}
	return a.settings.Update(func(s *settings.Settings) { s.Name = name })
}

type accountShow struct{}

func (accountShow) Run(a *app) error {
	return a.withRelay(func(config signal.Config) (accountEvent, error) {
		account, err := signal.LookUpAccount(a.ctx, config)
		return describeAccount(account), err
	})
}

type accountReserve struct {
	Wanted []string `arg:"" name:"wanted" help:"The name."`
}

func (c accountReserve) Run(a *app) error {
	return a.withRelay(func(config signal.Config) (accountEvent, error) {
		account, err := signal.ReserveName(a.ctx, config, strings.Join(c.Wanted, " "))
		if err == nil {
			err = a.playAs(account.Name)
		}
		return describeAccount(account), err
	})
}

type accountLink struct{}

func (accountLink) Run(a *app) error {
	return a.withRelay(func(config signal.Config) (accountEvent, error) {
		code, err := signal.OfferLink(a.ctx, config)
		message := fmt.Sprintf("Within %.0f minutes, on the other device: shunt account redeem %s --relay %s", signal.LinkLife.Minutes(), code, config.Relay)
		return accountEvent{LinkCode: code, Message: message}, err
	})
}

type accountRedeem struct {
	Code []string `arg:"" help:"The code."`
}

func (c accountRedeem) Run(a *app) error {
	return a.withRelay(func(config signal.Config) (accountEvent, error) {
		identity, account, err := signal.RedeemLink(a.ctx, config, strings.Join(c.Code, " "))
		if err != nil {
			return accountEvent{}, err
		}
		e := describeAccount(account)
		wayBack, err := a.replaceIdentity(identity)
		if err != nil {
			return e, err
		}
		e.Message += wayBack
		return e, a.playAs(account.Name)
	})
}

type accountDelete struct {
	Yes bool `help:"Confirm, since this cannot be undone."`
}

func (c accountDelete) Run(a *app) error {
	if !c.Yes {
		return usage("deleting an account cannot be undone; add --yes to go ahead")
	}
	return a.withRelay(func(config signal.Config) (accountEvent, error) {
		return accountEvent{Message: "Your name and career are deleted from this relay, and it holds no room's code for you."}, signal.DeleteAccount(a.ctx, config)
	})
}

type accountExport struct {
	File string `arg:"" help:"The file to make."`
}

func (c accountExport) Run(a *app) error {
	if err := a.openHome(); err != nil {
		return err
	}
	file, err := os.OpenFile(c.File, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err == nil {
		_, err = file.Write(a.home.Identity.Export())
		err = errors.Join(err, file.Close())
	}
	if err != nil {
		return &signal.Error{Reason: signal.BadFile, Message: fmt.Sprintf("The account cannot be written (%v). Choose a new file.", err)}
	}
	a.printAccount(accountEvent{Message: "Your account is in " + c.File + ". Keep it secret."})
	return nil
}

type accountImport struct {
	File string `arg:"" help:"A file made by 'shunt account export'."`
}

func (c accountImport) Run(a *app) error {
	identity, err := signal.ReadIdentity(c.File)
	if err == nil {
		err = a.openHome()
	}
	if err != nil {
		return err
	}
	wayBack, err := a.replaceIdentity(identity)
	if err == nil {
		a.printAccount(accountEvent{Message: "This computer now uses that account." + wayBack})
	}
	return err
}

// replaceIdentity changes this computer's account, and says how to get the old one back.
func (a *app) replaceIdentity(next signal.Identity) (wayBack string, err error) {
	old := a.home.Identity
	key := old.Player().Key
	if err := a.home.Replace(next); err != nil || key == next.Player().Key {
		return "", err
	}
	wayBack = "\nThe account before is kept."
	if relay, err := a.knownRelay(); err == nil {
		account, _ := signal.LookUpAccount(a.ctx, signal.Config{Relay: relay, Identity: old, Game: wire.Version}) // it only improves the message
		if account.Name != "" {
			wayBack = "\nThe name " + account.Name + " and its career stay with the account before."
		}
	}
	return wayBack + " To go back: shunt account import \"" + filepath.Join(a.dir, fmt.Sprintf("identity-%x.json", key[:4])) + `"`, nil
}

// formerIdentities reads the accounts that signal.Home.Replace has kept.
func (a *app) formerIdentities() (former []signal.Identity) {
	names, _ := fs.Glob(os.DirFS(a.dir), "identity-*.json") // the pattern is valid
	for _, name := range names {
		if id, err := signal.ReadIdentity(filepath.Join(a.dir, name)); err == nil {
			former = append(former, id)
		}
	}
	return former
}
