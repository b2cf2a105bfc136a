package ui

import (
	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/peer/ui/internal/paint"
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
	title, width, height := "Room closed", float32(dialogWidth), float32(116)
	if scores {
		p.world.Match.Phase = game.Podium // It ranks the whole match.
		for seat, d := range p.view.Roster.Drivers {
			if d.Name != "" { // The host's score counts too, though they have just left.
				p.world.Vehicles[seat].State = game.Waiting
			}
		}
		title, width, height = "Final scores", p.tableWidth(a), height+p.tableHeight(a)
	}
	text := p.state.Message
	if text == "" {
		text = "You have left the room."
	}
	r := a.textSheet(title, width, height, text, style)
	button := r.Bottom(42, gap)
	r.Top(a.Paragraph(text, r, style), gap)
	if scores {
		p.drawTable(a, r)
	}
	closing := a.Button(button.Trail(220, 0), "Main menu") || a.Back()
	if closing && (a.In.Pointer.Released || a.Time-f.shown > farewellHold) {
		a.leave()
	}
}
