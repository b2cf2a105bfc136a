package peer_test

import (
	"math"
	"reflect"
	"runtime"
	"testing"
	"time"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/fixed"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer"
	"github.com/shunt/shunt/peer/netsim"
)

func bots(n uint8) func(*room.Settings) { return func(s *room.Settings) { s.Bots = n } }

func TestTenMinutesAcrossAnOceanEndWithNoMismatch(t *testing.T) {
	t.Parallel()
	length := 10 * time.Minute
	if testing.Short() {
		length = 10 * time.Second
	}
	r := openSimRoom(t, options{playing: true, settings: bots(2)})
	for range 3 {
		r.join(ocean, r.randomDriver())
	}
	r.sim.Run(length)
	for i, p := range r.Players {
		state, sound := p.Confirmed()
		if stats := p.Stats(); stats.Mismatches+stats.Repairs != 0 || !sound || r.world().Tick-state.World.Tick > game.Second {
			t.Errorf("player %d is at tick %d of %d, with %+v", i, state.World.Tick, r.world().Tick, stats)
		}
	}
	if len(r.heard("host", room.Dropped)) > 0 {
		t.Error("a guest was taken for gone")
	}
}

func TestACorruptedWorldIsRepairedWithinASecond(t *testing.T) {
	t.Parallel()
	r := openSimRoom(t, options{playing: true, settings: bots(6)})
	p := r.join(ocean, r.randomDriver())
	for i := 1; i <= 30; i++ {
		r.sim.Run(time.Second)
		state, _ := p.Confirmed()
		r.lenient, state.World.Vehicles[0].Total = true, state.World.Vehicles[0].Total+1
		r.within(time.Second, "the repair", func() bool { return p.Stats().Repairs == i })
		clear(r.sums)
		r.lenient = false
	}
	if got := p.Stats().Mismatches; got != 30 {
		t.Errorf("%d mismatches for 30 corruptions", got)
	}
}

func TestOwnInputShowsBeforeTheHostHasHeard(t *testing.T) {
	r := openSimRoom(t, options{})
	p := r.join(netsim.Link{RTT: 300 * ms}, driving)
	r.sim.Run(3 * time.Second)
	p.Press(0, game.Throttle)
	r.sim.Run(100 * ms)
	if shown := view(p).World.Vehicles[r.seat(p)]; shown.Vel == (fixed.Vec{}) || r.car(p).Input != 0 {
		t.Fatalf("after 100 ms the car shows %v, and the host has input %b", shown.Vel, r.car(p).Input)
	}
	// With nothing to surprise it, prediction is exact.
	r.sim.Run(500 * ms)
	shown := view(p).World
	r.await("the host to get there", func() bool { return r.world().Tick == shown.Tick })
	if got, want := shown.Vehicles[r.seat(p)].Body, r.car(p).Body; got != want {
		t.Fatalf("showed %+v, and the host has %+v", got, want)
	}
}

func TestATapShorterThanATickCounts(t *testing.T) {
	r := openSimRoom(t, options{})
	p := r.join(ocean, driving)
	for range 20 {
		r.sim.Run(time.Second)
		p.Press(0, game.Boost)
		p.Press(0, 0)
		r.await("the tap", func() bool { return r.car(p).Input == game.Boost })
		r.await("its release", func() bool { return r.car(p).Input == 0 })
	}
}

func TestTheClockFollowsAChangeOfPath(t *testing.T) {
	r := openSimRoom(t, options{playing: true})
	p := r.join(good, r.randomDriver())
	for _, rtt := range []time.Duration{300 * ms, 20 * ms, 150 * ms} {
		p.Up.Link.RTT, p.Down.Link.RTT = rtt, rtt
		r.sim.Run(8 * time.Second)
		stats := p.Stats()
		lead := (view(p).World.Tick + stats.Delay - r.world().Tick).Duration()
		if (stats.RTT-rtt).Abs() > 10*ms || lead < rtt/2-17*ms || lead > rtt/2+40*ms {
			t.Errorf("at %v: measured %v, and inputs lead the host by %v", rtt, stats.RTT, lead)
		}
	}
}

