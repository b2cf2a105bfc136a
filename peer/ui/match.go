package ui

import (
	"fmt"
	"strconv"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/scene"
)

const (
	// hurryTime is when the clock turns red.
	hurryTime  = 10 * game.Second
	clockWidth = 116
	chipHeight = 28
	// chipsAcross is how many scores fit a row of a tall screen.
	chipsAcross = 8
)

// match is a world on show, live or from a replay, with the clock, scores and
// commentary that go over it.
type match struct {
	// world has its bodies where they are at this very moment.
	world game.World
	// lastRound is room.State.LastRound.
	lastRound *room.Result
	// shown is what the stage draws.
	shown      scene.Frame
	stage      *scene.Stage
	commentary commentary
}

func (m *match) hear(a *app, events []game.Event) {
	for _, ev := range events {
		m.commentary.hear(a, &m.shown, m.art(), ev)
	}
}

// hudHeight is how much of the top of the screen the clock and scores take.
func (m *match) hudHeight(a *app) float32 {
	if !a.Portrait() || m.world.Match.Teams {
		return 50
	}
	return 72 + float32((m.world.Seated()+chipsAcross-1)/chipsAcross)*(chipHeight+5)
}

// drawProgress draws the clock, the scores and the latest knockouts.
func (m *match) drawProgress(a *app) {
	m.drawClock(a)
	if m.world.Match.Teams {
		m.drawGoals(a)
	} else {
		m.drawScores(a)
	}
	m.commentary.drawFeed(a, paint.V(a.Screen.W-margin, m.hudHeight(a)+14))
}

func (m *match) drawClock(a *app) {
	now := &m.world.Match
	r := paint.R((a.Screen.W-clockWidth)/2, 6, clockWidth, 40)
	fill, size := paint.Night, float32(29)
	if now.Phase == game.Playing && (now.Clock <= hurryTime || now.SuddenDeath) {
		fill, size = paint.Red, size+5*float32(now.Clock%game.Second)/float32(game.Second)
	}
	label := fmt.Sprintf("Round %d/%d", now.Round, m.world.Rules.Rounds)
	if now.SuddenDeath {
		label = "Sudden death"
	}
	style := paint.Label(10.5, paint.Ink).Centred()
	tab := paint.Around(r.Centre().Plus(-2, 26), a.Measure(label, style)+22, 21)
	a.InkBox(tab, 7, paint.Yellow, 2.5)
	a.Text(label, tab.Centre().Plus(0, 2), style)
	a.Slab(r, fill, 0)
	a.Text(clockText(now.Clock), r.Centre(), paint.Label(size, paint.White).Centred())
}

func (m *match) drawGoals(a *app) {
	for team, side := range [...]float32{-1, 1} {
		r := paint.Around(paint.V(a.Screen.W/2+side*(clockWidth/2+40), 26), 76, 40)
		a.Slab(r, scene.TeamColour(game.Team(team)), 3)
		a.Text(strconv.Itoa(int(m.world.Match.Goals[team])), r.Centre().Plus(0, -1), paint.Headline(28, paint.White).Centred())
	}
}

// drawScores puts a chip for each seat along the top, best first.
func (m *match) drawScores(a *app) {
	standings := m.world.Standings()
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
		m.drawChip(a, r, seat, i == 0 && (count == 1 || m.world.Vehicles[seat].Score > m.world.Vehicles[standings[1]].Score))
	}
}

func (m *match) drawChip(a *app, r paint.Rect, seat game.Seat, leads bool) {
	v := &m.world.Vehicles[seat]
	fill, ink := paint.Night, paint.White
	if m.shown.Mine(seat) {
		fill, ink = paint.Paper, paint.Ink
	}
	if v.Away || m.world.Match.Elimination && v.State != game.Driving {
		defer a.Opacity(a.Opacity(0.45))
	}
	a.InkBox(r, r.H/2, fill, 2.5)
	badge := min(r.H/2, r.W*0.26)
	m.shown.Look(seat).Badge(a.Canvas, r.Left().Plus(badge, 0), badge)
	if leads {
		drawCrown(a.Canvas, paint.V(r.X+5, r.Y+1), 9)
	}
	r.Lead(2*badge, 2)
	r.Trail(min(r.W*0.2, 9), 0)
	r.Trail(a.Text(strconv.Itoa(int(v.Score)), r.Right(), paint.Label(17, ink).Ended().Within(r.W)), 4)
	if r.W > 22 {
		a.Text(m.shown.Roster.Drivers[seat].Name, r.Left().Plus(1, 0), paint.Body(12.5, ink).Within(r.W))
	}
}

func drawCrown(c *paint.Canvas, at paint.Vec, size float32) {
	flat := c.Use(c.Transform().At(at).Turned(-0.35).Scaled(size, size))
	c.InkPolygon(paint.Yellow, 1.8/size, paint.V(-1, -0.65), paint.V(-0.45, -0.2), paint.V(0, -0.85), paint.V(0.45, -0.2),
		paint.V(1, -0.65), paint.V(0.75, 0.55), paint.V(-0.75, 0.55))
	c.Use(flat)
}

func (m *match) art() scene.Scene { return m.stage.Scene(m.world.Rules.Mode) }

// result ranks the round, or on the podium the match.
func (m *match) result() *room.Result {
	state := room.State{World: m.world, Roster: *m.shown.Roster, LastRound: m.lastRound}
	return state.Result()
}

// lookOf is how a line of a result was painted.
func lookOf(r *room.Result, s room.Score) scene.Look {
	if len(r.Teams) > 0 {
		return scene.LookOf(s.Colour).InTeam(s.Team)
	}
	return scene.LookOf(s.Colour)
}

// winner names the player or team that won. The name is empty after a draw.
func winner(r *room.Result) span {
	switch {
	case len(r.Teams) > 0 && r.Teams[0].Won:
		return span{r.Teams[0].Team.Name(), scene.TeamColour(r.Teams[0].Team)}
	case len(r.Teams) == 0 && len(r.Scores) > 0 && r.Scores[0].Won:
		return span{r.Scores[0].Name, lookOf(r, r.Scores[0]).Tint()}
	}
	return span{}
}

// drawWinner says who won the round, or on the podium the match.
func (m *match) drawWinner(a *app, r *room.Result, at paint.Vec, size float32) {
	who, headline := winner(r), "It's a draw"
	switch podium := m.world.Match.Phase == game.Podium; {
	case podium && who.text != "":
		headline = " wins!"
	case podium:
		headline = "Honours even!"
	case who.text != "" && len(r.Teams) > 0:
		headline = " takes it"
	case who.text != "":
		headline = fmt.Sprintf(" takes round %d", r.Round)
	}
	if len(r.Teams) > 0 && m.world.Match.Phase != game.Podium {
		headline += fmt.Sprintf(" %d-%d", r.Teams[0].Points, r.Teams[1].Points)
	}
	big, plain := paint.Headline(size, paint.White), paint.Body(size, who.colour)
	plain.Outline, plain.Drop = big.Outline, big.Drop
	plain.Display = paint.Displayable(who.text)
	if width := a.Measure(who.text, plain) + a.Measure(headline, big); width > a.Screen.W-120 {
		big.Size *= (a.Screen.W - 120) / width
		plain.Size = big.Size
	}
	at.X -= (a.Measure(who.text, plain) + a.Measure(headline, big)) / 2
	a.Text(headline, at.Plus(a.Text(who.text, at, plain), 0), big)
}
