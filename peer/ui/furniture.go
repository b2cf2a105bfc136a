package ui

import (
	"fmt"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/session"
	"github.com/shunt/shunt/peer/ui/internal/couch"
	"github.com/shunt/shunt/peer/ui/internal/input"
	"github.com/shunt/shunt/peer/ui/internal/paint"
)

// drawFurniture draws what shows in every phase: chat, warnings, graphs and
// the controls that a mouse or finger needs.
func (p *play) drawFurniture(a *app) {
	foot := a.Screen.H - 14
	if p.touching(a) && p.world.Match.Phase < game.Scoreboard {
		p.touch.Draw(a.Canvas, p.touchZone(a), p.art().Verbs())
		foot = a.tall(190, foot-couch.TouchHeight+20)
	} else if p.world.Match.Phase == game.Lobby || p.world.Match.Round == 1 && p.world.Match.Age < learningTime {
		foot -= 36*float32(p.couch.Count()) + 2
		if p.world.Match.Phase == game.Lobby {
			foot -= 36
		}
	}
	p.chat.drawRecent(a, paint.V(margin, foot))
	if p.graphs != nil {
		p.graphs.frame(a, p)
	}
	if a.In.Last == input.Finger || a.In.Last == input.Mouse || a.In.Pointer.Down {
		a.PointerOnly(func() { p.drawCornerButtons(a) })
	}
	if p.world.Match.Phase == game.Playing && p.online() && !p.state.Hosting && p.view.Me != room.NoMember && !p.touching(a) {
		a.Text(lineText(p.view.Roster.Members[p.view.Me].Line), paint.V(a.Screen.W-margin, a.Screen.H-12), paint.Body(11, paint.White).Ended().Inked())
	}
	if trouble := p.trouble(); trouble != "" {
		style := paint.Body(18, paint.Ink).Within(a.Screen.W - 120)
		r := paint.Around(paint.V(a.Screen.W/2, a.Screen.H*0.3), min(a.Measure(trouble, style), style.Width)+80, 50)
		a.Slab(r, paint.Orange, 4)
		a.Spinner(r.Left().Plus(32, 0), 15)
		a.Text(trouble, r.Left().Plus(56, 0), style)
	}
}

// trouble says what is holding the game up, if anything.
func (p *play) trouble() string {
	if p.state.Phase == session.Reconnecting {
		return p.state.Message
	}
	for player, who := range p.couch.Players {
		if who.Unplugged && who.Layouts == [2]bool{} {
			return fmt.Sprintf("Player %d: plug your gamepad back in and press a button", player+1)
		}
	}
	return ""
}

func (p *play) drawCornerButtons(a *app) {
	menu, talk := paint.R(6, 6, 44, 40), paint.R(a.Screen.W-52, 6, 44, 40)
	if p.world.Match.Phase == game.Lobby {
		talk = menu.Move(0, 48)
	}
	if a.Tinted(menu, "menu", "", paint.White) {
		a.push(newRoomMenu(p, menuTab))
	}
	if a.Tinted(talk, "chat", "", paint.White) {
		p.openChat(a)
	}
	bubble := talk.Centre().Plus(0, -2)
	a.Box(paint.Around(bubble, 26, 17), 7, paint.Ink)
	a.Polygon(paint.Ink, bubble.Plus(-7, 6), bubble.Plus(2, 6), bubble.Plus(-9, 14))
	for i := range 3 {
		step := float32(i - 1)
		a.Line(menu.Centre().Plus(-9-step, 7*step), menu.Centre().Plus(9-step, 7*step), 3.5, paint.Ink)
		a.Disc(bubble.Plus(6.5*step, 0), 2, paint.White)
	}
}
