package netcode

import (
	"math"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/bot"
	"github.com/shunt/shunt/game/fixed"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/netsim"
)

const degree = fixed.Circle / 360

// humanModel drives a car from what is on its own screen, with digital steering.
// It is kept apart from the game's bots, so that a change to those does not change the results.
type humanModel struct {
	sim *netsim.Sim
	// queue holds the keys that have been chosen, and are pressed a reaction time later.
	queue []game.Input
	wait  int // frames until the next decision
	seen  game.World
}

func newDriver(s *experiment) func(*picture) game.Input {
	if s.bots || s.rules.Mode != game.Sumo {
		b := bot.New(room.Normal, s.sim.Rand.Uint32())
		return func(p *picture) game.Input { return b.Drive(p.world, p.seat) }
	}
	reaction := s.sim.Between(150*ms, 250*ms)
	return (&humanModel{sim: s.sim, queue: make([]game.Input, game.Ticks(reaction))}).drive
}

func (d *humanModel) drive(p *picture) game.Input {
	now, last := d.queue[0], len(d.queue)-1
	next := d.queue[last]
	if d.wait--; d.wait <= 0 {
		next, d.wait = d.decide(p), 2+d.sim.Rand.IntN(5)
	}
	copy(d.queue, d.queue[1:])
	d.queue[last] = next
	return now
}

// decide rams the nearest car with imperfect aim, unless the edge is near.
func (d *humanModel) decide(p *picture) game.Input {
	w := &d.seen
	*w = *p.world
	for i, at := range p.poses {
		w.Vehicles[i].Pos = fixed.Vec{X: fixed.Num(at.X * float64(fixed.One)), Y: fixed.Num(at.Y * float64(fixed.One))}
		w.Vehicles[i].Angle = fixed.Angle(int(at.Angle / (2 * math.Pi) * float64(fixed.Circle)))
	}
	me := w.Foresee(p.seat, d.queue)
	var goal fixed.Vec
	danger := w.Layout.Ground(me.Pos.Add(me.Vel.Scale(25*fixed.One)).Add(me.Angle.Dir())) == nil
	nearest := 100 * fixed.One
	for s := range game.Seat(players) {
		v := &w.Vehicles[s]
		at := v.Pos.Add(v.Vel.Scale(fixed.Num(len(d.queue)+8) * fixed.One))
		if !danger && s != p.seat && v.State == game.Driving && at.Sub(me.Pos).Within(nearest) {
			goal, nearest = at, at.Sub(me.Pos).Len()
		}
	}
	aim := fixed.Turn(d.sim.Rand.NormFloat64() * float64(20*degree))
	off := me.Angle.Add(me.Spin*4).To(goal.Sub(me.Pos).Angle()) + aim
	in := game.Throttle
	switch boosting := d.queue[len(d.queue)-1].Has(game.Boost); {
	case danger && off.Abs() > 70*degree && me.Vel.Dot(me.Angle.Dir()) > 0:
		in = game.Brake
	case !danger && nearest < 8*fixed.One && me.Car.Heat < game.HeatWarning && (off.Abs() < 10*degree || boosting && off.Abs() < 45*degree):
		in |= game.Boost
	}
	if off.Abs() > 25*degree {
		in = in.WithSteer(int(off))
	}
	return in
}
