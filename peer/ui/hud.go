package ui

import (
	"fmt"
	"strconv"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/session"
	"github.com/shunt/shunt/peer/ui/internal/couch"
	"github.com/shunt/shunt/peer/ui/internal/input"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/scene"
)

const (
	// learningTime is how long the controls stay up in a match's first round.
	learningTime = 8 * game.Second
	// hurryTime is when the clock turns red.
	hurryTime  = 10 * game.Second
	clockWidth = 116
	chipHeight = 28
	// chipsAcross is how many scores fit a row of a tall screen.
	chipsAcross = 8
)

func clockText(t game.Tick) string {
	seconds := (t + game.Second - 1) / game.Second
	return fmt.Sprintf("%d:%02d", seconds/60, seconds%60)
}

// hudHeight is how much of the top of the screen the clock and scores take.
func (p *play) hudHeight(a *app) float32 {
	if !a.Portrait() || p.world.Match.Teams {
		return 50
	}
	return 72 + float32((p.world.Seated()+chipsAcross-1)/chipsAcross)*(chipHeight+5)
}

func (p *play) drawHUD(a *app) {
	m := &p.world.Match
	p.drawClock(a)
	if m.Teams {
		p.drawGoals(a)
	} else {
		p.drawScores(a)
	}
	p.commentary.drawFeed(a, paint.V(a.Screen.W-margin, p.hudHeight(a)+14))
	if m.Phase == game.Countdown {
		p.drawCountdown(a)
	}
	p.commentary.drawBanner(a)

	foot := paint.V(a.Screen.W/2, a.Screen.H-24)
	if status := p.sidelined(a); status != "" {
		a.drawHints(foot.Plus(0, -40), a.Screen.W-2*margin, keyHint(status))
	}
	if m.Round == 1 && m.Age < learningTime {
		p.drawControls(a, foot, a.Screen.W-2*margin)
	}
	if a.In.Down[ebiten.KeyTab] {
		p.drawTable(a, a.sheet("Scores", p.tableWidth(a), p.tableHeight(a)+52))
	}
}

// sidelined says what a player who cannot drive can do.
func (p *play) sidelined(a *app) string {
	if p.shown.Players() == 0 {
		return "Watching"
	}
	for _, seat := range p.view.Seats {
		if seat == game.NoSeat || p.world.Match.Phase != game.Playing {
			continue
		}
		if v := &p.world.Vehicles[seat]; v.State == game.Ghost && v.Since < learningTime && !p.commentary.loud(a) {
			return "You are a ghost until the next round. Boost blows a gust!"
		}
	}
	return ""
}

// drawControls shows each player's controls, upward from a point, and returns the next free one.
func (p *play) drawControls(a *app, at paint.Vec, width float32) paint.Vec {
	for player := room.MaxLocal - 1; player >= 0; player-- {
		if who := p.couch.Players[player]; who.Playing && (player > 0 || !p.touching(a)) {
			a.drawHints(at, width, a.drivingHints(player, who, p.couch.Count() > 1, p.art().Verbs())...)
			at.Y -= 36
		}
	}
	return at
}

func (p *play) drawClock(a *app) {
	m := &p.world.Match
	r := paint.R((a.Screen.W-clockWidth)/2, 6, clockWidth, 40)
	fill, size := paint.Night, float32(29)
	if m.Phase == game.Playing && (m.Clock <= hurryTime || m.SuddenDeath) {
		fill, size = paint.Red, size+5*float32(m.Clock%game.Second)/float32(game.Second)
	}
	label := fmt.Sprintf("Round %d/%d", m.Round, p.world.Rules.Rounds)
	if m.SuddenDeath {
		label = "Sudden death"
	}
	style := paint.Label(10.5, paint.Ink).Centred()
	tab := paint.Around(r.Centre().Plus(-2, 26), a.Measure(label, style)+22, 21)
	a.InkBox(tab, 7, paint.Yellow, 2.5)
	a.Text(label, tab.Centre().Plus(0, 2), style)
	a.Slab(r, fill, 0)
	a.Text(clockText(m.Clock), r.Centre(), paint.Label(size, paint.White).Centred())
}

func (p *play) drawGoals(a *app) {
	for team, side := range [...]float32{-1, 1} {
		r := paint.Around(paint.V(a.Screen.W/2+side*(clockWidth/2+40), 26), 76, 40)
		a.Slab(r, scene.TeamColour(game.Team(team)), 3)
		a.Text(strconv.Itoa(int(p.world.Match.Goals[team])), r.Centre().Plus(0, -1), paint.Headline(28, paint.White).Centred())
	}
}

