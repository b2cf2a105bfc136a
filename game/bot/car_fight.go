package bot

import (
	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/fixed"
)

// aim is what a driver is after.
type aim struct {
	goal  fixed.Vec
	path  *[strides + 1]game.Body // if set, goal is an offset from this moving thing
	haven fixed.Vec               // where to make for when in trouble

	hurry bool // worth boosting for
	item  bool // the goal is something to drive over
	ball  bool // the ball is in play
}

// at is where the goal will be at a stride.
func (a *aim) at(step int) fixed.Vec {
	if a.path == nil {
		return a.goal
	}
	return a.path[min(step, strides)].Pos.Add(a.goal)
}

// fight picks a goal where the point is to knock others out.
func (d *driver) fight() aim {
	w := d.w
	a := aim{haven: d.haven()}
	a.goal = a.haven
	prey := &d.others[0]
	for i := range d.seen {
		if d.others[i].touch > prey.touch {
			prey = &d.others[i]
		}
	}
	flagged, bombed := w.Rules.Mutators.Has(game.KingOfTheFlag), w.Rules.Mutators.Has(game.HotPotato)
	pickup, found := d.nearestPickup()
	switch {
	case bombed && w.Bomb.Holder == d.seat && d.seen > 0:
		a.goal, a.path, a.hurry = fixed.Vec{}, &prey.path, true
	case d.seen > 0 && d.others[0].touch < 0:
		away, _ := unit(d.me.Pos.Sub(d.others[0].path[0].Pos))
		a.goal = away.Add(away.Perp()).Scale(6 * w.Layout.Scale)
	case flagged && w.Flag.Holder != d.seat && (d.seen == 0 || prey.seat != w.Flag.Holder):
		a.goal, a.item, a.hurry = w.Flag.Pos, w.Flag.Holder == game.NoSeat, true
	case found:
		a.goal, a.item = pickup, true
	case d.seen > 0:
		a.goal, a.path, a.hurry = fixed.Vec{}, &prey.path, true
	}
	return d.findWay(a)
}

// findWay turns the goal aside if something is in the way.
func (d *driver) findWay(a aim) aim {
	goal := a.at(4)
	if via := detour(&d.w.Layout, d.me.Pos, goal, 2*metre); via != goal {
		a.goal, a.path, a.item = via, nil, false
	}
	return a
}

// touchWorth is what any contact with a seat's car is worth, besides the shove.
func (d *driver) touchWorth(s game.Seat) (value worth) {
	w := d.w
	if w.Rules.Mutators.Has(game.HotPotato) {
		switch {
		case w.Bomb.Holder == d.seat:
			return ramWorth
		case w.Bomb.Holder == s && w.Bomb.Fuse < game.BombFuse/2:
			return -ramWorth
		}
	}
	if w.Rules.Mutators.Has(game.KingOfTheFlag) && w.Flag.Holder == s {
		return ramWorth / 2
	}
	return 0
}

// nearestPickup is a pickup that is less of a drive than any rival.
func (d *driver) nearestPickup() (at fixed.Vec, found bool) {
	best := 12 * metre
	if d.seen > 0 {
		best = min(best, length(d.others[0].path[0].Pos.Sub(d.me.Pos)))
	}
	for _, p := range d.w.Pickups {
		if gap := length(p.Pos.Sub(d.me.Pos)); p.Power != game.NoPower && gap < best {
			at, best, found = p.Pos, gap, true
		}
	}
	return at, found
}

// haven is sound ground within easy reach, as near the middle as may be.
func (d *driver) haven() (best fixed.Vec) {
	const reach, later = 6 * metre, 2 * game.Second
	inward, out := unit(d.me.Pos.Neg())
	step := inward.Scale(min(out, reach))
	for _, eighths := range [...]fixed.Angle{0, 1, 7, 2, 6, 3, 5, 4} {
		way := step.Rotate((eighths * (fixed.Quarter / 2)).Dir())
		if d.future.Ground(d.me.Pos.Add(way), later) != nil && d.future.Ground(d.me.Pos.Add(way.Scale(fixed.One/2)), game.Second) != nil {
			return d.me.Pos.Add(way)
		}
		step = inward.Scale(reach)
	}
	return best
}

// haunt drives a ghost to the inner side of the nearest car, to blow it outward.
func (d *driver) haunt() game.Input {
	me := d.w.Foresee(d.seat, d.queue)
	var prey fixed.Vec
	best := 1000 * metre
	for s := range d.w.Vehicles {
		v := &d.w.Vehicles[s]
		at := after(&v.Body, d.reaction).Add(d.mood.error)
		if gap := length(at.Sub(me.Pos)); v.State == game.Driving && gap < best {
			prey, best = at, gap
		}
	}
	outward, _ := unit(prey)
	steer, _ := steerTo(&me.Body, prey.Sub(outward.Scale(2*metre)), fixed.Turn(d.think))
	in := game.Throttle.WithSteer(steer)
	if best < 3*metre && d.w.Vehicles[d.seat].Car.Heat == 0 && prey.Sub(me.Pos).Dot(outward) > 0 {
		in |= game.Boost
	}
	return in
}
