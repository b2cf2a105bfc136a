package netcode

import (
	"math"
	"time"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/bot"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer"
	"github.com/shunt/shunt/peer/netsim"
)

// Falls compares the hosting player with the average guest.
type Falls struct {
	HostFalls  int
	GuestFalls float64
}

// Ratio is above 1 if hosting is an advantage.
func (f Falls) Ratio() float64 { return f.GuestFalls / float64(f.HostFalls) }

// Noise is the standard error of Ratio, taking falls as unrelated events.
func (f Falls) Noise() float64 {
	return f.Ratio() * math.Sqrt(1/float64(f.HostFalls)+1/(f.GuestFalls*(players-1)))
}

// Fairness plays rooms of equal bots on `far`, each bot driving from its own peer's view.
func Fairness(seed uint64, rooms int, length time.Duration) (f Falls) {
	falls := make([][players]int, rooms)
	inParallel(rooms, func(i int) {
		s := newExperiment(Options{Seed: seed<<16 + uint64(i)}, far.Link, players, hitchEvery)
		pilot := func() peer.Config {
			return peer.Config{Sit: room.Solo(0), Pilot: bot.New(room.Normal, s.sim.Rand.Uint32()).Drive}
		}
		owner := pilot()
		owner.Show = func(ev game.Event) {
			if ev.Kind == game.Out {
				falls[i][ev.Seat]++
			}
		}
		// The owner joins with no delay, and so gets seat 0.
		r := netsim.Open(s.machines[0], room.NewState(s.rules, room.DefaultSettings(), s.seed), true, "host", owner)
		for _, m := range s.machines[1:] {
			r.Join(m, s.link, "guest", pilot())
		}
		s.sim.Run(length)
	})
	for _, seats := range falls {
		f.HostFalls += seats[0]
		for _, n := range seats[1:] {
			f.GuestFalls += float64(n) / (players - 1)
		}
	}
	return f
}
