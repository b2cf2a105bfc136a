package bot

import (
	"slices"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/fixed"
)

// A course is tried for legs steps of leg ticks each: long enough to turn round
// before an island at full speed.
const (
	leg  = game.Tick(15)
	legs = 10
	// steerEvery is how many decisions pass for each look at the course, unless a
	// wary bot is near danger. The guns are checked at every one.
	steerEvery = 3
	// hazardLegs is the legs between the times for which a bot places the pieces that it keeps clear of.
	hazardLegs = 5
)

// The scores of what can happen to a ship.
const (
	groundCost   = 120 * point
	shoreCost    = 5 * point // for each leg with land close ahead
	shotScore    = 30 * point
	exposeCost   = 18 * point    // for lying under an enemy's loaded guns
	shipRamScore = 25 * point    // a ram at full speed
	crowdCost    = 3 * point / 2 // for each leg at close quarters, where guns cannot be aimed
	// fightRange is the range at which a bot likes to fight.
	fightRange = 13 * metre
)

// shipPlanner is a bot's view of a ship battle while it decides.
type shipPlanner struct {
	*Bot
	w    *game.World
	seat game.Seat
	me   game.Vehicle // as it will be when the decision takes effect

	others    [maxWatched]otherShip
	seen      int
	target    *otherShip // nil if no enemy is afloat
	goal      fixed.Vec
	decisions uint32
	// hazards is the pieces to keep clear of, as they will stand early in a course, at its end, and after it.
	hazards [3][]game.Piece
	traps   bool // a hole or a boost pad is among them
	alert   bool // a course that it tried was risky
	life    uint8
	// stuckAt is where the ship has stayed, and for how long.
	stuckAt  fixed.Vec
	stuckFor game.Tick
}

// otherShip is another ship, and where it is expected to be at each leg.
type otherShip struct {
	*game.Vehicle
	enemy bool
	path  [legs + 5]game.Body // longer than a course by a ball's flight
}

// course is keys to hold for some legs, and then to go straight at full sail.
type course struct {
	keys game.Input
	hold int
}

const guns = game.PortGuns | game.StarboardGuns

// decide picks the keys to hold next.
func (c *shipPlanner) decide(b *Bot, w *game.World, seat game.Seat) game.Input {
	c.Bot, c.w, c.seat = b, w, seat
	c.me = w.Vehicles[seat]
	for i, in := range b.queue {
		c.me.Input = in
		b.forecast.SailFrom(&c.me, game.Tick(i), 1)
	}
	c.watchOthers()
	steering := b.held() &^ guns
	if c.stuckFor += b.interval; !c.me.Pos.Sub(c.stuckAt).Within(2 * game.ShipKeel) {
		c.stuckAt, c.stuckFor = c.me.Pos, 0
	}
	c.decisions++
	switch {
	case c.stuckFor > 4*game.Second:
		if steering = c.getUnstuck(steering); c.wary && c.harmful(steering) {
			steering = c.chooseCourse(steering)
		}
	case c.decisions%steerEvery == 0, c.wary && (c.alert || c.life != c.me.Life):
		steering = c.chooseCourse(steering)
	}
	c.life = c.me.Life
	return steering | c.fire()
}

// awaitShip is the keys to hold while a ship is about to come back. It does so
// under sail, and would be in a hole beside its spawn point before anyone could react.
func awaitShip(pieces []game.Piece, spawn fixed.Vec) game.Input {
	if slices.ContainsFunc(pieces, func(p game.Piece) bool { return p.Kind == game.Hole && p.Near(spawn, 3*metre) }) {
		return game.Furl
	}
	return 0
}

// getUnstuck frees a ship that no course has moved: backward if land or a ship is
// in front of it, and otherwise forward. It keeps to the way chosen while that is clear.
func (c *shipPlanner) getUnstuck(held game.Input) game.Input {
	blocked := func(way fixed.Num) bool {
		end := c.me.Pos.Add(c.me.Angle.Dir().Scale(way * (game.ShipKeel + game.ShipBeam)))
		for i := range c.seen {
			if c.others[i].Pos.Sub(end).Within(game.ShipKeel + game.ShipBeam) {
				return true
			}
		}
		return c.w.Layout.Obstacle(end, game.ShipBeam) != nil || !c.w.Layout.Sea().Near(end, -game.ShipBeam)
	}
	if (blocked(1) || held == game.Furl) && !blocked(-1) {
		return game.Furl
	}
	// If straight on has not helped, as against a current, it tries one heading after another.
	if c.stuckFor > 6*game.Second && c.stuckFor%(2*game.Second) < game.Second {
		return game.MakeSail.WithSteer(game.MaxSteer)
	}
	return game.MakeSail
}

