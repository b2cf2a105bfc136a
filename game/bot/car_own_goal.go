package bot

import (
	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/fixed"
)

const (
	ownGoalCost = 150 * point
	// An opponent presses if it faces the ball and is, or in pressTicks will be, within pressRange of it.
	pressRange = 5 * metre
	pressTicks = game.Second / 2
	// careRange is as far as a plan can take a car toward the ball.
	careRange = 16 * metre
	// A ball is followed for rollTicks, in which it covers nine tenths of its way.
	rollTicks = 11 * game.Second / 2
	// postMargin is how near to its own goal a bot does not like the ball to roll.
	postMargin = 4 * metre
)

// ballCare is the car and the ball as they really will be when a decision takes effect.
// A bot that nobody presses has time for that look. It still misjudges its shots, but not into its own goal.
type ballCare struct {
	on   bool
	car  game.Vehicle
	ball game.Body
}

func (d *carPlanner) takeCare() {
	w, c := d.w, &d.care
	if !d.aim.ball || !w.Ball.Pos.Sub(d.me.Pos).Within(careRange) || d.pressed() {
		return
	}
	*c = ballCare{true, w.Vehicles[d.seat], w.Ball.Body}
	for i, in := range d.queue {
		c.car.Input = in
		d.dribble(&c.car, &c.ball, game.Tick(i), 1)
	}
}

// pressed reports whether an opponent is at the ball, or about to be.
func (d *carPlanner) pressed() bool {
	ball := &d.w.Ball.Body
	for s := range d.w.Vehicles {
		v := &d.w.Vehicles[s]
		if v.State == game.Driving && v.Team != d.me.Team && ball.Pos.Sub(v.Pos).Dot(v.Angle.Dir()) > 0 &&
			(v.Pos.Sub(ball.Pos).Within(pressRange) || after(&v.Body, pressTicks).Sub(after(ball, pressTicks)).Within(pressRange)) {
			return true
		}
	}
	return false
}

// dribble moves a car and the ball on together. It reports whether they touched.
func (d *carPlanner) dribble(v *game.Vehicle, ball *game.Body, at, ticks game.Tick) (touched bool) {
	d.forecast.Drive(d.seat, v, at, ticks)
	d.forecast.Roll(ball, ticks)
	if touched = ball.Pos.Sub(v.Pos).Within(v.Car.Radius + game.BallRadius); touched {
		d.forecast.Kick(d.seat, v, ball)
	}
	return touched
}

// ownGoalRisk is from 0 to 1: how near a plan's touches send the ball to the bot's own goal, rebounds included.
func (d *carPlanner) ownGoalRisk(p plan) (risk fixed.Num) {
	v, ball, touched := d.care.car, d.care.ball, false
	for i := range strides {
		v.Input = p.keys
		if i >= p.hold {
			v.Input = d.followUpInput(&v, p.then, i)
		}
		for tick := range stride {
			touched = d.dribble(&v, &ball, d.timeOf(i)+tick, 1) || touched
		}
	}
	if !touched {
		return 0
	}
	across := d.home.Angle.Dir().Perp()
	for t := game.Tick(0); t < rollTicks; t += stride {
		from := ball.Pos.Sub(d.home.Center)
		gap := length(from.Sub(across.Scale(from.Dot(across).Clamp(-d.home.HalfWidth, d.home.HalfWidth))))
		if ball.Vel.Dot(from) <= 0 { // a clearance starts near the goal too
			risk = max(risk, fixed.One-gap.Div(postMargin))
		}
		if ball.Vel == (fixed.Vec{}) {
			break
		}
		d.forecast.Roll(&ball, stride)
	}
	return risk
}
