package roomui

import (
	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/session"
	"github.com/shunt/shunt/peer/ui/internal/couch"
	"github.com/shunt/shunt/peer/ui/internal/input"
	"github.com/shunt/shunt/peer/ui/internal/lang"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/screen"
)

// drawOverlays draws what shows in every phase: chat, warnings, graphs and
// the controls that a mouse or finger needs.
func (p *Play) drawOverlays(u *screen.UI) {
	foot := u.Screen.H - 14
	switch phase := p.World.Match.Phase; {
	case p.touching(u) && phase < game.Scoreboard:
		if !p.showScores { // They go on working, but would cover the table.
			p.touch.Draw(u.Canvas, p.touchZone(u), p.World.Rules.Mode, p.Scene().ActionNames())
		}
		foot = u.ByShape(260, foot-couch.TouchHeight+10-hintPitch*float32(len(p.hudHints(u))))
	case phase == game.Lobby:
		foot -= hintPitch * float32(len(p.controlHints(u))+1)
	case phase == game.Podium:
		foot = u.ByShape(u.Screen.H/2+198, foot) // clear of the buttons
	default:
		foot -= hintPitch * float32(len(p.hudHints(u)))
	}
	p.chat.drawRecent(u, paint.V(screen.Margin, foot))
	if p.graphs != nil {
		p.graphs.draw(u, p)
	}
	if u.In.Last == input.Finger || u.In.Last == input.Mouse || u.In.Pointer.Down {
		u.PointerOnly(func() { p.drawCornerButtons(u) })
	}
	if p.World.Match.Phase == game.Playing && p.online() && !p.state.Hosting && p.view.Me != room.NoMember && !p.touching(u) {
		u.Text(lineText(p.view.Roster.Members[p.view.Me].Line), paint.V(u.Screen.W-screen.Margin, u.Screen.H-12), paint.Body(11, paint.White).Ended().Inked())
	}
	if trouble := p.delayText(); trouble != "" {
		style := paint.Body(18, paint.Ink).Within(u.Screen.W - 120)
		r := paint.Around(paint.V(u.Screen.W/2, u.Screen.H*0.3), min(u.Measure(trouble, style), style.Width)+80, 50)
		u.Slab(r, paint.Orange, 4)
		u.Spinner(r.Left().Plus(32, 0), 15)
		u.Text(trouble, r.Left().Plus(56, 0), style)
	}
}

// delayText says what is holding the game up, if anything.
func (p *Play) delayText() string {
	if p.state.Phase == session.Reconnecting {
		return p.state.Message
	}
	for player, who := range p.Couch.Players {
		if who.Unplugged && who.Layouts == [2]bool{} {
			return lang.F("Player %d: plug your gamepad back in and press a button", player+1)
		}
	}
	return ""
}

func (p *Play) drawCornerButtons(u *screen.UI) {
	menu := paint.R(6, 6, u.Target(44), u.Target(40))
	talk := menu.Move(u.Screen.W-menu.W-14, 0)
	switch phase := p.World.Match.Phase; {
	case phase == game.Lobby && !u.Portrait():
		card, _ := p.lobbyLayout(u)
		talk.X = card.X - talk.W - 14
		fallthrough
	case phase != game.Countdown && phase != game.Playing:
		p.showScores = false
	case u.In.Last == input.Finger:
		p.drawScoresButton(u, menu.Move(menu.W+4, 0))
	}
	if u.ColourButton(menu, "menu", "", paint.White) {
		u.Push(newRoomMenu(p, menuTab))
	}
	if u.ColourButton(talk, "chat", "", paint.White) {
		p.openChat(u)
	}
	bubble := talk.Centre().Plus(0, -2)
	u.Box(paint.Around(bubble, 26, 17), 7, paint.Ink)
	u.Polygon(paint.Ink, bubble.Plus(-7, 6), bubble.Plus(2, 6), bubble.Plus(-9, 14))
	for i := range 3 {
		step := float32(i - 1)
		u.Line(menu.Centre().Plus(-9-step, 7*step), menu.Centre().Plus(9-step, 7*step), 3.5, paint.Ink)
		u.Disc(bubble.Plus(6.5*step, 0), 2, paint.White)
	}
}

func (p *Play) drawScoresButton(u *screen.UI, r paint.Rect) {
	fill := paint.White
	if p.showScores {
		fill = paint.Yellow
	}
	if u.ColourButton(r, "scores", "", fill) {
		p.showScores = !p.showScores
	}
	for i, height := range [...]float32{17, 26, 11} { // a podium
		u.Box(paint.R(r.Centre().X-15+10*float32(i), r.Centre().Y+12-height, 9, height), 2, paint.Ink)
	}
}
