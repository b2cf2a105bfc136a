package bot

import (
	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/fixed"
	"github.com/shunt/shunt/game/room"
)

// A plan is tried for strides steps of stride ticks each, which is about as
// long as it takes to turn away from a drop at full speed.
const (
	stride  = game.Tick(4)
	strides = 11
	// maxWatched is how many other cars a bot follows.
	maxWatched = 3
	// nearGoal is the distance from the goal at which a bot tries more plans.
	nearGoal = 8 * metre
	// heatLimit leaves room for the boost to stay on until the next decision.
	heatLimit = 80 * percent
)

// The scores of what can happen to a car.
const (
	fallCost = 300 * point
	edgeCost = 9 * point // for each stride within a metre of a drop
	ramScore = 60 * point
	// recoilCost is for being sent toward a drop by a hit. Bots that fear it as
	// much as a fall huddle in the middle, and the game is dull.
	recoilCost = 40 * point
	heatCost   = 12 * point
	nudgeCost  = 8 * point // a hit that does nothing spoils a run-up
	// sameKeysBonus favours the keys already held, which keeps the changes to a person's rate.
	sameKeysBonus = point / 3
)

// carPlanner is a bot's view of a car game while it decides.
type carPlanner struct {
	*Bot
	w    *game.World
	seat game.Seat
	me   game.Vehicle // as it will be when the decision takes effect

	others       [maxWatched]otherCar
	seen         int
	ball         [strides + 1]game.Body
	aim          aim
	home, target game.GoalLine // in football
	care         ballCare
}

// otherCar is a nearby car, and where it is expected to be at each stride.
type otherCar struct {
	seat  game.Seat
	path  [strides + 1]game.Body
	touch score // of any contact: a bomb or a flag may change hands
}

// plan is keys to hold for some strides, and then a way to carry on.
type plan struct {
	keys game.Input
	hold int
	then followUp
}

type followUp uint8

const (
	chase  followUp = iota // steer for the goal
	charge                 // the same, boosting when lined up
	escape                 // steer for safe ground
)

// decide picks the keys to hold next.
func (d *carPlanner) decide(b *Bot, w *game.World, seat game.Seat) game.Input {
	d.Bot, d.w, d.seat = b, w, seat
	if w.Vehicles[seat].State == game.Ghost {
		return d.driveGhost()
	}
	d.me = w.Vehicles[seat]
	if b.dazeSkid > 0 && d.me.Car.Skid > b.dazeSkid {
		return b.held() &^ game.Boost
	}
	for i, in := range b.queue {
		d.me.Input = in
		b.forecast.Drive(seat, &d.me, game.Tick(i), 1)
	}
	d.watchOthers()
	if d.care.on = false; w.Match.Teams {
		d.aim = d.footballAim()
		d.takeCare()
	} else {
		d.aim = d.fightAim()
	}

	choice, best, safe := game.Input(0), worst, false
	try := func(p plan) {
		value, risky := d.simulate(p)
		if d.care.on && value+sameKeysBonus > best {
			danger := d.ownGoalRisk(p)
			value, risky = value-danger.Mul(ownGoalCost), risky || danger > 0
		}
		if p.keys == b.held() {
			value += sameKeysBonus
		}
		if value > best {
			choice, best, safe = p.keys, value, !risky
		}
	}
	steers := [...]int{0, -game.MaxSteer, game.MaxSteer}
	hold, pedal, then := int(b.interval/stride), game.Throttle, chase
	boost := b.lapses.bold && !b.lapses.idle && d.aim.hurry && d.me.Car.Heat < heatLimit
	if b.lapses.idle && !d.me.Vel.Within(4*metrePerSecond) {
		pedal = 0
	}
	if boost {
		then = charge
	}
	for _, steer := range steers {
		try(plan{pedal.WithSteer(steer), hold, then})
		if boost {
			try(plan{(game.Throttle | game.Boost).WithSteer(steer), hold, charge})
		}
	}
	if steer, aligned := steerTo(&d.me.Body, d.aim.at(0), 0); !aligned {
		try(plan{game.Brake.WithSteer(steer), hold + 1, then})
		if b.wary {
			try(plan{(game.Throttle | game.Drift).WithSteer(steer), hold + 1, then})
		}
	}
	if b.skill == room.Hard && d.aim.hurry && d.aim.at(0).Sub(d.me.Pos).Within(nearGoal) {
		try(plan{pedal.WithSteer(steers[b.random(3)]), 4 + int(b.random(3)), then})
		try(plan{b.held() &^ game.Boost, 5, then})
	}
	if safe && (!d.me.Vel.Within(metrePerSecond) || b.held() == 0) {
		return choice
	}
	for _, steer := range steers {
		try(plan{game.Throttle.WithSteer(steer), 5, escape})
		try(plan{game.Brake.WithSteer(steer), 4, escape})
		if steer != 0 && b.wary {
			try(plan{game.Input(0).WithSteer(steer), 5, escape})
		}
		if b.lapses.bold && d.me.Car.Heat < heatLimit {
			try(plan{(game.Throttle | game.Boost).WithSteer(steer), hold, escape})
		}
	}
	return choice
}

