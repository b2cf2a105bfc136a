package bot

import (
	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/fixed"
)

// longPitch is the half-length from which a team spreads out, and keeps a player ahead of the ball.
const longPitch = 26 * metre

// goalScore is a shot that is on target.
const goalScore = 40 * point

// goalOf is the goal that a team defends, and of several the one nearest the ball. A team with none defends the middle.
func (d *carPlanner) goalOf(team game.Team) (goal game.GoalLine) {
	best := 1000 * metre
	for _, g := range d.w.Layout.Goals() {
		if gap := length(g.Center.Sub(d.w.Ball.Pos)); g.Team == team && gap < best {
			goal, best = g, gap
		}
	}
	return goal
}

// footballAim picks a goal in football. Whoever is best placed goes for the ball,
// the next keeps goal, and the rest wait behind the ball for it to come loose.
func (d *carPlanner) footballAim() aim {
	w := d.w
	a := aim{safeSpot: d.safeSpot(), ball: w.Ball.Dead == 0}
	if !a.ball {
		a.goal = a.safeSpot
		return a
	}
	d.home, d.target = d.goalOf(d.me.Team), d.goalOf(d.me.Team^1)
	ball := w.Ball.Body
	ball.Pos = ball.Pos.Add(d.lapses.error)
	d.forecast.Roll(&ball, d.reaction/2)
	d.forecast.Roll(&ball, d.reaction-d.reaction/2)
	for i := range d.ball {
		d.ball[i] = ball
		d.forecast.Roll(&ball, stride)
	}
	meet := d.ball[min(int(length(d.ball[0].Pos.Sub(d.me.Pos))/metre)*3/4, strides)].Pos
	home := d.home.Center
	line, _ := unit(d.target.Center.Sub(meet))
	switch rank := d.rank(); {
	case rank == 1 && !meet.Sub(home).Within(12*metre):
		a.goal = home.Add(meet.Sub(home).Scale(30 * percent))
	case rank > 1:
		apart, behind := 4*metre, 7*metre
		if pitch := &w.Layout.Pitch; pitch.Half.X+pitch.Round >= longPitch {
			if apart, behind = 10*metre, 14*metre; rank == 2 {
				behind = -10 * metre
			}
		}
		wing := fixed.Num(rank/2*(rank%2*2-1)) * apart
		a.goal = meet.Sub(line.Scale(behind)).Add(fixed.Vec{Y: wing}).Scale(70 * percent)
	case d.forecast.Ground(meet, game.Second) == nil:
		a.goal = a.safeSpot
	default:
		a.path, a.goal, a.hurry = &d.ball, d.approach(meet, line), true
	}
	return d.findWay(a)
}

// approach is where to make for, relative to the ball, so as to send it along a
// line: through it if the car is behind it, and otherwise round its side.
func (d *carPlanner) approach(ball, line fixed.Vec) fixed.Vec {
	toBall, gap := unit(ball.Sub(d.me.Pos))
	touching := game.BallRadius + d.me.Car.Radius
	behind := toBall.Dot(line)
	back := line.Scale(-(touching*3/4 + min(gap/2, 5*metre).Mul(min(fixed.One-behind, fixed.One))))
	if behind > 0 {
		return back
	}
	side := line.Perp().Scale(touching + metre)
	if toBall.Dot(side) > 0 {
		side = side.Neg()
	}
	return back.Add(side)
}

// rank is how many of the team are better placed for the ball.
func (d *carPlanner) rank() (n int) {
	ball := after(&d.w.Ball.Body, 20)
	line, _ := unit(d.target.Center.Sub(ball))
	cost := func(v *game.Vehicle) fixed.Num {
		gap := ball.Sub(after(&v.Body, 20))
		return length(gap) - gap.Dot(line)/2
	}
	mine := cost(&d.w.Vehicles[d.seat])
	for s := range d.w.Vehicles {
		if v := &d.w.Vehicles[s]; v.State == game.Driving && v.Team == d.me.Team && !v.Away && cost(v) < mine {
			n++
		}
	}
	return n
}

// kickScore is the score of meeting the ball at a stride. It bounces the car too.
func (d *carPlanner) kickScore(v *game.Vehicle, step int) score {
	ball := d.ball[step]
	before := d.ballScore(&ball)
	d.forecast.Kick(d.seat, v, &ball)
	return d.ballScore(&ball) - before
}

// ballScore is how much a ball's course favours the bot's team.
func (d *carPlanner) ballScore(ball *game.Body) (value score) {
	dir, speed := unit(ball.Vel)
	toward := func(goal *game.GoalLine) score {
		line, gap := unit(goal.Center.Sub(ball.Pos))
		value := ball.Vel.Dot(line) * 30
		if dir.Dot(line) > 0 && dir.Dot(line.Perp()).Abs().Mul(gap) < (goal.HalfWidth-game.BallRadius/2).Mul(line.Dot(goal.Angle.Dir()).Abs()) {
			value += goalScore.Mul(min((speed * 70).Div(gap), fixed.One))
		}
		return value
	}
	return toward(&d.target) - toward(&d.home)
}