// harmful reports whether holding some keys would sink the ship, or do more than nudge it
// against land. It looks a second ahead, and the more for the way that the ship has on.
func (c *shipPlanner) harmful(keys game.Input) bool {
	v := c.me
	v.Input = keys
	struck, afloat := c.forecast.SailFrom(&v, c.reaction, game.Second+game.Tick(length(v.Vel)/metrePerSecond)*leg)
	return !afloat || struck > 3*metrePerSecond/2
}

// watchOthers picks the nearest enemy and the other nearest ships, and guesses their paths.
func (c *shipPlanner) watchOthers() {
	taken := game.SeatSet(1) << c.seat
	c.target = nil
	for c.seen = 0; c.seen < maxWatched; c.seen++ {
		nearest, best := game.NoSeat, 1000*metre
		for s := range game.NoSeat {
			v := &c.w.Vehicles[s]
			if v.State != game.Driving || taken.Has(s) || c.seen == 0 && c.w.Allies(s, c.seat) {
				continue
			}
			gap := length(v.Pos.Sub(c.me.Pos))
			if c.seen == 0 && c.wary { // finish off the crippled
				gap -= v.Ship.Damage.Mul(10 * metre)
			}
			if gap < best {
				nearest, best = s, gap
			}
		}
		if nearest == game.NoSeat || c.seen > 0 && best > 30*metre {
			return
		}
		taken |= 1 << nearest
		other := &c.others[c.seen]
		other.Vehicle, other.enemy = &c.w.Vehicles[nearest], !c.w.Allies(nearest, c.seat)
		c.predictPath(other)
		c.target = &c.others[0]
	}
}

// predictPath guesses a ship's path. A wary bot allows for its turn, and expects that to ease.
func (c *shipPlanner) predictPath(s *otherShip) {
	b := s.Body
	b.Pos = b.Pos.Add(c.lapses.error.Scale(2 * fixed.One))
	if !c.wary {
		b.Spin = 0
	}
	ticks := c.reaction
	for i := range s.path {
		turn := b.Spin * fixed.Turn(ticks)
		half := fixed.Angle(turn / 2).Dir()
		b.Vel = b.Vel.Rotate(half)
		b.Pos = after(&b, ticks)
		b.Vel, b.Angle, b.Spin = b.Vel.Rotate(half), b.Angle.Add(turn), b.Spin*7/8
		s.path[i], ticks = b, leg
	}
}

// fire presses the key of each loaded side that points at an enemy now, and would point no better a moment later.
func (c *shipPlanner) fire() (keys game.Input) {
	soon := c.me.Body
	soon.Pos, soon.Angle = after(&soon, leg), soon.Angle.Add(soon.Spin*fixed.Turn(leg))
	for side := range game.Side(len(c.me.Ship.Guns)) {
		if !c.loaded(&c.w.Vehicles[c.seat], side, 0) || c.held().Has(side.Key()) {
			continue
		}
		for i := range c.seen {
			s := &c.others[i]
			if !s.enemy || s.Shield > c.reaction+leg {
				continue
			}
			now := c.hitChance(&c.me.Body, side, s.path[:])
			if now > 0 && (!c.wary || now > 70*percent || now >= c.hitChance(&soon, side, s.path[1:])) {
				keys |= side.Key()
			}
		}
	}
	return keys
}

func (c *shipPlanner) loaded(v *game.Vehicle, side game.Side, step int) bool {
	return v.Ship.Guns[side].Reload <= c.reaction+game.Tick(step)*leg
}

// hitChance is from 0 to 1: how well a broadside fired from a ship would hit one
// that follows a path from then on. That is what leads a shot.
func (c *shipPlanner) hitChance(from *game.Body, side game.Side, path []game.Body) fixed.Num {
	volley := from.Broadside(side)
	dir, speed := unit(volley.Vel)
	var gap fixed.Vec
	var flight game.Tick
	at := path[0].Pos
	for range 2 { // where it will be depends on how long the shot takes, and the reverse
		gap = at.Sub(volley.Origin)
		if gap.Dot(dir) < 0 {
			return 0
		}
		flight = min(game.Tick(gap.Dot(dir)/speed), game.FlightTicks)
		at = after(&path[min(int(flight/leg), len(path)-1)], flight%leg)
	}
	const middle, spread = game.VolleyBalls / 2, 4 * metre
	miss := length(at.Sub(volley.Ball(middle, flight)))
	if miss > spread {
		return 0
	}
	for part := range game.Tick(3) {
		if c.w.Layout.Obstacle(volley.Ball(middle, flight*(part+1)/4), metre/2) != nil {
			return 0
		}
	}
	// The longer the flight, the more the target can do meanwhile.
	return (fixed.One - miss.Div(spread)).Mul(fixed.One - fixed.Ratio(int(flight), 3*int(game.FlightTicks)))
}

