package ui

import (
	"fmt"
	"strconv"

	"github.com/shunt/shunt/game"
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

// victor names whoever a winning seat stands for: its driver, or its team.
func (m *match) victor(seat game.Seat) (string, paint.Colour) {
	if team := m.world.Vehicles[seat].Team; m.world.Match.Teams {
		return team.Name(), scene.TeamColour(team)
	}
	return m.shown.Roster.Drivers[seat].Name, m.shown.Look(seat).Tint()
}

// drawn reports whether the best two players or teams did equally well.
func (m *match) drawn(standings []game.Seat) bool {
	first := &m.world.Vehicles[standings[0]]
	for _, seat := range standings[1:] {
		v := &m.world.Vehicles[seat]
		if !m.world.Match.Teams {
			return v.Wins == first.Wins && v.Total+v.Score == first.Total+first.Score
		}
		if v.Team != first.Team {
			return v.Wins == first.Wins
		}
	}
	return false
}
