package match

import (
	"strconv"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/ui/internal/lang"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/screen"
)

// ScoresDelay is how long the end of a round stays in view before the scores cover it.
const ScoresDelay = game.Second

// ScoreTable lists a result, with rounds won and points.
type ScoreTable struct {
	result *room.Result
	// totals shows the match's points in place of the round's.
	totals        bool
	rows, columns int
	rowHeight     float32
}

// NewScoreTable lays a result out for the window's shape.
func NewScoreTable(u *screen.UI, result *room.Result, totals bool) ScoreTable {
	count := max(len(result.Scores), 1)
	if count > 8 && !u.Portrait() {
		return ScoreTable{result, totals, (count + 1) / 2, 2, 36}
	}
	return ScoreTable{result, totals, count, 1, min(44, 300/float32(min(count, 8)))}
}

// Width and Height are the space that the table needs.
func (t ScoreTable) Width() float32  { return 200 + 350*float32(t.columns) }
func (t ScoreTable) Height() float32 { return float32(t.rows)*t.rowHeight + 18 }

// Draw draws the table in r. status gives a few words to put beside a player.
func (t ScoreTable) Draw(u *screen.UI, m *View, r paint.Rect, status func(room.Score) string) {
	head, points := r.Top(18, 0), "Points"
	if len(t.result.Teams) > 0 && t.result.Mode == game.Sumo {
		points = "Goals"
	}
	for c := range t.columns {
		right := head.Column(c, t.columns, 16).Right().Plus(0, -4)
		u.Text(points, right.Plus(-8, 0), paint.Label(11, paint.Grape).Ended())
		u.Text("Wins", right.Plus(-82, 0), paint.Label(11, paint.Grape).Ended())
	}
	for i, s := range t.result.Scores {
		line := r.Column(i/t.rows, t.columns, 16)
		line.Y, line.H = line.Y+float32(i%t.rows)*t.rowHeight, t.rowHeight-4
		fill, points := paint.Sand, s.Points
		if s.Won {
			fill = paint.Yellow
		}
		if t.totals {
			points = s.Total
		}
		u.Box(line, 9, fill)
		if m.mine(s) {
			u.Frame(line, 9, paint.Ink, 2.5)
		}
		u.Text(strconv.Itoa(int(s.Place)), line.Lead(34, 0).Centre(), paint.Label(17, paint.Grape).Centred())
		m.Scene().Portrait(u.Canvas, line.Lead(50, 6).Centre().Plus(0, 5), t.rowHeight*0.98, -0.15, lookOf(t.result, s))
		u.Text(strconv.Itoa(int(points)), line.Trail(66, 0).Right().Plus(-14, 0), paint.Label(22, paint.Ink).Ended())
		drawWins(u.Canvas, line.Trail(62, 4), int(s.Wins))
		line.Trail(u.Text(status(s), line.Right(), paint.Body(12, paint.Grape).Ended().Within(line.W/2)), 6)
		u.Text(lang.Verbatim(s.Name), line.Left(), paint.Body(18, paint.Ink).Within(line.W))
	}
}

// mine reports whether a line of a result is that of a player at this computer.
func (m *View) mine(s room.Score) bool { return s.Member == m.Me && s.Member != room.NoMember }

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

// DrawScoreboard says who won the round. The table comes in once Match.Since reaches due.
func (m *View) DrawScoreboard(u *screen.UI, due game.Tick, status func(room.Score) string) {
	now, t := &m.World.Match, NewScoreTable(u, m.Result(), false)
	panel := paint.Around(u.Screen.Centre().Plus(-2, 22), min(t.Width(), u.Screen.W-2*screen.Margin), t.Height()+32)
	m.Commentary.drawFeed(u, paint.V(u.Screen.W-screen.Margin, 64))
	if now.Since < due {
		m.DrawBanner(u) // The last one out is told why, like the rest.
	} else {
		arrived := float32(now.Since-due) / 18
		u.Shade(0.7 * min(arrived, 1))
		t.Draw(u, m, u.Panel(panel.Move(0, (1-paint.Pop(arrived))*400)), status)
		next := "Next round in %d"
		if now.Round >= m.World.Rules.Rounds {
			next = "Podium in %d"
		}
		left := (game.ScoreboardTicks - min(now.Since, game.ScoreboardTicks) + game.Second - 1) / game.Second
		u.Text(lang.F(next, left), paint.V(u.Screen.W/2, panel.Y+panel.H+32), paint.Headline(18, paint.White).Centred())
	}
	m.DrawWinner(u, t.result, paint.V(u.Screen.W/2, panel.Y-38), 1+41*paint.Pop(float32(now.Since)/12))
}