// drawScores puts a chip for each seat along the top, best first.
func (p *play) drawScores(a *app) {
	standings := p.world.Standings()
	count := len(standings)
	perSide := (count + 1) / 2
	side := (a.Screen.W-clockWidth)/2 - 54
	for i, seat := range standings {
		var r paint.Rect
		if a.Portrait() {
			across := min(count, chipsAcross)
			width := min((a.Screen.W-margin)/float32(across), 132)
			r = paint.R(a.Screen.W/2+width*(float32(i%across)-float32(across)/2)+2, 70+float32(i/across)*(chipHeight+5), width-4, chipHeight)
		} else {
			width := min(side/float32(perSide), 132)
			r = paint.R(a.Screen.W/2+width*float32(i-perSide)-clockWidth/2-2, 10, width-4, chipHeight)
			if i >= perSide {
				r.X += clockWidth + 8
			}
		}
		p.drawChip(a, r, seat, i == 0 && (count == 1 || p.world.Vehicles[seat].Score > p.world.Vehicles[standings[1]].Score))
	}
}

func (p *play) drawChip(a *app, r paint.Rect, seat game.Seat, leads bool) {
	v := &p.world.Vehicles[seat]
	fill, ink := paint.Night, paint.White
	if p.shown.Mine(seat) {
		fill, ink = paint.Paper, paint.Ink
	}
	if v.Away || p.world.Match.Elimination && v.State != game.Driving {
		defer a.Opacity(a.Opacity(0.45))
	}
	a.InkBox(r, r.H/2, fill, 2.5)
	badge := min(r.H/2, r.W*0.26)
	p.shown.Look(seat).Badge(a.Canvas, r.Left().Plus(badge, 0), badge)
	if leads {
		drawCrown(a.Canvas, paint.V(r.X+5, r.Y+1), 9)
	}
	r.Lead(2*badge, 2)
	r.Trail(min(r.W*0.2, 9), 0)
	r.Trail(a.Text(strconv.Itoa(int(v.Score)), r.Right(), paint.Label(17, ink).Ended().Within(r.W)), 4)
	if r.W > 22 {
		a.Text(p.view.Roster.Drivers[seat].Name, r.Left().Plus(1, 0), paint.Body(12.5, ink).Within(r.W))
	}
}

func drawCrown(c *paint.Canvas, at paint.Vec, size float32) {
	flat := c.Use(c.Transform().At(at).Turned(-0.35).Scaled(size, size))
	c.InkPolygon(paint.Yellow, 1.8/size, paint.V(-1, -0.65), paint.V(-0.45, -0.2), paint.V(0, -0.85), paint.V(0.45, -0.2),
		paint.V(1, -0.65), paint.V(0.75, 0.55), paint.V(-0.75, 0.55))
	c.Use(flat)
}

func (p *play) drawCountdown(a *app) {
	m := &p.world.Match
	at := p.shown.Window.Centre()
	beat := float32(m.Since%game.Second) / float32(game.Second)
	number := max(int(game.CountdownTicks/game.Second)-int(m.Since/game.Second), 1)
	colour := [...]paint.Colour{paint.Yellow, paint.Orange, paint.Red}[min(number, 3)-1]
	a.drawShout(strconv.Itoa(number), at.Plus(0, -12), 84*paint.Pop(beat*5), colour, number)
	plate := paint.R(margin+6, p.hudHeight(a)+14, 310, 52)
	if a.Portrait() {
		plate.X = (a.Screen.W - plate.W) / 2
	}
	a.Slab(plate, paint.Night, 3)
	a.Text(m.Arena.About().Name, plate.Centre().Plus(0, -9), paint.Label(20, paint.Yellow).Centred().Within(plate.W-30))
	a.Text(m.Arena.About().Blurb, plate.Centre().Plus(0, 12), paint.Body(12, paint.White).Centred().Within(plate.W-30))
}

// drawShout draws large words on a starburst.
func (a *app) drawShout(text string, at paint.Vec, size float32, colour paint.Colour, seed int) {
	if size < 1 {
		return
	}
	style := paint.Headline(size, paint.White).Centred().Within(a.Screen.W - 60)
	style.Outline = 0.09
	wide := min(max(a.Measure(text, style)/size*0.62+0.3, 0.85), a.Screen.W/size/2)
	flat := a.Use(a.Transform().At(at).Turned(-0.07))
	level := a.Use(a.Transform().Scaled(wide/0.85, 1))
	a.Star(paint.Vec{}, size*0.9, size*0.62, 11+int(wide), 0, 77*seed, colour, 4)
	a.Use(level)
	a.Text(text, paint.V(-2, -2), style)
	a.Use(flat)
}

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
	for i := range 3 {
		step := float32(i - 1)
		a.Line(menu.Centre().Plus(-9-step, 7*step), menu.Centre().Plus(9-step, 7*step), 3.5, paint.Ink)
		a.Disc(talk.Centre().Plus(9*step, 0), 3, paint.Ink)
	}
}

// lineText describes a guest's connection to the host.
func lineText(l room.Line) string {
	if l.Path == room.NoPath {
		return ""
	}
	return fmt.Sprintf("%d ms %s", l.Ping, l.Path)
}