// watchOthers picks the nearest cars and guesses their paths.
func (d *carPlanner) watchOthers() {
	var taken game.SeatSet
	for d.seen = 0; d.seen < maxWatched; d.seen++ {
		nearest, best := game.NoSeat, 1000*metre
		for s := range game.NoSeat {
			v := &d.w.Vehicles[s]
			if s == d.seat || v.State != game.Driving || taken.Has(s) {
				continue
			}
			if gap := length(after(&v.Body, d.reaction+12).Sub(after(&d.me.Body, 12))); gap < best {
				nearest, best = s, gap
			}
		}
		if nearest == game.NoSeat || d.seen > 0 && best > 14*metre {
			return
		}
		taken |= 1 << nearest
		d.others[d.seen].seat, d.others[d.seen].touch = nearest, d.touchScore(nearest)
		d.predictPath(&d.others[d.seen])
	}
}

// predictPath fills in a car's path. A wary bot sees the turn that the nearest is in,
// and expects it then to attack. Any other car is expected to go straight.
func (d *carPlanner) predictPath(o *otherCar) {
	v := d.w.Vehicles[o.seat]
	v.Pos = v.Pos.Add(d.lapses.error)
	if !d.wary || d.seen > 0 {
		for i := range o.path {
			o.path[i] = v.Body
			o.path[i].Pos = after(&v.Body, d.timeOf(i))
		}
		return
	}
	to := d.me.Pos
	if d.w.Match.Teams {
		to = d.w.Ball.Pos
	}
	d.forecast.Drive(o.seat, &v, 0, d.reaction)
	for i := range o.path {
		o.path[i] = v.Body
		steer, _ := steerTo(&v.Body, to, 4)
		v.Input = v.Input.WithSteer(steer)
		d.forecast.Drive(o.seat, &v, d.timeOf(i), stride)
	}
}

// timeOf is the time of a stride, counted from the world's tick.
func (d *carPlanner) timeOf(step int) game.Tick { return d.reaction + game.Tick(step)*stride }

// simulate plays a plan out. risky says that it ends badly, or nearly does.
func (d *carPlanner) simulate(p plan) (value score, risky bool) {
	v := d.me
	for i := range strides {
		v.Input = p.keys
		if i >= p.hold {
			v.Input = d.followUpInput(&v, p.then, i)
		}
		if !d.forecast.Drive(d.seat, &v, d.timeOf(i), stride) {
			return value - fallCost - 5*point*score(strides-i), true
		}
		// Looking to the left and the right in turn halves the cost.
		side := v.Angle.Dir().Perp()
		if i%2 == 0 {
			side = side.Neg()
		}
		if d.forecast.Ground(after(&v.Body, stride).Add(side), d.timeOf(i+3)) == nil {
			value, risky = value-edgeCost, true
		}
		// The further off a meeting is, the less likely it is to go as simulated.
		sure := fixed.One - fixed.Num(i)*fixed.One/(strides+6)
		for o := range d.seen {
			them := &d.others[o]
			car := &d.w.Vehicles[them.seat]
			if them.path[i+1].Pos.Sub(v.Pos).Within(v.Car.Radius+car.Car.Radius) && max(car.Shield, v.Shield) < d.timeOf(i) {
				gain, bad := d.collisionScore(v, them, i+1)
				return value + gain.Mul(sure) + d.positionScore(&v, i+1), risky || bad
			}
		}
		if d.aim.ball && d.ball[i+1].Pos.Sub(v.Pos).Within(v.Car.Radius+game.BallRadius) {
			gain := d.kickScore(&v, i+1)
			danger := d.escapeRisk(v, i+1)
			return value + gain.Mul(sure) - danger.Mul(fallCost), risky || danger > 0 || gain < 0
		}
		if d.aim.item && d.aim.at(i).Sub(v.Pos).Within(v.Car.Radius) {
			value += 3 * point
		}
	}
	danger := d.fallRisk(&v.Body, 24, strides)
	if d.forecast.Ground(after(&v.Body, 8), d.timeOf(strides)+game.Second) == nil {
		value -= edgeCost
	}
	value += d.positionScore(&v, strides) - danger.Mul(fallCost/3) - v.Car.Heat.Mul(heatCost)
	return value, risky || danger > 0
}

