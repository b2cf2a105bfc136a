package peer

import (
	"testing"
	"time"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/fixed"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/game/wire"
)

// The whole protocol, with a real host, is tested in peer/netsim.

// following is a peer that has loaded a lobby with 16 cars going round in circles.
func following() *Peer {
	checkpoint := wire.Checkpoint{State: room.NewState(game.DefaultRules(game.Sumo), room.DefaultSettings(), 1)}
	for s := range game.NoSeat {
		checkpoint.State.World.Enter(s, false)
		checkpoint.State.World.Vehicles[s].Input = game.Throttle.WithSteer(game.MaxSteer)
	}
	for range 2 * game.Second {
		checkpoint.State.Step(nil, nil)
	}
	p := New(Config{Send: func([]byte) {}, Show: func(game.Event) {}})
	p.Follow(0, 1)
	for _, chunk := range checkpoint.Split(1) {
		chunk.Tick = checkpoint.State.World.Tick
		p.Receive(0, wire.Encode(wire.Packet{Epoch: 1, Stream: p.id, Body: &chunk}))
	}
	return p
}

func TestTheBlendClosesAGapWithoutAJoltOrOvershoot(t *testing.T) {
	w := game.NewWorld(game.DefaultRules(game.Sumo), 1)
	w.Enter(0, false)
	var s states
	s.start(&w)
	s.visible.Vehicles[0].Pos.Y += fixed.One
	last := fixed.One
	for tick := 1; tick <= 60; tick++ {
		s.step(new(game.Inputs))
		gap := s.visible.Vehicles[0].Pos.Y - s.predicted.Vehicles[0].Pos.Y
		if gap > last+closeGap || gap < -fixed.One/100 || last-gap > fixed.One/8 || tick == 8 && gap > fixed.One/2 {
			t.Fatalf("tick %d: the gap went from %.3f to %.3f m", tick, last.Float(), gap.Float())
		}
		last = gap
	}
	if s.visible.Vehicles[0].Body != s.predicted.Vehicles[0].Body {
		t.Fatalf("the gap is still %v", last)
	}
}

func TestANewLifeSnaps(t *testing.T) {
	w := game.NewWorld(game.DefaultRules(game.Sumo), 1)
	w.Enter(0, false)
	var s states
	s.start(&w)
	s.predicted.Vehicles[0].Pos, s.predicted.Vehicles[0].Life = fixed.V(5, 0), 9
	if s.step(new(game.Inputs)); s.visible.Vehicles[0].Pos != fixed.V(5, 0) || s.before[0].Pos != fixed.V(5, 0) {
		t.Fatalf("drawn from %v to %v", s.before[0].Pos, s.visible.Vehicles[0].Pos)
	}
}

func TestLossCountsGapsAndForgivesLateArrivals(t *testing.T) {
	var l loss
	for _, serial := range []uint8{250, 251, 255, 253, 1, 1} { // 252, 254 and 0 never come
		l.arrived(serial)
	}
	if l.share() != 3.0/64 {
		t.Fatalf("loss is %v", l.share())
	}
}

func TestAnotherEpochIsIgnored(t *testing.T) {
	p := following()
	p.Receive(time.Second, wire.Encode(wire.Packet{Epoch: 0, Stream: p.id, Body: &wire.Refusal{Reason: wire.Kicked}}))
	if p.Err() != nil || p.Heard() != 0 {
		t.Fatalf("heard at %v, with %v", p.Heard(), p.Err())
	}
}

// A host is another player's machine: nothing that it says may crash or hang a guest.
func FuzzReceive(f *testing.F) {
	f.Add(wire.Encode(wire.Packet{Epoch: 1, Stream: 1, Body: &wire.Update{
		Generation: 1, Timing: wire.Timing{Tick: 125, Echo: 1}, Whole: true, Entries: []room.Entry{{Tick: 122, Change: &room.SetMatch{Running: true}}},
	}}))
	f.Add(wire.Encode(wire.Packet{Epoch: 1, Stream: 1, Body: &wire.Update{Generation: 1, Timing: wire.Timing{Tick: 1<<32 - 1<<20, Echo: 2}, Whole: true}}))
	f.Fuzz(func(t *testing.T, data []byte) {
		p := following()
		p.Receive(0, data)
		for now := tickLength; now < 8*tickLength; now += tickLength {
			p.Advance(now)
			p.View(new(View))
			if next := p.Next(); next <= now {
				t.Fatalf("at %v it wants waking at %v, which would spin", now, next)
			}
		}
	})
}

// BenchmarkTick is a tick with 16 cars and a 20-tick replay, view included. Its
// %tick is the share of 16.7 ms.
func BenchmarkTick(b *testing.B) {
	p, view := following(), new(View)
	p.tick = p.confirmed.World.Tick + 20
	b.ReportAllocs()
	for b.Loop() {
		p.states.stale = true
		p.play()
		p.View(view)
	}
	b.ReportMetric(100*float64(b.Elapsed())/float64(b.N)/float64(tickLength), "%tick")
}
