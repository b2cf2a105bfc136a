package netcode

import (
	"math"
	"time"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/peer/netsim"
)

// The baselines share a host: it steps with each player's newest input, and
// sends whole states at a fixed rate. Their packets have no size and are exact.

// baseline is one classic method's way to turn states into pictures.
type baseline interface {
	state(now time.Duration, w *game.World)
	// frame draws, given the frames that have passed since the last and the newest inputs known.
	frame(now time.Duration, frames int, in *game.Inputs, p *picture)
}

// latestInputs keeps, for each seat, the input with the highest serial number.
type latestInputs struct {
	inputs  game.Inputs
	serials [players]int
}

func (n *latestInputs) offer(seat game.Seat, serial int, in game.Input) {
	if serial > n.serials[seat] {
		n.serials[seat], n.inputs[seat] = serial, in
	}
}

type baselineClient struct {
	baseline
	machine  *netsim.Machine
	seat     game.Seat
	up, down *netsim.Pipe
	host     *latestInputs
	known    latestInputs
	latest   game.Tick // of the states received
	serial   int
	drawn    time.Duration
}

func openBaseline(statesPerSecond game.Tick, newBaseline func() baseline) func(*experiment) []client {
	return func(s *experiment) []client {
		world, inputs := game.NewWorld(s.rules, s.seed), new(latestInputs)
		var clients []client
		var receivers []*baselineClient
		for i, m := range s.machines {
			link := s.link
			if i == 0 {
				link = netsim.Link{}
			}
			c := &baselineClient{baseline: newBaseline(), machine: m, seat: game.Seat(i), up: s.machines[0].Pipe(link), down: m.Pipe(link), host: inputs}
			clients, receivers = append(clients, c), append(receivers, c)
			if !s.alone || i == len(s.machines)-1 {
				world.Enter(c.seat, false)
			}
		}
		world.StartMatch()

		start := s.machines[0].Now()
		var step func()
		step = func() {
			game.Step(&world, &inputs.inputs)
			s.record(&world)
			var state *game.World
			if world.Tick%(game.Second/statesPerSecond) == 0 {
				state = new(world)
			}
			for _, c := range receivers {
				c.send(world.Tick, inputs.inputs, state)
			}
			s.machines[0].At(start+(world.Tick+1).Duration(), step)
		}
		s.machines[0].At(start+tick, step)
		return clients
	}
}

// send sends a tick's inputs to the one method that uses them, and its state if there is one.
func (c *baselineClient) send(tick game.Tick, in game.Inputs, state *game.World) {
	if _, dual := c.baseline.(*dual); !dual && state == nil {
		return
	}
	c.down.Send(0, func() {
		for seat := range game.Seat(players) {
			if seat != c.seat {
				c.known.offer(seat, int(tick), in[seat])
			}
		}
		if state != nil && tick > c.latest {
			c.latest = tick
			c.state(c.machine.Now(), state)
		}
	})
}

func (c *baselineClient) draw(p *picture) bool {
	now := c.machine.Now()
	frames := max(int(math.Round(float64(now-c.drawn)/float64(tick))), 1)
	if c.drawn = now; c.latest == 0 {
		return false
	}
	p.seat = c.seat
	c.frame(now, min(frames, int(game.Second)), &c.known.inputs, p)
	return true
}

// press sends the keys every frame, so a lost packet costs one frame.
func (c *baselineClient) press(in game.Input) {
	c.serial++
	serial := c.serial
	c.known.offer(c.seat, serial, in)
	c.up.Send(0, func() { c.host.offer(c.seat, serial, in) })
}
