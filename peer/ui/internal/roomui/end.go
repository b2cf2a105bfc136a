package roomui

import (
	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/session"
	"github.com/shunt/shunt/peer/ui/internal/lang"
	"github.com/shunt/shunt/peer/ui/internal/match"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/screen"
	"github.com/shunt/shunt/signal"
)

// endScreenHold is the seconds for which the screen ignores keys and buttons. It
// comes without warning, and the keys that close it also drive.
const endScreenHold = 1.5

// endScreen says why the room ended, over the last scores.
type endScreen struct {
	p     *Play
	shown float32
}

func (f *endScreen) Frame(u *screen.UI) {
	p, style := f.p, paint.Body(17, paint.Ink)
	scores := p.World.Match.Phase != game.Lobby
	title, width, height := f.title(), float32(screen.DialogWidth), 116+u.Growth(1)
	var table match.ScoreTable
	if scores {
		for seat, d := range p.view.Roster.Drivers {
			if d.Name != "" { // The host's score counts too, though they have just left.
				p.World.Vehicles[seat].State = game.Waiting
			}
		}
		table = match.NewScoreTable(u, p.Result().Match(), true)
		width, height = table.Width(), height+table.Height()
	}
	text := lang.Filled(p.state.Message)
	if text == "" {
		text = "You have left the room."
	}
	r := u.TextSheet(title, width, height, text, style)
	button := r.Bottom(u.Target(42), screen.Gap)
	r.Top(u.Paragraph(text, r, style), screen.Gap)
	if scores {
		table.Draw(u, &p.View, r, p.scoreStatus)
	}
	closing := u.Button(button.Trail(220, 0), "Main menu") || u.Back()
	rejoining := f.reason() == signal.RelayUnreachable && u.ColourButton(button.Lead(220, 0), "Join again", "Join again", paint.Mint)
	if !u.In.Pointer.Released && u.Time-f.shown <= endScreenHold {
		return
	}
	if closing || rejoining {
		p.Leave()
	}
	if rejoining {
		p.Join(p.state.Invite.String(), p.optionsNow())
	}
}

// optionsNow are the session's options, with what the player has changed since it started.
func (p *Play) optionsNow() session.Options {
	o, now := p.Options, p.Prefs.Options()
	o.Name, o.Feel, o.RelayOnly, o.Sit = now.Name, now.Feel, o.RelayOnly || now.RelayOnly, now.Sit
	if p.Couch.Count() == 0 {
		o.Sit = room.Sit{}
	} else if p.Couch.SharesKeyboard() {
		*o.Sit.Player(1) = *p.sit.Player(1)
	}
	return o
}

func (f *endScreen) reason() signal.Reason {
	if err := f.p.state.Err; err != nil {
		return err.Reason
	}
	return ""
}

func (f *endScreen) title() string {
	switch reason := f.reason(); {
	case reason == signal.Banned:
		return "You are banned"
	case reason == signal.Kicked:
		return "You were removed"
	case reason == signal.RelayUnreachable:
		return "Connection lost"
	case reason != signal.RoomClosed:
		return "You left the room"
	case f.p.World.Match.Phase != game.Lobby:
		return "Final scores"
	}
	return "Room closed"
}
