package prefs

import (
	"cmp"

	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer"
	"github.com/shunt/shunt/peer/session"
	"github.com/shunt/shunt/peer/ui/internal/screen"
	"github.com/shunt/shunt/peer/ui/internal/widget"
	"github.com/shunt/shunt/signal"
)

// Options are the player's choices for a new session.
func (p *Prefs) Options() session.Options {
	flags := p.Flags
	return session.Options{
		Name: cmp.Or(flags.Name, p.Settings.Name), Sit: room.Solo(room.Colour(p.Settings.Colour)),
		Relay: cmp.Or(flags.Relay, p.Settings.Relay), LastRelay: p.LastRelay(),
		RelayOnly: flags.RelayOnly || p.Settings.HideAddress, HostKey: flags.HostKey, Autopilot: flags.Autopilot,
		Feel: peer.Feel(p.Settings.Feel), Policy: flags.Policy, Admins: flags.Admins,
	}
}

// LastRelay is read from the file each time, since the program stores it as rooms are joined.
func (p *Prefs) LastRelay() string { return p.file.Get().LastRelay }

// Relay is where the room list and the account live, or "".
func (p *Prefs) Relay() string { return cmp.Or(p.Options().Relay, p.LastRelay()) }

// SetName saves a name, which from now on replaces the command line's.
func (p *Prefs) SetName(name string) {
	p.Settings.Name, p.Flags.Name = room.CleanText(name, room.MaxName), ""
}

// SetRelay does the same for the relay.
func (p *Prefs) SetRelay(address string) { p.Settings.Relay, p.Flags.Relay = address, "" }

// WithName runs then, first asking a player who has no name for one.
func (p *Prefs) WithName(then func()) {
	if p.Options().Name != "" {
		then()
		return
	}
	p.ui.Push(&screen.Prompt{
		Title: "Who is driving?", Text: "The others see this over your car. You can change it in the settings.",
		Label: "Name", Field: NameField(""),
		Accept: func(name string) { p.SetName(name); then() },
	})
}

// NameField is a field for a player's name.
func NameField(name string) widget.Field {
	f := widget.Field{Limit: room.MaxName, Hint: "Player"}
	f.Set(name)
	return f
}

// WithRelay runs then, first asking for a relay if none is known.
func (p *Prefs) WithRelay(then func()) {
	if p.Relay() != "" {
		then()
		return
	}
	p.AskRelay(then)
}

// AskRelay has the player choose a relay, and runs then.
func (p *Prefs) AskRelay(then func()) {
	p.ui.Push(&screen.Prompt{
		Title: "Which relay?",
		Text: "This needs a relay, the small server that brings players together. Enter your group's, or paste any invite link from it. " +
			"With none, you can still host a room and join a friend.",
		Label: "Relay", Field: widget.Field{Limit: screen.MaxAddress, Hint: "https://relay.example"},
		Check: func(text string) error { _, err := ParseRelay(text); return err },
		Accept: func(text string) {
			address, _ := ParseRelay(text) // It has been checked.
			p.SetRelay(address)
			then()
		},
	})
}

// ParseRelay reads a relay's address, or takes it from an invite link.
func ParseRelay(text string) (string, error) {
	if invite, err := signal.ParseInvite(text); err == nil && invite.Relay != "" {
		return invite.Relay, nil
	}
	return signal.ParseRelay(text)
}
