package ui

import (
	"strconv"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/ui/internal/paint"
)

// lastLook is how long the end of a round stays in view before the scores cover it.
const lastLook = game.Second

// scoreTable lists a result, with rounds won and points.
type scoreTable struct {
	result *room.Result
	// totals shows the match's points in place of the round's.
	totals        bool
	rows, columns int
	rowHeight     float32
}

func newScoreTable(a *app, result *room.Result, totals bool) scoreTable {
	count := max(len(result.Scores), 1)
	if count > 8 && !a.Portrait() {
		return scoreTable{result, totals, (count + 1) / 2, 2, 36}
	}
	return scoreTable{result, totals, count, 1, min(44, 300/float32(min(count, 8)))}
}

func (t scoreTable) width() float32  { return 200 + 350*float32(t.columns) }
func (t scoreTable) height() float32 { return float32(t.rows)*t.rowHeight + 18 }

func (t scoreTable) draw(a *app, p *play, r paint.Rect) {
	head := r.Top(18, 0)
	for c := range t.columns {
		right := head.Column(c, t.columns, 16).Right().Plus(0, -4)
		a.Text("Points", right.Plus(-8, 0), paint.Label(11, paint.Grape).Ended())
		a.Text("Wins", right.Plus(-82, 0), paint.Label(11, paint.Grape).Ended())
	}
	for i, s := range t.result.Scores {
		line := r.Column(i/t.rows, t.columns, 16)
		line.Y, line.H = line.Y+float32(i%t.rows)*t.rowHeight, t.rowHeight-4
		fill, points, status := paint.Sand, s.Points, "left"
		if s.Won {
			fill = paint.Yellow
		}
		if t.totals {
			points = s.Total
		}
		if p.view.Roster.Drivers[s.Seat].Name == s.Name {
			status = p.status(occupant{s.Name, s.Seat, s.Member})
		}
		a.Box(line, 9, fill)
		if p.mine(s) {
			a.Frame(line, 9, paint.Ink, 2.5)
		}
		a.Text(strconv.Itoa(int(s.Place)), line.Lead(34, 0).Centre(), paint.Label(17, paint.Grape).Centred())
		p.art().Portrait(a.Canvas, line.Lead(50, 6).Centre().Plus(0, 5), t.rowHeight*0.98, -0.15, lookOf(t.result, s))
		a.Text(strconv.Itoa(int(points)), line.Trail(66, 0).Right().Plus(-14, 0), paint.Label(22, paint.Ink).Ended())
		drawWins(a.Canvas, line.Trail(62, 4), int(s.Wins))
		line.Trail(a.Text(status, line.Right(), paint.Body(12, paint.Grape).Ended().Within(line.W/2)), 6)
		a.Text(s.Name, line.Left(), paint.Body(18, paint.Ink).Within(line.W))
	}
}

// mine reports whether a line of a result is that of a player at this computer.
func (p *play) mine(s room.Score) bool { return s.Member == p.view.Me && s.Member != room.NoMember }

// drawWins draws a star for each round won, or a count if they would not fit.
func drawWins(c *paint.Canvas, r paint.Rect, wins int) {
	stars := wins
	if wins > 3 {
		stars = 1
		c.Text(strconv.Itoa(wins), r.Right().Plus(-34, 0), paint.Label(17, paint.Ink).Ended())
	}
	for i := range stars {
		c.Star(r.Right().Plus(-20-17*float32(i), 0), 9, 4.4, 5, 0, 0, paint.Orange, 1.8)
	}
}

func (p *play) drawScoreboard(a *app) {
	m, t := &p.world.Match, newScoreTable(a, p.result(), false)
	panel := paint.Around(a.Screen.Centre().Plus(-2, 22), min(t.width(), a.Screen.W-2*margin), t.height()+32)
	p.commentary.drawFeed(a, paint.V(a.Screen.W-margin, 64))
	if due := p.scoresDue(); m.Since < due {
		p.commentary.drawBanner(a) // The last one out is told why, like the rest.
	} else {
		arrived := float32(m.Since-due) / 18
		a.Shade(0.7 * min(arrived, 1))
		t.draw(a, p, a.Panel(panel.Move(0, (1-paint.Pop(arrived))*400)))
		next := "Next round in "
		if m.Round >= p.world.Rules.Rounds {
			next = "Podium in "
		}
		left := (game.ScoreboardTicks - min(m.Since, game.ScoreboardTicks) + game.Second - 1) / game.Second
		a.Text(next+strconv.Itoa(int(left)), paint.V(a.Screen.W/2, panel.Y+panel.H+32), paint.Headline(18, paint.White).Centred())
	}
	p.drawWinner(a, t.result, paint.V(a.Screen.W/2, panel.Y-38), 1+41*paint.Pop(float32(m.Since)/12))
}
