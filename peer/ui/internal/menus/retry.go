package menus

import (
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/ui/internal/prefs"
	"github.com/shunt/shunt/peer/ui/internal/screen"
	"github.com/shunt/shunt/peer/ui/internal/widget"
	"github.com/shunt/shunt/signal"
)

// failed says why a room could not be entered. Where a second try may work, it
// keeps the invite and the options, and asks only for what was wrong.
func (m *Menus) failed(how Attempt, err *signal.Error) {
	if err == nil {
		return
	}
	retry := func() {
		if how.Hosting {
			m.host(how.Options)
		} else {
			m.Join(how.Invite, how.Options)
		}
	}
	switch err.Reason {
	case signal.WrongPassword:
		p := &screen.Prompt{
			Title: "Password, please", Text: "This room has a password. Ask the host for it.",
			Label: "Password", Field: widget.Field{Limit: signal.MaxPassword, Secret: true},
			Accept: func(password string) { how.Options.Password = password; retry() },
		}
		if how.Options.Password != "" {
			p.Error = err.Message
		}
		m.UI.Push(p)
	case signal.WrongHostKey:
		p := &screen.Prompt{
			Title: "Host key, please", Text: "This relay needs a key to open a room. Ask its operator for it. Your friends need none.",
			Label: "Key", Field: widget.Field{Limit: screen.MaxAddress, Secret: true},
			Accept: func(key string) { how.Options.HostKey, m.Prefs.Flags.HostKey = key, key; retry() },
		}
		if how.Options.HostKey != "" {
			p.Error = "That is not this relay's host key. Ask its operator for it."
		}
		m.UI.Push(p)
	case signal.CodeTaken:
		m.offerNewCode(how.Options, err)
	case signal.NameReserved:
		m.UI.Push(&screen.Prompt{
			Title: "Another name, please", Text: err.Message, Label: "Name", Field: prefs.NameField(how.Options.Name),
			Accept: func(name string) {
				m.Prefs.SetName(name)
				how.Options.Name = room.CleanText(name, room.MaxName)
				retry()
			},
		})
	case signal.RelayUnreachable, signal.RelayUnavailable, signal.RelayFull, signal.RateLimited,
		signal.RoomFull, signal.RoomLocked, signal.RoomClosed, signal.NoSuchRoom:
		message := &screen.Message{Title: "No luck", Text: err.Message, Action: "Try again", Act: retry}
		if how.Hosting && m.Launcher.Embed != nil && how.Options.Relay != "" && how.Options.Lasting == nil {
			message.Other = screen.Entry{Label: "Host without this relay", Act: func() { how.Options.Relay = ""; retry() }}
		}
		m.UI.Push(message)
	default:
		m.UI.Push(&screen.Message{Title: "No luck", Text: err.Message})
	}
}
