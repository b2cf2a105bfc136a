package randomarena

import (
	"math/rand/v2"
	"testing"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/fixed"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/game/wire"
	"github.com/shunt/shunt/peer"
)

func TestTheIndexFindsWhatTryingEveryPieceFinds(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for seed := range uint64(60) {
		m := []func(uint64, game.Mode) *game.Map{New, Busiest, Largest, Wheel, Lattice}[seed%5](seed, game.Mode(seed%3/2))
		l := m.Layout(m.Rulesets()[0], game.Tick(random.Uint32N(1e5)), []fixed.Num{fixed.One, fixed.One / 10, 5 * fixed.One / 2, fixed.One}[seed%4])
		pieces := l.Pieces()
		for range 300 {
			near := pieces[random.IntN(len(pieces))]
			p := near.Center.Add(fixed.Angle(random.Uint32()).Dir().Scale(fixed.Num(random.Int32N(int32(near.Reach() * 3 / 2)))))
			margin := fixed.Num(random.Int32N(int32(4 * fixed.One)))
			var ground, solid *game.Piece
			for i := range pieces {
				switch piece := &pieces[i]; {
				case piece.Kind.Solid() && solid == nil && piece.Near(p, margin):
					solid = piece
				case piece.Kind == game.Hole && piece.Near(p, 0):
					ground = nil
				case !piece.Kind.Solid() && piece.Near(p, 0):
					ground = piece
				}
			}
			if _, gap := near.Gap(p); gap.Abs() > fixed.One/100 && (gap < 0) != near.Near(p, 0) {
				t.Fatalf("seed %d: the gap from %v to %+v is %v", seed, p, near, gap)
			}
			if !same(l.Ground(p), ground) || !same(l.Obstacle(p, margin), solid) {
				t.Fatalf("seed %d: at %v are %+v and %+v", seed, p, l.Ground(p), l.Obstacle(p, margin))
			}
		}
	}
}

func same(a, b *game.Piece) bool { return a == b || a != nil && b != nil && *a == *b }

// driven is a round in which 16 vehicles have been driving at random for a while, and the keys that they go on to press.
func driven(m *game.Map) (room.State, []game.Inputs) {
	rules := game.DefaultRules(m.Mode()).WithMap(m)
	rules.Round = game.MaxRound
	state := room.NewState(rules, room.DefaultSettings(), 1)
	for s := range game.NoSeat {
		state.World.Enter(s, false)
	}
	state.World.StartMatch()
	random, inputs := rand.New(rand.NewPCG(1, 1)), make([]game.Inputs, 10*game.Second)
	for i := range inputs[1:] {
		inputs[i+1] = inputs[i]
		inputs[i+1][random.IntN(game.Seats)] = game.Throttle.WithSteer(game.MaxSteer * (random.IntN(3) - 1))
		game.Step(&state.World, &inputs[i])
	}
	return state, inputs
}

func TestStepAllocatesNothingOnTheLargestArenas(t *testing.T) {
	for _, m := range []*game.Map{Largest(1, game.Sumo), Largest(1, game.Ships), Busiest(1, game.Sumo)} {
		state, inputs := driven(m)
		allocs := testing.AllocsPerRun(1, func() {
			state.World.StartMatch()
			for i := range inputs {
				game.Step(&state.World, &inputs[i])
			}
			state.World.Checksum()
		})
		if allocs != 0 || len(m.Document().Pieces) != game.MaxPieces {
			t.Errorf("%v allocations", allocs)
		}
	}
}

func benchmarkArenas(b *testing.B, run func(*testing.B, room.State, []game.Inputs)) {
	maps := []*game.Map{game.Ring.Map(), Largest(1, game.Sumo), Largest(1, game.Ships), Busiest(1, game.Sumo), Wheel(1, game.Sumo), Lattice(1, game.Sumo)}
	for i, name := range []string{"ring", "largest", "largest sea", "busiest", "wheel", "lattice"} {
		b.Run(name, func(b *testing.B) {
			state, inputs := driven(maps[i])
			b.ReportAllocs()
			run(b, state, inputs)
			b.ReportMetric(100*float64(b.Elapsed())/float64(b.N)/float64(game.Tick(1).Duration()), "%tick")
		})
	}
}

func BenchmarkStep(b *testing.B) {
	benchmarkArenas(b, func(b *testing.B, state room.State, inputs []game.Inputs) {
		for i := 0; b.Loop(); i++ {
			game.Step(&state.World, &inputs[i%len(inputs)])
		}
	})
}

// BenchmarkPeerTick is a peer's tick in which news makes it replay 20 ticks. The
// host's part is played by one update a tick, which confirms a tick and changes one key.
func BenchmarkPeerTick(b *testing.B) {
	benchmarkArenas(b, func(b *testing.B, state room.State, inputs []game.Inputs) {
		const ahead = 20
		var stream wire.Stream
		p := peer.New(peer.Config{Show: func(game.Event) {}, Send: func(data []byte) {
			packet, _ := wire.Decode(data)
			stream = packet.Stream
		}})
		p.Follow(0, 1)
		p.Advance(0)
		// A round trip of 20 ticks puts the peer that far past what is confirmed.
		rtt := game.Tick(ahead).Duration()
		now, tick := rtt, state.World.Tick
		receive := func(body wire.Body) { p.Receive(now, wire.Encode(wire.Packet{Epoch: 1, Stream: stream, Body: body})) }
		for _, chunk := range (&wire.Checkpoint{State: state}).Split(1) {
			chunk.Tick = tick
			receive(&chunk)
		}
		view, began := new(peer.View), now
		for i := 0; b.Loop(); i++ {
			now = began + game.Tick(i+1).Duration()
			tick++
			seat := game.Seat(i % game.Seats)
			receive(&wire.Update{
				Generation: 1, Whole: true, First: wire.Seq(i), Timing: wire.Timing{Tick: tick, Echo: wire.StampAt(now - rtt)},
				Entries: []room.Entry{{Tick: tick, Seat: seat, Input: inputs[i%len(inputs)][seat]}},
			})
			p.Advance(now)
			p.View(view)
		}
		if view.Stats.Ahead < ahead {
			b.Fatalf("the peer is only %d ticks ahead", view.Stats.Ahead)
		}
		b.ReportMetric(float64(view.Stats.Ahead), "replayed")
	})
}
