package peer_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer"
	"github.com/shunt/shunt/peer/netsim"
)

const ms = time.Millisecond

var (
	good    = netsim.Link{RTT: 40 * ms, Jitter: 5 * ms, Loss: 0.005}
	ocean   = netsim.Link{RTT: 300 * ms, Jitter: 30 * ms, Loss: 0.05, Duplicate: 0.03, Reorder: 0.03}
	clean   = netsim.Link{RTT: 100 * ms}
	driving = peer.Config{Sit: room.Solo(0)}
)

// simRoom is a room that fails its test if two peers ever confirm different worlds for a tick.
type simRoom struct {
	*netsim.Room
	testing.TB
	sim     *netsim.Sim
	sums    map[game.Tick]uint32
	notices map[string][]room.Notice
	// lenient lets the checksums differ, for a test that corrupts a world.
	lenient bool
}

type options struct {
	playing  bool // start a long round
	settings func(*room.Settings)
	owner    peer.Config
}

func openSimRoom(t testing.TB, o options) *simRoom {
	r := &simRoom{TB: t, sim: netsim.New(1), sums: map[game.Tick]uint32{}, notices: map[string][]room.Notice{}}
	rules, settings := game.DefaultRules(game.Sumo), room.DefaultSettings()
	rules.Round = game.MaxRound
	if o.settings != nil {
		o.settings(&settings)
	}
	o.owner.Sit = room.Solo(0)
	r.Room = netsim.Open(r.sim.Machine(0), room.NewState(rules, settings, 1), o.playing, "host", r.watch("host", o.owner))
	r.await("the room to open", func() bool { return r.Players[0].Joined() && (!o.playing || r.world().Match.Phase == game.Playing) })
	return r
}

func (r *simRoom) watch(name string, cfg peer.Config) peer.Config {
	cfg.Confirmed = func(state *room.State, notices []room.Notice) {
		tick, sum := state.World.Tick, state.World.Checksum()
		if first, seen := r.sums[tick]; seen && first != sum && !r.lenient {
			r.Fatalf("%s has another world at tick %d", name, tick)
		}
		r.sums[tick] = sum
		delete(r.sums, tick-60*game.Second)
		r.notices[name] = append(r.notices[name], notices...)
	}
	return cfg
}

// join starts a guest, and waits until it is in.
func (r *simRoom) join(link netsim.Link, cfg peer.Config) *netsim.Player {
	r.Helper()
	name := fmt.Sprint("guest", len(r.Players))
	p := r.Join(r.sim.Machine(0), link, name, r.watch(name, cfg))
	r.await(name+" to join", p.Joined)
	return p
}

func (r *simRoom) await(what string, done func() bool) {
	r.Helper()
	r.within(10*time.Second, what, done)
}

func (r *simRoom) within(limit time.Duration, what string, done func() bool) {
	r.Helper()
	if !r.sim.RunUntil(limit, done) {
		r.Fatalf("waited %v for %s", limit, what)
	}
}

func (r *simRoom) ask(p *netsim.Player, request room.Change) {
	r.Helper()
	if err := p.Ask(request); err != nil {
		r.Fatal(err)
	}
	r.sim.Run(time.Second)
}

func (r *simRoom) state() *room.State { return r.Host.State() }
func (r *simRoom) world() *game.World { return &r.state().World }

func (r *simRoom) member(p *netsim.Player) *room.Member {
	return &r.state().Members[r.state().Find(p.ID)]
}

func (r *simRoom) seat(p *netsim.Player) game.Seat { return r.state().Seats(r.state().Find(p.ID))[0] }

func (r *simRoom) car(p *netsim.Player) *game.Vehicle { return &r.world().Vehicles[r.seat(p)] }

func (r *simRoom) heard(name string, kind room.NoticeKind) (list []room.Notice) {
	for _, n := range r.notices[name] {
		if n.Kind == kind {
			list = append(list, n)
		}
	}
	return list
}

// randomDriver presses keys at random, five times a second.
func (r *simRoom) randomDriver() peer.Config {
	var in game.Input
	return peer.Config{Sit: room.Solo(0), Pilot: func(*game.World, game.Seat) game.Input {
		if r.sim.Rand.IntN(12) == 0 {
			in = game.Throttle.WithSteer(game.MaxSteer * (r.sim.Rand.IntN(3) - 1))
		}
		return in
	}}
}

func view(p *netsim.Player) *peer.View {
	v := new(peer.View)
	p.View(v)
	return v
}

func cut(p *netsim.Player, cut bool) { p.Up.Cut, p.Down.Cut = cut, cut }
