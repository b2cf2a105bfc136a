package netcode

import (
	"time"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/fixed"
	"github.com/shunt/shunt/peer"
)

func (p *picture) show(w *game.World, tick float64) {
	p.world, p.tick = w, tick
	for i := range p.poses {
		p.poses[i] = poseOf(w.Body(i))
	}
}

// snap shows the newest state.
type snap struct{ newest *game.World }

func newSnap() baseline { return new(snap) }

func (c *snap) state(_ time.Duration, w *game.World) { c.newest = w }

func (c *snap) frame(_ time.Duration, _ int, _ *game.Inputs, p *picture) {
	p.show(c.newest, float64(c.newest.Tick))
}

// interpolate shows the world some time behind the average arrival of states.
type interpolate struct {
	behind time.Duration
	states []*game.World
	offset time.Duration // from local time to the host's newest state
}

func newInterpolate() baseline { return &interpolate{behind: 100 * ms} }

func (c *interpolate) state(now time.Duration, w *game.World) {
	offset := w.Tick.Duration() - now
	if len(c.states) > 0 {
		offset = c.offset + (offset-c.offset)/50
	}
	c.offset, c.states = offset, append(c.states, w)
}

func (c *interpolate) frame(now time.Duration, _ int, _ *game.Inputs, p *picture) {
	at := float64(now+c.offset-c.behind) / float64(tick)
	for len(c.states) > 1 && float64(c.states[1].Tick) <= at {
		c.states = c.states[1:]
	}
	from := c.states[0]
	p.show(from, float64(from.Tick))
	if len(c.states) == 1 || at < p.tick {
		return
	}
	to := c.states[1]
	part := (at - p.tick) / float64(to.Tick-from.Tick)
	p.tick = at
	for i := range p.poses {
		if from.Body(i).Life == to.Body(i).Life {
			p.poses[i] = lerp(p.poses[i], poseOf(to.Body(i)), part)
		}
	}
}

// smooth extrapolates from the last two states, and eases toward that each frame.
type smooth struct {
	before, newest *game.World
	arrived        time.Duration
	shown          [players]peer.Pose
	lives          [players]uint8
}

func newSmooth() baseline { return new(smooth) }

func (c *smooth) state(now time.Duration, w *game.World) {
	c.before, c.newest, c.arrived = c.newest, w, now
}

func (c *smooth) frame(now time.Duration, _ int, _ *game.Inputs, p *picture) {
	p.show(c.newest, unknown)
	for i, target := range p.poses {
		life := c.newest.Body(i).Life
		if c.before != nil && c.before.Body(i).Life == life {
			gap := (c.newest.Tick - c.before.Tick).Duration()
			target = lerp(poseOf(c.before.Body(i)), target, 1+float64(now-c.arrived)/float64(gap))
		}
		if life == c.lives[i] {
			target = lerp(c.shown[i], target, 0.3)
		}
		c.shown[i], c.lives[i] = target, life
	}
	p.poses = c.shown
}

// dual is the plain dual-state method: a state replaces the predicted world as
// it is, with no rewind, and both worlds are stepped with the newest inputs.
// It steps once a frame and draws the result, so it does not have the tick of lag
// that comes from drawing between ticks.
type dual struct {
	blend              fixed.Num
	predicted, visible game.World
	started            bool
}

func newDual(blend float64) func() baseline {
	return func() baseline { return &dual{blend: fixed.Num(blend * float64(fixed.One))} }
}

func (c *dual) state(_ time.Duration, w *game.World) {
	if c.predicted = *w; !c.started {
		c.visible, c.started = *w, true
	}
}

func (c *dual) frame(_ time.Duration, frames int, in *game.Inputs, p *picture) {
	for range frames {
		game.Step(&c.visible, in)
		game.Step(&c.predicted, in)
		var bodies [players]game.Body
		for i := range bodies {
			shown, target := c.visible.Body(i), c.predicted.Body(i)
			if bodies[i] = *target; shown.Life == target.Life {
				bodies[i].Pos = shown.Pos.Add(target.Pos.Sub(shown.Pos).Scale(c.blend))
				bodies[i].Vel = shown.Vel.Add(target.Vel.Sub(shown.Vel).Scale(c.blend))
				bodies[i].Angle = shown.Angle.Add(shown.Angle.To(target.Angle).Scale(c.blend))
				bodies[i].Spin = shown.Spin + (target.Spin - shown.Spin).Scale(c.blend)
			}
		}
		c.visible = c.predicted
		for i := range bodies {
			*c.visible.Body(i) = bodies[i]
		}
	}
	p.show(&c.visible, unknown)
}
