package ui

import (
	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/signal"
)

// farewellHold is the seconds for which a farewell ignores keys and buttons. It
// comes unannounced, and those that close it also drive.
const farewellHold = 1.5

// farewell says why the room ended, over the last scores.
type farewell struct {
	p     *play
	shown float32
}

func (f *farewell) frame(a *app) {
	p, style := f.p, paint.Body(17, paint.Ink)
	scores := p.world.Match.Phase != game.Lobby
	title, width, height := f.title(), float32(dialogWidth), float32(116)
	var table scoreTable
	if scores {
		for seat, d := range p.view.Roster.Drivers {
			if d.Name != "" { // The host's score counts too, though they have just left.
				p.world.Vehicles[seat].State = game.Waiting
			}
		}
		table = newScoreTable(a, p.result().Match(), true)
		width, height = table.width(), height+table.height()
	}
	text := p.state.Message
	if text == "" {
		text = "You have left the room."
	}
	r := a.textSheet(title, width, height, text, style)
	button := r.Bottom(42, gap)
	r.Top(a.Paragraph(text, r, style), gap)
	if scores {
		table.draw(a, p, r)
	}
	closing := a.Button(button.Trail(220, 0), "Main menu") || a.Back()
	rejoining := f.reason() == signal.RelayUnreachable && a.Tinted(button.Lead(220, 0), "Join again", "Join again", paint.Mint)
	if !a.In.Pointer.Released && a.Time-f.shown <= farewellHold {
		return
	}
	if closing || rejoining {
		a.leave()
	}
	if rejoining {
		a.join(p.state.Invite.String(), p.how.options)
	}
}

func (f *farewell) reason() signal.Reason {
	if err := f.p.state.Err; err != nil {
		return err.Reason
	}
	return ""
}

func (f *farewell) title() string {
	switch reason := f.reason(); {
	case reason == signal.Banned:
		return "You are banned"
	case reason == signal.Kicked:
		return "You were removed"
	case reason == signal.RelayUnreachable:
		return "Connection lost"
	case reason != signal.RoomClosed:
		return "You left the room"
	case f.p.world.Match.Phase != game.Lobby:
		return "Final scores"
	}
	return "Room closed"
}
