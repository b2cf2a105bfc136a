package bot

import (
	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/fixed"
)

// aim is what a driver is after.
type aim struct {
	goal     fixed.Vec
	path     *[strides + 1]game.Body // if set, goal is an offset from this moving thing
	safeSpot fixed.Vec               // where to make for when in trouble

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

// fightAim picks a goal where the point is to knock others out.
func (d *carPlanner) fightAim() aim {
	w := d.w
	a := aim{safeSpot: d.safeSpot()}
	a.goal = a.safeSpot
	target := &d.others[0]
	for i := range d.seen {
		if d.others[i].touch > target.touch {
			target = &d.others[i]
		}
	}
	flagged, bombed := w.Rules.Mutators.Has(game.KingOfTheFlag), w.Rules.Mutators.Has(game.HotPotato)
	pickup, found := d.nearestPickup()
	switch {
	case bombed && w.Bomb.Holder == d.seat && d.seen > 0:
		a.goal, a.path, a.hurry = fixed.Vec{}, &target.path, true
	case d.seen > 0 && d.others[0].touch < 0:
		away, _ := unit(d.me.Pos.Sub(d.others[0].path[0].Pos))
		a.goal = away.Add(away.Perp()).Scale(6 * w.Layout.Scale)
	case flagged && w.Flag.Holder != d.seat && (d.seen == 0 || target.seat != w.Flag.Holder):
		a.goal, a.item, a.hurry = w.Flag.Pos, w.Flag.Holder == game.NoSeat, true
	case found:
		a.goal, a.item = pickup, true
	case d.seen > 0:
		a.goal, a.path, a.hurry = fixed.Vec{}, &target.path, true
	}
	return d.findWay(a)
}

// findWay turns the goal aside if something is in the way.
func (d *carPlanner) findWay(a aim) aim {
	goal := a.at(4)
	if via := detour(&d.w.Layout, d.pieces, d.me.Pos, goal, 2*metre); via != goal {
		a.goal, a.path, a.item = via, nil, false
	}
	return a
}

// touchScore is the score of any contact with a seat's car, besides the shove.
func (d *carPlanner) touchScore(s game.Seat) (value score) {
	w := d.w
	if w.Rules.Mutators.Has(game.HotPotato) {
		switch {
		case w.Bomb.Holder == d.seat:
			return ramScore
		case w.Bomb.Holder == s && w.Bomb.Fuse < game.BombFuse/2:
			return -ramScore
		}
	}
	if w.Rules.Mutators.Has(game.KingOfTheFlag) && w.Flag.Holder == s {
		return ramScore / 2
	}
	return 0
}

// nearestPickup is a pickup that is less of a drive than any rival.
func (d *carPlanner) nearestPickup() (at fixed.Vec, found bool) {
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

// safeSpot is safe ground within easy reach, as near the middle as possible.
func (d *carPlanner) safeSpot() (best fixed.Vec) {
	const reach, later = 6 * metre, 2 * game.Second
	inward, out := unit(d.me.Pos.Neg())
	step := inward.Scale(min(out, reach))
	for _, eighths := range [...]fixed.Angle{0, 1, 7, 2, 6, 3, 5, 4} {
		way := step.Rotate((eighths * (fixed.Quarter / 2)).Dir())
		if d.forecast.Ground(d.me.Pos.Add(way), later) != nil && d.forecast.Ground(d.me.Pos.Add(way.Scale(fixed.One/2)), game.Second) != nil {
			return d.me.Pos.Add(way)
		}
		step = inward.Scale(reach)
	}
	return best
}

// driveGhost drives a ghost to the inner side of the nearest car, to blow it outward.
func (d *carPlanner) driveGhost() game.Input {
	me := d.w.Foresee(d.seat, d.queue)
	var target fixed.Vec
	best := 1000 * metre
	for s := range d.w.Vehicles {
		v := &d.w.Vehicles[s]
		at := after(&v.Body, d.reaction).Add(d.lapses.error)
		if gap := length(at.Sub(me.Pos)); v.State == game.Driving && gap < best {
			target, best = at, gap
		}
	}
	outward, _ := unit(target)
	steer, _ := steerTo(&me.Body, target.Sub(outward.Scale(2*metre)), fixed.Turn(d.interval))
	in := game.Throttle.WithSteer(steer)
	if best < 3*metre && d.w.Vehicles[d.seat].Car.Heat == 0 && target.Sub(me.Pos).Dot(outward) > 0 {
		in |= game.Boost
	}
	return in
}
