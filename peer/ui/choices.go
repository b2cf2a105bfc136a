package ui

import (
	"cmp"

	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/session"
	"github.com/shunt/shunt/peer/ui/internal/widget"
	"github.com/shunt/shunt/signal"
)

const (
	// maxAddress bounds a typed link or relay address, in characters.
	maxAddress = 500
	// maxPassword is in characters, of up to four bytes each.
	maxPassword = signal.MaxPassword / 4
)

// options are the player's choices for a new session.
func (a *app) options() session.Options {
	flags := a.cfg.Options
	return session.Options{
		Name: cmp.Or(flags.Name, a.settings.Name), Sit: room.Solo(room.Colour(a.settings.Colour)),
		Relay: cmp.Or(flags.Relay, a.settings.Relay), LastRelay: a.lastRelay(),
		RelayOnly: flags.RelayOnly || a.settings.HideAddress, HostKey: flags.HostKey, Autopilot: flags.Autopilot,
	}
}

// lastRelay is read afresh, since the program stores it as rooms are joined.
func (a *app) lastRelay() string { return a.cfg.Settings.Get().LastRelay }

// relay is where the room list and the account live, or "".
func (a *app) relay() string { return cmp.Or(a.options().Relay, a.lastRelay()) }

func (a *app) setName(name string) {
	a.settings.Name, a.cfg.Options.Name = room.CleanText(name, room.MaxName), ""
}

func (a *app) setRelay(address string) { a.settings.Relay, a.cfg.Options.Relay = address, "" }

// named runs then, first asking a player who has no name for one.
func (a *app) named(then func()) {
	if a.options().Name != "" {
		then()
		return
	}
	a.push(&prompt{
		title: "Who is driving?", text: "The others see this over your car. You can change it in the settings.",
		label: "Name", field: nameField(""),
		accept: func(name string) { a.setName(name); then() },
	})
}

func nameField(name string) widget.Field {
	f := widget.Field{Limit: room.MaxName, Hint: "Player"}
	f.Set(name)
	return f
}

// withRelay runs then, first asking for a relay if none is known.
func (a *app) withRelay(then func()) {
	if a.relay() != "" {
		then()
		return
	}
	a.askRelay(then)
}

// askRelay has the player choose a relay, and runs then.
func (a *app) askRelay(then func()) {
	a.push(&prompt{
		title: "Which relay?",
		text: "This needs a relay, the small server that brings players together. Enter your group's, or paste any invite link from it. " +
			"With none, you can still host a room and join a friend.",
		label: "Relay", field: widget.Field{Limit: maxAddress, Hint: "https://relay.example"},
		check: func(text string) error { _, err := parseRelay(text); return err },
		accept: func(text string) {
			address, _ := parseRelay(text) // It has been checked.
			a.setRelay(address)
			then()
		},
	})
}

// parseRelay reads a relay's address, or takes it from an invite link.
func parseRelay(text string) (string, error) {
	if invite, err := signal.ParseInvite(text); err == nil && invite.Relay != "" {
		return invite.Relay, nil
	}
	return signal.ParseRelay(text)
}