func TestPlayIsCurrentSoonAfterABlackout(t *testing.T) {
	for _, outage := range []time.Duration{2 * time.Second, 30 * time.Second, 90 * time.Second} {
		r := openSimRoom(t, options{playing: true, settings: bots(6)})
		p := r.join(clean, r.randomDriver())
		r.sim.Run(3 * time.Second)
		seat := r.seat(p)
		cut(p, true)
		r.sim.Run(outage)
		if r.member(p).Presence != room.Away || r.car(p).Input != 0 || !p.Stats().Stalled {
			t.Fatalf("after %v the guest is %+v, holding %b", outage, r.member(p), r.car(p).Input)
		}
		cut(p, false)
		r.within(400*ms, "the guest to be current", func() bool {
			return r.member(p).Presence == room.Here && view(p).World.Tick >= r.world().Tick && !p.Stats().Stalled
		})
		r.await("the guest to drive", func() bool { return r.car(p).Input != 0 })
		if r.seat(p) != seat {
			t.Errorf("seat %d became %d", seat, r.seat(p))
		}
	}
}

func TestATerribleLineCostsTheOthersNothing(t *testing.T) {
	r := openSimRoom(t, options{playing: true})
	near := r.join(good, r.randomDriver())
	r.join(netsim.Link{RTT: 900 * ms, Jitter: 200 * ms, Loss: 0.3}, r.randomDriver())
	r.sim.Run(5 * time.Second)
	start := r.world().Tick
	for range 200 {
		r.sim.Run(100 * ms)
		if owner, guest := r.Players[0].Stats(), near.Stats(); owner.Delay != 0 || guest.Delay != 0 || view(near).World.Tick > r.world().Tick+3 {
			t.Fatalf("the owner has %+v and the near guest %+v", owner, guest)
		}
	}
	if ticks := r.world().Tick - start; ticks < 20*game.Second-1 {
		t.Errorf("%d ticks in 20 s", ticks)
	}
}

func TestEventsAreShownOnceAndFallsOnlyWhenConfirmed(t *testing.T) {
	var falls, hits [2]int
	count := func(i int) func(game.Event) {
		return func(ev game.Event) {
			switch ev.Kind {
			case game.Out:
				falls[i]++
			case game.Hit:
				hits[i]++
			}
		}
	}
	r := openSimRoom(t, options{settings: bots(6), owner: peer.Config{Show: count(0)}})
	cfg := r.randomDriver()
	cfg.Show = count(1)
	p := r.join(ocean, cfg)
	r.ask(r.Players[0], &room.SetMatch{Running: true})
	for range 60 * game.Second {
		r.sim.Run(time.Second / 60)
		for s, shown := range view(p).World.Vehicles {
			if truth := r.world().Vehicles[s]; shown.State == game.Falling && truth.State == game.Driving && truth.Life == shown.Life {
				t.Fatalf("seat %d is shown falling, and is not", s)
			}
		}
	}
	r.ask(r.Players[0], &room.SetMatch{})
	if falls[0] == 0 || falls[1] != falls[0] || hits[1] < hits[0]*8/10 || hits[1] > hits[0]*14/10 {
		t.Errorf("the owner saw %d falls and %d hits, the guest %d and %d", falls[0], hits[0], falls[1], hits[1])
	}
}

func TestMotionIsSmoothAtAnyRefreshRate(t *testing.T) {
	r := openSimRoom(t, options{})
	p := r.join(good, driving)
	p.Press(0, game.Throttle.WithSteer(game.MaxSteer))
	r.sim.Run(5 * time.Second)
	for _, hertz := range []time.Duration{50, 75, 144, 240} {
		last := view(p).Pose(int(r.seat(p)), p.Machine.Now())
		for range hertz {
			r.sim.Run(time.Second / hertz)
			pose := view(p).Pose(int(r.seat(p)), p.Machine.Now())
			want := r.car(p).Vel.Len().Float() * 60 / float64(hertz)
			if step := math.Hypot(pose.X-last.X, pose.Y-last.Y); want == 0 || math.Abs(step/want-1) > 0.06 {
				t.Fatalf("at %d Hz a frame moved %.4f m, want %.4f", hertz, step, want)
			}
			last = pose
		}
	}
}

