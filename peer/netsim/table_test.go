package netsim_test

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

// table is a room that fails its test if two peers ever confirm different worlds for a tick.
type table struct {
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

func open(t testing.TB, o options) *table {
	tb := &table{TB: t, sim: netsim.New(1), sums: map[game.Tick]uint32{}, notices: map[string][]room.Notice{}}
	rules, settings := game.DefaultRules(game.Sumo), room.DefaultSettings()
	rules.Round = game.MaxRound
	if o.settings != nil {
		o.settings(&settings)
	}
	o.owner.Sit = room.Solo(0)
	tb.Room = netsim.Open(tb.sim.Machine(0), room.NewState(rules, settings, 1), o.playing, "host", tb.watch("host", o.owner))
	tb.await("the room to open", func() bool { return tb.Players[0].Joined() && (!o.playing || tb.world().Match.Phase == game.Playing) })
	return tb
}

func (tb *table) watch(name string, cfg peer.Config) peer.Config {
	cfg.Confirmed = func(state *room.State, notices []room.Notice) {
		tick, sum := state.World.Tick, state.World.Checksum()
		if first, seen := tb.sums[tick]; seen && first != sum && !tb.lenient {
			tb.Fatalf("%s has another world at tick %d", name, tick)
		}
		tb.sums[tick] = sum
		delete(tb.sums, tick-60*game.Second)
		tb.notices[name] = append(tb.notices[name], notices...)
	}
	return cfg
}

// knock starts a guest, and waits until it is in or refused.
func (tb *table) knock(link netsim.Link, cfg peer.Config) *netsim.Player {
	tb.Helper()
	name := fmt.Sprint("guest", len(tb.Players))
	p := tb.Join(tb.sim.Machine(0), link, name, tb.watch(name, cfg))
	tb.await(name+" to get an answer", func() bool { return p.Joined() || p.Err() != nil })
	return p
}

func (tb *table) join(link netsim.Link, cfg peer.Config) *netsim.Player {
	tb.Helper()
	p := tb.knock(link, cfg)
	if p.Err() != nil {
		tb.Fatal(p.Err())
	}
	return p
}

func (tb *table) await(what string, done func() bool) {
	tb.Helper()
	tb.within(10*time.Second, what, done)
}

func (tb *table) within(limit time.Duration, what string, done func() bool) {
	tb.Helper()
	if !tb.sim.RunUntil(limit, done) {
		tb.Fatalf("waited %v for %s", limit, what)
	}
}

func (tb *table) ask(p *netsim.Player, request room.Change) {
	tb.Helper()
	if err := p.Ask(request); err != nil {
		tb.Fatal(err)
	}
	tb.sim.Run(time.Second)
}

func (tb *table) state() *room.State { return tb.Host.State() }
func (tb *table) world() *game.World { return &tb.state().World }

func (tb *table) member(p *netsim.Player) *room.Member {
	return &tb.state().Members[tb.state().Find(p.ID)]
}

func (tb *table) seat(p *netsim.Player) game.Seat { return tb.state().Seats(tb.state().Find(p.ID))[0] }

func (tb *table) car(p *netsim.Player) *game.Vehicle { return &tb.world().Vehicles[tb.seat(p)] }

func (tb *table) heard(name string, kind room.NoticeKind) (list []room.Notice) {
	for _, n := range tb.notices[name] {
		if n.Kind == kind {
			list = append(list, n)
		}
	}
	return list
}

// masher presses keys at random, five times a second.
func (tb *table) masher() peer.Config {
	var in game.Input
	return peer.Config{Sit: room.Solo(0), Pilot: func(*game.World, game.Seat) game.Input {
		if tb.sim.Rand.IntN(12) == 0 {
			in = game.Throttle.WithSteer(game.MaxSteer * (tb.sim.Rand.IntN(3) - 1))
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
