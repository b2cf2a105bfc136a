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
	// watched is how many other cars a bot keeps an eye on.
	watched = 3
	// closeIn is the distance from the goal at which a bot tries more plans.
	closeIn = 8 * metre
	// heatLimit leaves room for the boost to stay on until the next decision.
	heatLimit = 80 * percent
)

// What things are worth to a driver.
const (
	fallCost  = 300 * point
	brinkCost = 9 * point // for each stride within a metre of a drop
	ramWorth  = 60 * point
	// recoilCost is for being sent toward a drop by a hit. Bots that fear it as
	// much as a fall huddle in the middle, and the game is dull.
	recoilCost = 40 * point
	heatCost   = 12 * point
	nudgeCost  = 8 * point // a hit that does nothing spoils a run-up
	// habit favours the keys already held, which keeps the changes to a person's rate.
	habit = point / 3
)

// driver is a bot's picture of a car game while it decides.
type driver struct {
	*Bot
	w    *game.World
	seat game.Seat
	me   game.Vehicle // as it will be when the decision takes effect

	others [watched]other
	seen   int
	ball   [strides + 1]game.Body
	aim    aim
}

// other is a nearby car, and where it is expected to be at each stride.
type other struct {
	seat  game.Seat
	path  [strides + 1]game.Body
	touch worth // of any contact: a bomb or a flag may change hands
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
func (d *driver) decide(b *Bot, w *game.World, seat game.Seat) game.Input {
	d.Bot, d.w, d.seat = b, w, seat
	if w.Vehicles[seat].State == game.Ghost {
		return d.haunt()
	}
	d.me = w.Vehicles[seat]
	if b.nerve > 0 && d.me.Car.Skid > b.nerve {
		return b.held() &^ game.Boost
	}
	for i, in := range b.queue {
		d.me.Input = in
		b.future.Drive(seat, &d.me, game.Tick(i), 1)
	}
	d.watch()
	if w.Match.Teams {
		d.aim = d.playBall()
	} else {
		d.aim = d.fight()
	}

	choice, best, safe := game.Input(0), worst, false
	try := func(p plan) {
		value, risky := d.imagine(p)
		if p.keys == b.held() {
			value += habit
		}
		if value > best {
			choice, best, safe = p.keys, value, !risky
		}
	}
	steers := [...]int{0, -game.MaxSteer, game.MaxSteer}
	hold, pedal, then := int(b.think/stride), game.Throttle, chase
	boost := b.mood.bold && !b.mood.idle && d.aim.hurry && d.me.Car.Heat < heatLimit
	if b.mood.idle && !d.me.Vel.Within(4*metrePerSecond) {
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
	if b.skill == room.Hard && d.aim.hurry && d.aim.at(0).Sub(d.me.Pos).Within(closeIn) {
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
		if b.mood.bold && d.me.Car.Heat < heatLimit {
			try(plan{(game.Throttle | game.Boost).WithSteer(steer), hold, escape})
		}
	}
	return choice
}

// watch picks the nearest cars and guesses their paths.
func (d *driver) watch() {
	var taken game.SeatSet
	for d.seen = 0; d.seen < watched; d.seen++ {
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
		d.others[d.seen].seat, d.others[d.seen].touch = nearest, d.touchWorth(nearest)
		d.guess(&d.others[d.seen])
	}
}

// guess fills in a car's path. A wary bot sees the turn that the nearest is in,
// and expects it then to attack. Any other car is expected to go straight.
func (d *driver) guess(o *other) {
	v := d.w.Vehicles[o.seat]
	v.Pos = v.Pos.Add(d.mood.error)
	if !d.wary || d.seen > 0 {
		for i := range o.path {
			o.path[i] = v.Body
			o.path[i].Pos = after(&v.Body, d.when(i))
		}
		return
	}
	to := d.me.Pos
	if d.w.Match.Teams {
		to = d.w.Ball.Pos
	}
	d.future.Drive(o.seat, &v, 0, d.reaction)
	for i := range o.path {
		o.path[i] = v.Body
		steer, _ := steerTo(&v.Body, to, 4)
		v.Input = v.Input.WithSteer(steer)
		d.future.Drive(o.seat, &v, d.when(i), stride)
	}
}

// when is the time of a stride, counted from the world's tick.
func (d *driver) when(step int) game.Tick { return d.reaction + game.Tick(step)*stride }

// imagine plays a plan out. risky says that it ends badly, or nearly does.
func (d *driver) imagine(p plan) (value worth, risky bool) {
	v := d.me
	for i := range strides {
		v.Input = p.keys
		if i >= p.hold {
			v.Input = d.carryOn(&v, p.then, i)
		}
		if !d.future.Drive(d.seat, &v, d.when(i), stride) {
			return value - fallCost - 5*point*worth(strides-i), true
		}
		// Looking to the left and the right in turn halves the cost.
		side := v.Angle.Dir().Perp()
		if i%2 == 0 {
			side = side.Neg()
		}
		if d.future.Ground(after(&v.Body, stride).Add(side), d.when(i+3)) == nil {
			value, risky = value-brinkCost, true
		}
		// The further off a meeting is, the less likely it is to go as imagined.
		sure := fixed.One - fixed.Num(i)*fixed.One/(strides+6)
		for o := range d.seen {
			them := &d.others[o]
			car := &d.w.Vehicles[them.seat]
			if them.path[i+1].Pos.Sub(v.Pos).Within(v.Car.Radius+car.Car.Radius) && max(car.Shield, v.Shield) < d.when(i) {
				gain, bad := d.clash(v, them, i+1)
				return value + gain.Mul(sure) + d.progress(&v, i+1), risky || bad
			}
		}
		if d.aim.ball && d.ball[i+1].Pos.Sub(v.Pos).Within(v.Car.Radius+game.BallRadius) {
			gain := d.kick(&v, i+1)
			danger := d.getaway(v, i+1)
			return value + gain.Mul(sure) - danger.Mul(fallCost), risky || danger > 0 || gain < 0
		}
		if d.aim.item && d.aim.at(i).Sub(v.Pos).Within(v.Car.Radius) {
			value += 3 * point
		}
	}
	danger := d.peril(&v.Body, 24, strides)
	if d.future.Ground(after(&v.Body, 8), d.when(strides)+game.Second) == nil {
		value -= brinkCost
	}
	value += d.progress(&v, strides) - danger.Mul(fallCost/3) - v.Car.Heat.Mul(heatCost)
	return value, risky || danger > 0
}

// carryOn is the input that a follow-up gives at a stride.
func (d *driver) carryOn(v *game.Vehicle, then followUp, step int) game.Input {
	to := d.aim.at(step + 2)
	if then == escape {
		to = d.aim.haven
	}
	steer, aligned := steerTo(&v.Body, to, 4)
	in := game.Throttle
	switch {
	case aligned && then != chase && d.mood.bold && v.Car.Heat < heatLimit && (then == charge || v.Vel.Dot(v.Angle.Dir()) < 0):
		in |= game.Boost
	case then == escape && v.Vel.Dot(v.Angle.Dir()) > 3*metrePerSecond && (!aligned || to.Sub(v.Pos).Within(4*metre)):
		in = game.Brake
	}
	return in.WithSteer(steer)
}

// progress is the worth of where a car has got to: near the goal, facing it,
// moving, and not far out from the middle.
func (d *driver) progress(v *game.Vehicle, step int) worth {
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

// clash is the worth of hitting another car at a stride.
func (d *driver) clash(me game.Vehicle, o *other, step int) (gain worth, bad bool) {
	them := d.w.Vehicles[o.seat]
	them.Body = o.path[step]
	d.future.Clash(d.seat, &me, o.seat, &them)
	mine := d.peril(&me.Body, 20+me.Car.Skid/2, step)
	gain = d.peril(&them.Body, 28+them.Car.Skid/2, step).Mul(ramWorth) + length(them.Vel)*80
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

// getaway is 1 if a car that makes for safe ground from a stride on would still fall.
func (d *driver) getaway(v game.Vehicle, step int) fixed.Num {
	if d.peril(&v.Body, game.Second, step) == 0 {
		return 0
	}
	for i := range strides {
		if i > 1 { // it takes a moment to change keys
			v.Input = d.carryOn(&v, escape, step)
		}
		if !d.future.Drive(d.seat, &v, d.when(step+i), stride) {
			return fixed.One
		}
	}
	return d.peril(&v.Body, 16, step+strides) / 4
}

// peril is from 0 to 1: how soon a body would run out of floor if it slid for some ticks.
func (d *driver) peril(b *game.Body, ticks game.Tick, step int) fixed.Num {
	const looks = 4
	for i := range game.Tick(looks) {
		t := ticks * (i + 1) / looks
		if d.future.Ground(after(b, t), d.when(step)+t) == nil {
			return fixed.One - fixed.Num(i)*fixed.One/(looks+1)
		}
	}
	return 0
}
