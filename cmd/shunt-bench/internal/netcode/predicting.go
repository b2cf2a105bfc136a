package netcode

import (
	"math"
	"time"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/peer"
)

// A tuning makes a predictingClient one of three methods:
//
//   - predict-own, as in Quake and Source, predicts and smooths the player's car, and interpolates the rest.
//   - predict-all, as in SuperTuxKart and Rocket League, predicts every car and smooths its errors away.
//   - rollback, as in GGPO and Haxball, predicts every car, delays inputs, and smooths nothing.
type tuning struct {
	// buffer, if set, is how far behind the other cars are interpolated, beyond the link's jitter.
	buffer time.Duration
	// smoothing is the rate, in radians a tick, of a critically damped spring on
	// each error. That is smoother than the usual exponential decay. Zero is none.
	smoothing float64
	delay     game.Tick
}

// A predictingClient replays from the newest state for every frame, and draws
// between two ticks, as Shunt does.
type predictingClient struct {
	tuning
	seat  game.Seat
	clock func() time.Duration
	send  func([]move)

	moves  []move
	newest *hostUpdate
	shown  prediction
	tick   float64 // of the last frame
	errors [players]poseError
	others interpolate
	world  game.World // as drawn by predict-own
}

// A prediction is a guess at the host's world, and its bodies a tick before.
type prediction struct {
	hostUpdate
	before [players]game.Body
}

func (p *prediction) advance(to game.Tick) {
	for p.world.Tick < to {
		for i := range p.before {
			p.before[i] = *p.world.Body(i)
		}
		p.step()
	}
}

// pose also returns the motion in one tick.
func (p *prediction) pose(i int, tick float64) (at, motion peer.Pose) {
	from, to := poseOf(&p.before[i]), poseOf(p.world.Body(i))
	if p.before[i].Life != p.world.Body(i).Life {
		from = to
	}
	return lerp(from, to, tick-float64(p.world.Tick-1)), peer.Pose{X: to.X - from.X, Y: to.Y - from.Y}
}

// A poseError is what is added to a predicted pose, so that a correction does not show at once.
type poseError struct{ offset, speed peer.Pose }

func (e *poseError) decay(rate, ticks float64) {
	keep := math.Exp(-rate * ticks)
	spring := func(x, v float64) (float64, float64) {
		return (x + (v+rate*x)*ticks) * keep, (v - rate*(v+rate*x)*ticks) * keep
	}
	e.offset.X, e.speed.X = spring(e.offset.X, e.speed.X)
	e.offset.Y, e.speed.Y = spring(e.offset.Y, e.speed.Y)
	e.offset.Angle *= math.Pow(0.6, ticks) // as Shunt treats headings
}

func (c *predictingClient) receive(u *hostUpdate) {
	if c.newest == nil || u.world.Tick > c.newest.world.Tick {
		if c.newest = u; c.buffer > 0 {
			c.others.state(c.clock(), &u.world)
		}
	}
}

func (c *predictingClient) draw(p *picture) bool {
	if c.newest == nil {
		return false
	}
	now := float64(c.clock()) / float64(tick)
	target := max(game.Tick(max(now, 0))+1, c.newest.world.Tick+1)
	// What the last frame's guess would show now tells how large the correction is.
	old, smoothed := c.shown, c.smoothing > 0 && c.tick > 0
	if smoothed {
		old.moves[c.seat] = c.moves
		old.advance(target)
	}
	c.shown.hostUpdate = *c.newest
	c.shown.moves[c.seat] = c.moves
	c.shown.advance(target)

	p.world, p.seat, p.tick = &c.shown.world, c.seat, now
	for i := range p.poses {
		at, motion := c.shown.pose(i, now)
		e := &c.errors[i]
		if smoothed && old.world.Body(i).Life == c.shown.world.Body(i).Life {
			was, wasMoving := old.pose(i, now)
			e.decay(c.smoothing, now-c.tick)
			e.offset = peer.Pose{X: e.offset.X + was.X - at.X, Y: e.offset.Y + was.Y - at.Y, Angle: e.offset.Angle + turn(at.Angle, was.Angle)}
			e.speed = peer.Pose{X: e.speed.X + wasMoving.X - motion.X, Y: e.speed.Y + wasMoving.Y - motion.Y}
		} else {
			*e = poseError{}
		}
		p.poses[i] = peer.Pose{X: at.X + e.offset.X, Y: at.Y + e.offset.Y, Angle: at.Angle + e.offset.Angle}
	}
	if c.tick = now; c.buffer > 0 {
		own := p.poses[c.seat]
		c.others.frame(c.clock(), 0, nil, p)
		c.world = *p.world
		c.world.Vehicles[c.seat] = c.shown.world.Vehicles[c.seat]
		p.world, p.poses[c.seat], p.tick = &c.world, own, unknown
	}
	return true
}

func (c *predictingClient) press(in game.Input) {
	if len(c.moves) == 0 || in != c.moves[len(c.moves)-1].input {
		c.moves = append(c.moves, move{c.shown.world.Tick + 1 + c.delay, in})
	}
	c.send(c.moves)
}