func TestAnIdleLobbyIsNearlySilent(t *testing.T) {
	r := openSimRoom(t, options{settings: bots(6)})
	p := r.join(clean, driving)
	r.sim.Run(5 * time.Second)
	up, down := p.Up.Packets, p.Down.Packets
	r.sim.Run(time.Minute)
	if up, down = p.Up.Packets-up, p.Down.Packets-down; up > 62 || down > 185 || r.member(p).Presence != room.Here {
		t.Errorf("%d packets up and %d down in a minute", up, down)
	}
	r.ask(r.Players[0], &room.SetMatch{Running: true})
	r.sim.Run(10 * time.Second)
	if len(r.heard("host", room.Dropped)) > 0 {
		t.Error("the quiet guest was taken for gone")
	}
}

// Not parallel: it reads the whole process's heap.
func TestMemoryIsFlatOverAnHour(t *testing.T) {
	if testing.Short() {
		t.Skip("too slow for -short")
	}
	r := openSimRoom(t, options{playing: true, settings: bots(2)})
	r.join(good, r.randomDriver())
	heap := func(after time.Duration) int64 {
		r.sim.Run(after)
		var m runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&m)
		return int64(m.HeapAlloc)
	}
	if early, late := heap(10*time.Minute), heap(50*time.Minute); late-early > 128<<10 {
		t.Errorf("the heap grew from %d to %d bytes", early, late)
	}
	runtime.KeepAlive(r)
}

func TestKeysWorkSoonAfterTheHostStalls(t *testing.T) {
	for _, stall := range []time.Duration{700 * ms, 5 * time.Second} {
		r := openSimRoom(t, options{playing: true})
		p := r.join(good, driving)
		r.sim.Run(3 * time.Second)
		r.Machine.Stall(stall)
		for i := range int(stall / (100 * ms)) {
			p.Press(0, game.Drift.WithSteer(i%3-1))
			r.sim.Run(100 * ms)
		}
		r.sim.Run(100 * ms)
		p.Press(0, game.Brake)
		start := r.sim.Now()
		r.await("the key", func() bool { return r.car(p).Input == game.Brake })
		if took := r.sim.Now() - start; took > 300*ms {
			t.Errorf("after a stall of %v a key took %v", stall, took)
		}
	}
}

func TestResultsMissedInAnOutageArriveOnceAndInOrder(t *testing.T) {
	r := openSimRoom(t, options{playing: true, settings: bots(6)})
	p, rules := r.join(clean, driving), r.world().Rules
	rules.Round, rules.Ruleset = 6*game.Second, game.LastCar
	r.ask(r.Players[0], &room.SetRules{Rules: rules})
	r.sim.Run(12 * time.Second)
	cut(p, true)
	r.sim.Run(40 * time.Second)
	cut(p, false)
	r.await("the repair", func() bool { return p.Stats().Repairs > 0 })
	r.ask(r.Players[0], &room.SetMatch{})
	if want, got := r.heard("host", room.RoundOver), r.heard("guest1", room.RoundOver); len(want) < 3 || !reflect.DeepEqual(got, want) {
		t.Errorf("the guest had %d results and the host %d, or they differ", len(got), len(want))
	}
}

func TestAWrongWorldStaysUnsoundAcrossAChangeOfHost(t *testing.T) {
	r := openSimRoom(t, options{playing: true})
	p := r.join(clean, driving)
	state, _ := p.Confirmed()
	r.lenient = true
	state.World.Rand++
	r.await("the mismatch", func() bool { return p.Stats().Mismatches > 0 })
	p.Follow(p.Machine.Now(), 2)
	if _, sound := p.Confirmed(); sound {
		t.Fatal("a successor would carry on from the wrong world")
	}
}