// followUpInput is the input that a follow-up gives at a stride.
func (d *carPlanner) followUpInput(v *game.Vehicle, then followUp, step int) game.Input {
	to := d.aim.at(step + 2)
	if then == escape {
		to = d.aim.safeSpot
	}
	steer, aligned := steerTo(&v.Body, to, 4)
	in := game.Throttle
	switch {
	case aligned && then != chase && d.lapses.bold && v.Car.Heat < heatLimit && (then == charge || v.Vel.Dot(v.Angle.Dir()) < 0):
		in |= game.Boost
	case then == escape && v.Vel.Dot(v.Angle.Dir()) > 3*metrePerSecond && (!aligned || to.Sub(v.Pos).Within(4*metre)):
		in = game.Brake
	}
	return in.WithSteer(steer)
}

// positionScore is the score of where a car has got to: near the goal, facing it,
// moving, and not far out from the middle.
func (d *carPlanner) positionScore(v *game.Vehicle, step int) score {
	dir, gap := unit(d.aim.at(step).Sub(v.Pos))
	value := -gap + v.Angle.Dir().Dot(dir).Mul(min(gap, 3*point))
	if d.aim.hurry {
		value += v.Vel.Dot(dir) * 8
	}
	if !d.w.Match.Teams {
		value -= length(v.Pos) / 16
	}
	return value
}

// collisionScore is the score of hitting another car at a stride.
func (d *carPlanner) collisionScore(me game.Vehicle, o *otherCar, step int) (gain score, bad bool) {
	them := d.w.Vehicles[o.seat]
	them.Body = o.path[step]
	d.forecast.Clash(d.seat, &me, o.seat, &them)
	mine := d.fallRisk(&me.Body, 20+me.Car.Skid/2, step)
	gain = d.fallRisk(&them.Body, 28+them.Car.Skid/2, step).Mul(ramScore) + length(them.Vel)*80
	switch {
	case d.w.Match.Teams && them.Team == me.Team:
		gain = -10 * point
	case d.w.Match.Teams:
		gain /= 6
	case !d.wary:
		gain = max(gain, 0)
	default:
		gain -= nudgeCost
	}
	if d.wary {
		gain -= mine.Mul(recoilCost)
	}
	gain += o.touch
	return gain, gain < 0
}

// escapeRisk is 1 if a car that makes for safe ground from a stride on would still fall.
func (d *carPlanner) escapeRisk(v game.Vehicle, step int) fixed.Num {
	if d.fallRisk(&v.Body, game.Second, step) == 0 {
		return 0
	}
	for i := range strides {
		if i > 1 { // it takes a moment to change keys
			v.Input = d.followUpInput(&v, escape, step)
		}
		if !d.forecast.Drive(d.seat, &v, d.timeOf(step+i), stride) {
			return fixed.One
		}
	}
	return d.fallRisk(&v.Body, 16, step+strides) / 4
}

// fallRisk is from 0 to 1: how soon a body would run out of floor if it slid for some ticks.
func (d *carPlanner) fallRisk(b *game.Body, ticks game.Tick, step int) fixed.Num {
	const looks = 4
	for i := range game.Tick(looks) {
		t := ticks * (i + 1) / looks
		if d.forecast.Ground(after(b, t), d.timeOf(step)+t) == nil {
			return fixed.One - fixed.Num(i)*fixed.One/(looks+1)
		}
	}
	return 0
}
