package netcode

import (
	"time"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/peer/netsim"
)

// The predicting baselines share a protocol that is better than any real one.
// Packets have no size. Every frame a client repeats all its moves, each stamped
// with its tick. Every tick the host sends its exact state, with the moves that
// have arrived early. Clients know the host's clock and their link's figures.

type move struct {
	tick  game.Tick
	input game.Input
}

// A hostUpdate is the host's world after a tick, and for each seat the moves
// that it has received and how many of those it has applied.
type hostUpdate struct {
	world   game.World
	moves   [players][]move
	applied [players]int
}

// nextInputs applies at most one due move for each seat, so that a short tap counts.
func (u *hostUpdate) nextInputs() *game.Inputs {
	in := u.world.Held()
	for seat, moves := range u.moves {
		if n := u.applied[seat]; n < len(moves) && moves[n].tick <= u.world.Tick+1 {
			in[seat] = moves[n].input
			u.applied[seat]++
		}
	}
	return &in
}

func (u *hostUpdate) step() { game.Step(&u.world, u.nextInputs()) }

func openPredicting(t tuning) func(*experiment) []client {
	return func(s *experiment) []client {
		host, start := &hostUpdate{world: game.NewWorld(s.rules, s.seed)}, s.machines[0].Now()
		var clients []client
		var broadcast []func(*hostUpdate)
		for i, m := range s.machines {
			link := s.link
			if i == 0 {
				link = netsim.Link{}
			}
			up, down := s.machines[0].Pipe(link), m.Pipe(link)
			// Far enough ahead for nine in ten moves to be a tick early, less the input delay.
			lead := max(link.RTT/2+link.Jitter*8/10-t.delay.Duration(), -link.RTT/2)
			c := &predictingClient{
				tuning: t, seat: game.Seat(i), others: interpolate{behind: t.buffer + link.Jitter},
				clock: func() time.Duration { return s.machines[0].Now() - start + lead },
				send: func(moves []move) {
					up.Send(0, func() {
						if len(moves) > len(host.moves[i]) {
							host.moves[i] = moves
						}
					})
				},
			}
			clients = append(clients, c)
			broadcast = append(broadcast, func(u *hostUpdate) { down.Send(0, func() { c.receive(u) }) })
			if !s.alone || i == len(s.machines)-1 {
				host.world.Enter(c.seat, false)
			}
		}
		host.world.StartMatch()

		var step func()
		step = func() {
			host.step()
			s.record(&host.world)
			sent := new(*host)
			for _, send := range broadcast {
				send(sent)
			}
			s.machines[0].At(start+(host.world.Tick+1).Duration(), step)
		}
		s.machines[0].At(start+tick, step)
		return clients
	}
}
