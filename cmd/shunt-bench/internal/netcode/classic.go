package netcode

import (
	"math"
	"time"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/peer/netsim"
)

// The baselines share a host: it steps with each player's newest input, and
// sends whole states at a fixed rate. Their packets cost nothing and lose no precision.

// client is one baseline's way to turn states into pictures.
type client interface {
	state(now time.Duration, w *game.World)
	// frame draws, given the frames that have passed since the last and the newest inputs known.
	frame(now time.Duration, frames int, in *game.Inputs, p *picture)
}

// newest keeps the input with the highest serial number.
type newest struct {
	inputs  game.Inputs
	serials [players]int
}

func (n *newest) take(seat game.Seat, serial int, in game.Input) {
	if serial > n.serials[seat] {
		n.serials[seat], n.inputs[seat] = serial, in
	}
}

type classicScreen struct {
	client
	machine  *netsim.Machine
	seat     game.Seat
	up, down *netsim.Pipe
	host     *newest
	known    newest
	latest   game.Tick // of the states received
	serial   int
	drawn    time.Duration
}

func classic(statesPerSecond game.Tick, newClient func() client) func(*scene) []screen {
	return func(s *scene) []screen {
		world, inputs := game.NewWorld(s.rules, s.seed), new(newest)
		var screens []screen
		var clients []*classicScreen
		for i, m := range s.machines {
			link := s.link
			if i == 0 {
				link = netsim.Link{}
			}
			c := &classicScreen{client: newClient(), machine: m, seat: game.Seat(i), up: s.machines[0].Pipe(link), down: m.Pipe(link), host: inputs}
			screens, clients = append(screens, c), append(clients, c)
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
			for _, c := range clients {
				c.post(world.Tick, inputs.inputs, state)
			}
			s.machines[0].At(start+(world.Tick+1).Duration(), step)
		}
		s.machines[0].At(start+tick, step)
		return screens
	}
}

// post sends a tick's inputs to the one method that uses them, and its state if there is one.
func (c *classicScreen) post(tick game.Tick, in game.Inputs, state *game.World) {
	if _, dual := c.client.(*dual); !dual && state == nil {
		return
	}
	c.down.Send(0, func() {
		for seat := range game.Seat(players) {
			if seat != c.seat {
				c.known.take(seat, int(tick), in[seat])
			}
		}
		if state != nil && tick > c.latest {
			c.latest = tick
			c.state(c.machine.Now(), state)
		}
	})
}

func (c *classicScreen) draw(p *picture) bool {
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
func (c *classicScreen) press(in game.Input) {
	c.serial++
	serial := c.serial
	c.known.take(c.seat, serial, in)
	c.up.Send(0, func() { c.host.take(c.seat, serial, in) })
}
