package ui

import (
	"fmt"
	"strconv"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/peer/ui/internal/paint"
)

// lastLook is how long the end of a round stays in view before the scores cover it.
const lastLook = game.Second

// tableShape is how the table of scores is laid out: its rows, columns and row height.
func (p *play) tableShape(a *app) (rows, columns int, height float32) {
	count := max(p.world.Seated(), 1)
	if count > 8 && !a.Portrait() {
		return (count + 1) / 2, 2, 36
	}
	return count, 1, min(44, 300/float32(min(count, 8)))
}

func (p *play) tableWidth(a *app) float32 {
	_, columns, _ := p.tableShape(a)
	return 200 + 350*float32(columns)
}

func (p *play) tableHeight(a *app) float32 {
	rows, _, height := p.tableShape(a)
	return float32(rows)*height + 18
}

// drawTable lists the seats in order, with rounds won and points.
func (p *play) drawTable(a *app, r paint.Rect) {
	rows, columns, height := p.tableShape(a)
	head := r.Top(18, 0)
	for c := range columns {
		right := head.Column(c, columns, 16).Right().Plus(0, -4)
		a.Text("Points", right.Plus(-8, 0), paint.Label(11, paint.Grape).Ended())
		a.Text("Wins", right.Plus(-82, 0), paint.Label(11, paint.Grape).Ended())
	}
	for i, seat := range p.world.Standings() {
		v, d := &p.world.Vehicles[seat], &p.view.Roster.Drivers[seat]
		line := r.Column(i/rows, columns, 16)
		line.Y, line.H = line.Y+float32(i%rows)*height, height-4
		fill := paint.Sand
		if p.world.Match.Phase == game.Scoreboard && p.world.Match.Winners.Has(seat) {
			fill = paint.Yellow
		}
		a.Box(line, 9, fill)
		if p.shown.Mine(seat) {
			a.Frame(line, 9, paint.Ink, 2.5)
		}
		a.Text(strconv.Itoa(i+1), line.Lead(34, 0).Centre(), paint.Label(17, paint.Grape).Centred())
		p.art().Portrait(a.Canvas, line.Lead(50, 6).Centre().Plus(0, 5), height*0.98, -0.15, p.shown.Look(seat))
		points := v.Score
		if p.world.Match.Phase == game.Podium {
			points += v.Total
		}
		a.Text(strconv.Itoa(int(points)), line.Trail(66, 0).Right().Plus(-14, 0), paint.Label(22, paint.Ink).Ended())
		drawWins(a.Canvas, line.Trail(62, 4), int(v.Wins))
		status := p.status(occupant{d.Name, seat, d.Member})
		line.Trail(a.Text(status, line.Right(), paint.Body(12, paint.Grape).Ended().Within(line.W/2)), 6)
		a.Text(d.Name, line.Left(), paint.Body(18, paint.Ink).Within(line.W))
	}
}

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

// drawVictor draws a name followed by a headline, centred on a point.
func (a *app) drawVictor(name string, colour paint.Colour, headline string, at paint.Vec, size float32) {
	big, plain := paint.Headline(size, paint.White), paint.Body(size, colour)
	plain.Outline, plain.Drop = big.Outline, big.Drop
	plain.Display = paint.Displayable(name)
	if width := a.Measure(name, plain) + a.Measure(headline, big); width > a.Screen.W-120 {
		big.Size *= (a.Screen.W - 120) / width
		plain.Size = big.Size
	}
	at.X -= (a.Measure(name, plain) + a.Measure(headline, big)) / 2
	a.Text(headline, at.Plus(a.Text(name, at, plain), 0), big)
}

func (p *play) drawScoreboard(a *app) {
	m := &p.world.Match
	name, colour, headline := "", paint.White, "It's a draw"
	if standings := p.world.Standings(); len(standings) > 0 && m.Winners.Has(standings[0]) {
		name, colour = p.victor(standings[0])
		headline = fmt.Sprintf(" takes round %d", m.Round)
	}
	if m.Teams {
		if name != "" {
			headline = " takes it"
		}
		headline += fmt.Sprintf(" %d-%d", max(m.Goals[0], m.Goals[1]), min(m.Goals[0], m.Goals[1]))
	}
	panel := paint.Around(a.Screen.Centre().Plus(-2, 22), min(p.tableWidth(a), a.Screen.W-2*margin), p.tableHeight(a)+32)
	p.commentary.drawFeed(a, paint.V(a.Screen.W-margin, 64))
	if due := p.scoresDue(); m.Since < due {
		p.commentary.drawBanner(a) // The last one out is told why, like the rest.
	} else {
		arrived := float32(m.Since-due) / 18
		a.Shade(0.7 * min(arrived, 1))
		p.drawTable(a, a.Panel(panel.Move(0, (1-paint.Pop(arrived))*400)))
		next := "Next round in "
		if m.Round >= p.world.Rules.Rounds {
			next = "Podium in "
		}
		left := (game.ScoreboardTicks - min(m.Since, game.ScoreboardTicks) + game.Second - 1) / game.Second
		a.Text(next+strconv.Itoa(int(left)), paint.V(a.Screen.W/2, panel.Y+panel.H+32), paint.Headline(18, paint.White).Centred())
	}
	a.drawVictor(name, colour, headline, paint.V(a.Screen.W/2, panel.Y-38), 1+41*paint.Pop(float32(m.Since)/12))
}
