package ui

import (
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/ui/internal/widget"
	"github.com/shunt/shunt/signal"
)

// failed says why a room could not be entered. Where a second try may work, it
// keeps the invite and the options, and asks only for what was wrong.
func (a *app) failed(how attempt, err *signal.Error) {
	if err == nil {
		return
	}
	retry := func() {
		if how.hosting {
			a.host(how.options)
		} else {
			a.join(how.invite, how.options)
		}
	}
	switch err.Reason {
	case signal.WrongPassword:
		p := &prompt{
			title: "Password, please", text: "This room has a password. Ask the host for it.",
			label: "Password", field: widget.Field{Limit: signal.MaxPassword, Secret: true},
			accept: func(password string) { how.options.Password = password; retry() },
		}
		if how.options.Password != "" {
			p.fault = err.Message
		}
		a.push(p)
	case signal.WrongHostKey:
		p := &prompt{
			title: "Host key, please", text: "This relay needs a key to open a room. Ask its operator for it. Your friends need none.",
			label: "Key", field: widget.Field{Limit: maxAddress, Secret: true},
			accept: func(key string) { how.options.HostKey, a.cfg.Options.HostKey = key, key; retry() },
		}
		if how.options.HostKey != "" {
			p.fault = "That is not this relay's host key. Ask its operator for it."
		}
		a.push(p)
	case signal.NameReserved:
		a.push(&prompt{
			title: "Another name, please", text: err.Message, label: "Name", field: nameField(how.options.Name),
			accept: func(name string) { a.setName(name); how.options.Name = room.CleanText(name, room.MaxName); retry() },
		})
	case signal.RelayUnreachable, signal.RelayUnavailable, signal.RelayFull, signal.RateLimited,
		signal.RoomFull, signal.RoomLocked, signal.RoomClosed, signal.NoSuchRoom:
		m := &message{title: "No luck", text: err.Message, action: "Try again", act: retry}
		if how.hosting && a.cfg.Launcher.Embed != nil && how.options.Relay != "" {
			m.other = entry{"Host without this relay", func() { how.options.Relay = ""; retry() }}
		}
		a.push(m)
	default:
		a.push(&message{title: "No luck", text: err.Message})
	}
}
