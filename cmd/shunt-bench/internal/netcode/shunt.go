package netcode

import (
	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer"
	"github.com/shunt/shunt/peer/netsim"
)

// shuntClient draws a real peer's view, as the window does.
type shuntClient struct {
	*netsim.Player
	view peer.View
}

// openShunt runs the product's own cores. The truth is what the hosting player's peer confirms.
func openShunt(feel peer.Feel) func(*experiment) []client {
	return func(s *experiment) []client { return openPeers(s, peer.Config{Sit: room.Solo(0), Feel: feel}) }
}

func openPeers(s *experiment, cfg peer.Config) []client {
	owner := cfg
	owner.Confirmed = func(state *room.State, _ []room.Notice) { s.record(&state.World) }
	if s.alone && len(s.machines) > 1 {
		owner.Sit = room.Sit{}
	}
	r := netsim.Open(s.machines[0], room.NewState(s.rules, room.DefaultSettings(), s.seed), true, "host", owner)
	for _, m := range s.machines[1:] {
		r.Join(m, s.link, "guest", cfg)
	}
	var clients []client
	for _, p := range r.Players {
		clients = append(clients, &shuntClient{Player: p})
	}
	return clients
}

func (c *shuntClient) draw(p *picture) bool {
	if !c.Joined() {
		return false
	}
	now := c.Machine.Now()
	c.Advance(now) // after a hitch, the game's goroutine catches up before the next frame is drawn
	c.View(&c.view)
	p.world, p.seat, p.tick = &c.view.World, c.view.Seats[0], float64(c.view.World.Tick)-1+c.view.Progress(now)
	for i := range p.poses {
		p.poses[i] = c.view.Pose(i, now)
	}
	return p.seat != game.NoSeat
}

func (c *shuntClient) press(in game.Input) { c.Press(0, in) }