// findHazards lists the pieces within reach of a course that can harm a ship.
func (c *shipPlanner) findHazards() {
	const reach = 45 * metre
	w := c.w
	c.traps = false
	for i := range c.hazards {
		l := w.Layout.Map().Layout(w.Rules.Ruleset, w.Match.Age+c.reaction+game.Tick(i+1)*hazardLegs*leg, w.Layout.Scale)
		l.Wear = w.Layout.Wear
		c.hazards[i] = slices.DeleteFunc(l.AppendPieces(c.hazards[i][:0]), func(p game.Piece) bool {
			return !p.Kind.Solid() && p.Kind != game.Whirl && !isTrap(&p) || !p.Near(c.me.Pos, reach)
		})
		c.traps = c.traps || slices.ContainsFunc(c.hazards[i], func(p game.Piece) bool { return isTrap(&p) })
	}
}

// isTrap reports whether a moment on a piece takes the ship out of its driver's hands.
func isTrap(p *game.Piece) bool { return p.Kind == game.Hole || p.Kind == game.BoostPad }

func (c *shipPlanner) chooseCourse(held game.Input) (choice game.Input) {
	c.findHazards()
	c.goal = c.me.Pos.Neg()
	if c.target != nil {
		c.goal = c.target.path[legs/2].Pos
	}
	c.goal = detour(&c.w.Layout, c.pieces, c.me.Pos, c.goal, 5*metre)
	best, safe := worst, false
	c.alert = false
	try := func(keys game.Input, hold int) {
		value, risky := c.simulate(course{keys, hold})
		c.alert = c.alert || risky
		if keys == held {
			value += sameKeysBonus
		}
		if value > best {
			choice, best, safe = keys, value, !risky
		}
	}
	try(game.MakeSail, legs)
	for _, steer := range [...]int{-game.MaxSteer, game.MaxSteer} {
		for _, hold := range [...]int{2, 6} {
			try(game.MakeSail.WithSteer(steer), hold)
		}
	}
	if safe && c.lapses.idle && c.me.Ship.Sail >= fixed.One/2 {
		return 0
	}
	// Shortening sail to turn needs speed to spare, or the ship would spin on the spot.
	near := c.target != nil && c.target.Pos.Sub(c.me.Pos).Within(2*fightRange) && !c.me.Vel.Within(3*metrePerSecond)
	for _, steer := range [...]int{-game.MaxSteer, game.MaxSteer} {
		if !safe || near && c.wary && c.lapses.bold {
			try(game.Furl.WithSteer(steer), 3)
		}
		if !safe {
			try(game.Furl.WithSteer(steer), 8)
		}
	}
	if !safe && c.wary {
		try(game.Furl, legs)
		try(game.Furl, 4)
		for _, steer := range [...]int{-game.MaxSteer, game.MaxSteer} {
			try(game.MakeSail.WithSteer(steer), 1)
			try(game.MakeSail.WithSteer(steer), 4)
			try(game.MakeSail.WithSteer(steer), legs)
			try(game.Furl.WithSteer(steer), legs)
		}
	}
	return choice
}

// simulate sails a course. The wind needs no rule of its own: a course into it gets nowhere.
func (c *shipPlanner) simulate(k course) (value score, risky bool) {
	v := c.me
	var shots [2]fixed.Num
	var exposed fixed.Num
	var path [legs + 1]game.Body
	path[0] = v.Body
	for i := 1; i <= legs; i++ {
		switch {
		case i <= k.hold:
			v.Input = k.keys
		case k.keys.Has(game.Furl):
			v.Input = game.MakeSail.WithSteer(k.keys.Steer())
		default:
			v.Input = game.MakeSail
		}
		sure := fixed.One - fixed.Num(i)*fixed.One/(2*legs)
		struck, afloat := c.forecast.SailFrom(&v, c.reaction+game.Tick(i-1)*leg, leg)
		path[i] = v.Body
		switch {
		case !afloat:
			return value - fallCost.Mul(sure) - fallCost, true
		case struck > 0:
			value, risky = value-groundCost.Mul(sure).Mul(fixed.One/8+struck*30), true
		case c.traps && c.besideTrap(&v.Body, i):
			value, risky = value-groundCost.Mul(sure)/2, true
		case !c.openWater(after(&v.Body, 2*leg), i+2):
			value -= shoreCost
		}
		for o := range c.seen {
			s := &c.others[o]
			gap := s.path[i].Pos.Sub(v.Pos)
			if gap.Within(game.ShipKeel + 2*game.ShipBeam) {
				value += c.collisionScore(&v.Body, s, i).Mul(sure) / 2
			} else if gap.Within(fightRange * 3 / 4) {
				value -= crowdCost
			}
			if !s.enemy || !gap.Within(25*metre) {
				continue
			}
			if side := facing(&v.Body, gap); c.loaded(&c.me, side, i) {
				shots[side] = max(shots[side], c.hitChance(&v.Body, side, s.path[i:]).Mul(sure))
			}
			if side := facing(&s.path[i-1], gap.Neg()); c.wary && c.loaded(s.Vehicle, side, i) {
				exposed = max(exposed, c.hitChance(&s.path[i-1], side, path[i-1:i]).Mul(sure))
			}
		}
	}
	if !c.openWater(after(&v.Body, 4*leg), legs+4) {
		value -= shoreCost
	}
	return value + (shots[0] + shots[1]).Mul(shotScore) - exposed.Mul(exposeCost) + c.positionScore(&v.Body), risky
}

// besideTrap reports whether there is a hole or a boost pad within a metre of a
// ship's middle at a leg. The guns' recoil or a shift of the wind can make up that much.
func (c *shipPlanner) besideTrap(b *game.Body, step int) bool {
	ahead := b.Angle.Dir()
	for _, offset := range [...]fixed.Vec{ahead, ahead.Neg(), ahead.Perp(), ahead.Perp().Neg()} {
		if water := c.forecast.Ground(b.Pos.Add(offset), c.reaction+game.Tick(step)*leg); water == nil || isTrap(water) {
			return true
		}
	}
	return false
}

// facing is the side of a ship that something at an offset lies on.
func facing(b *game.Body, gap fixed.Vec) game.Side {
	if gap.Dot(b.Angle.Dir().Perp()) < 0 {
		return game.Port
	}
	return game.Starboard
}

// openWater reports whether a point is, at a leg, well clear of land, the reef, holes, a whirlpool's eye and boost pads.
func (c *shipPlanner) openWater(p fixed.Vec, step int) bool {
	const margin = 3 * metre
	pieces := c.hazards[(step-hazardLegs/2)/hazardLegs]
	for i := range pieces {
		piece := &pieces[i]
		switch {
		case piece.Kind.Solid() && piece.Near(p, margin), piece.Kind == game.Hole && piece.Near(p, 2*margin):
			return false
		case piece.Kind == game.Whirl && piece.Center.Sub(p).Within(piece.Round/2), piece.Kind == game.BoostPad && piece.Near(p, margin):
			return false
		}
	}
	return c.w.Layout.Sea().Near(p, -margin)
}

// collisionScore is the score of meeting a ship at a leg: good bow first, and bad across its bow.
func (c *shipPlanner) collisionScore(me *game.Body, s *otherShip, step int) score {
	them := &s.path[step]
	dir, _ := unit(them.Pos.Sub(me.Pos))
	mine, theirs := max(me.Vel.Dot(dir), 0)*7, max(-them.Vel.Dot(dir), 0)*7
	if !s.enemy || !c.lapses.bold {
		return -(mine + theirs + fixed.One/4).Mul(shipRamScore) / 2
	}
	return (mine - theirs - fixed.One/2).Mul(shipRamScore)
}

// positionScore is the score of where a course ends: closing on a distant goal, or
// beside the enemy at a good range, and with the wind to keep going.
func (c *shipPlanner) positionScore(b *game.Body) score {
	ahead := b.Angle.Dir()
	value := game.Draw(ahead, c.w.Wind.Toward.Dir()).Mul(4 * point)
	if c.target != nil && c.goal == c.target.path[legs/2].Pos {
		if dir, gap := unit(c.target.path[legs].Pos.Sub(b.Pos)); gap < 2*fightRange {
			return value - (gap-fightRange).Abs()/2 - ahead.Dot(dir).Abs().Mul(4*point)
		}
	}
	dir, gap := unit(c.goal.Sub(b.Pos))
	return value - gap/2 + ahead.Dot(dir).Mul(3*point)
}
