package host_test

import (
	"math/rand/v2"
	"reflect"
	"testing"
	"time"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/game/wire"
	"github.com/shunt/shunt/host"
)

const tick = time.Second / 60

var owner, friend, rogue = room.Player{Key: room.Key{1}}, room.Player{Key: room.Key{2}}, room.Player{Key: room.Key{3}}

// A testHost is a host that is spoken to packet by packet. A simRoom has real peers.
type testHost struct {
	*host.Host
	now  time.Duration
	sent map[room.Player][][]byte
}

func open(bots uint8) *testHost {
	settings, rules := room.DefaultSettings(), game.DefaultRules(game.Sumo)
	settings.Bots, rules.Round = bots, game.MaxRound
	b := &testHost{sent: map[room.Player][][]byte{}}
	b.Host = host.New(b.config(1, owner), room.NewState(rules, settings, 1), 0)
	b.hello(owner, room.Solo(0))
	return b
}

func (b *testHost) config(epoch wire.Epoch, owner room.Player) host.Config {
	return host.Config{Epoch: epoch, Owner: owner, AutoStart: true, Send: func(to room.Player, packet []byte) {
		b.sent[to] = append(b.sent[to], packet)
	}}
}

func (b *testHost) say(from room.Player, body wire.Body) {
	b.Receive(b.now, from, wire.Encode(wire.Packet{Epoch: 1, Body: body}))
}

func (b *testHost) hello(from room.Player, sit room.Sit) {
	b.Connect(from, "Ada")
	b.say(from, &wire.Hello{Version: wire.Version, Sit: sit})
	b.step()
}

func (b *testHost) step() {
	b.now += tick + 1
	b.Advance(b.now)
}

func TestAnotherVersionIsToldSo(t *testing.T) {
	b := open(0)
	b.Connect(friend, "Ada")
	b.say(friend, &wire.Hello{Version: wire.Version + 1})
	b.step()
	p, err := wire.Decode(b.sent[friend][0])
	if err != nil || !reflect.DeepEqual(p.Body, &wire.Refusal{Reason: wire.VersionMismatch}) || b.State().Find(friend) != room.NoMember {
		t.Fatalf("got %+v, %v", p.Body, err)
	}
}

func TestEqualNamesAreNumbered(t *testing.T) {
	b := open(0)
	b.hello(friend, room.Solo(0))
	if d := b.State().Drivers; d[0].Name != "Ada" || d[1].Name != "Ada 2" {
		t.Fatalf("%q and %q", d[0].Name, d[1].Name)
	}
}

func TestAMemberWhoRestartsTakesANewNameButKeepsANumber(t *testing.T) {
	b := open(0)
	b.hello(friend, room.Solo(0))
	b.Disconnect(owner)
	for stream, names := range [][2]string{{"Ada", "Ada 2"}, {"Bob", "Bob"}} {
		b.Connect(friend, names[0])
		b.Receive(b.now, friend, wire.Encode(wire.Packet{Epoch: 1, Stream: wire.Stream(stream + 1), Body: &wire.Hello{Version: wire.Version, Sit: room.Solo(0)}}))
		if b.step(); b.State().Drivers[1].Name != names[1] {
			t.Errorf("as %s the driver is %+v", names[0], b.State().Drivers[1])
		}
	}
}

func TestABannedKeyIsRefusedEvenIfTheRosterHasIt(t *testing.T) {
	b := open(0)
	b.hello(rogue, room.Solo(0))
	state := *b.State()
	state.Bans, b.sent[rogue] = []room.Key{rogue.Key}, nil
	b.Host = host.Resume(b.config(1, owner), state, b.now)
	b.hello(rogue, room.Solo(0))
	if p, err := wire.Decode(b.sent[rogue][0]); err != nil || !reflect.DeepEqual(p.Body, &wire.Refusal{Reason: wire.Banned}) {
		t.Errorf("got %+v, %v", p.Body, err)
	}
}

func TestAGuestsGarbageAndFloodsChangeNothingForOthers(t *testing.T) {
	play := func(misbehave func(*testHost)) *testHost {
		b := open(4)
		b.hello(friend, room.Solo(1))
		b.hello(rogue, room.Sit{})
		for i := range wire.Count(10 * game.Second) {
			b.say(friend, &wire.Report{Generation: 1, FirstMove: i, Moves: []wire.Move{{Input: game.Throttle.WithSteer(int(i/20%3) - 1)}}})
			b.say(rogue, &wire.Report{Generation: 1})
			misbehave(b)
			b.step()
		}
		return b
	}
	random := rand.New(rand.NewPCG(1, 1))
	var moves wire.Count
	quiet, noisy := play(func(*testHost) {}), play(func(b *testHost) {
		garbage := make([]byte, random.IntN(2*wire.MaxPacket))
		for i := range garbage {
			garbage[i] = byte(random.Uint32())
		}
		b.Receive(b.now, rogue, garbage)
		b.Receive(b.now, room.Player{}, wire.Encode(wire.Packet{Epoch: 1, Body: &wire.Hello{Version: wire.Version, Sit: room.Solo(0)}}))
		b.Receive(b.now, friend, wire.Encode(wire.Packet{Epoch: 0, Body: &wire.Bye{}}))
		for range 30 {
			// Moves for players that it does not have, and endless demands for a checkpoint.
			b.say(rogue, &wire.Report{
				Generation: wire.Generation(random.IntN(50)), Broken: true, Log: wire.Seq(random.Uint32()), FirstMove: moves,
				Moves: []wire.Move{{Tick: game.Tick(random.Uint32()), Local: uint8(moves % room.MaxLocal), Input: game.Boost}},
			})
			moves++
		}
	})
	if quiet.State().World.Checksum() != noisy.State().World.Checksum() || !reflect.DeepEqual(quiet.sent[friend], noisy.sent[friend]) {
		t.Error("the game, or what the friend was sent, is different")
	}
	bytes := 0
	for _, packet := range noisy.sent[rogue] {
		bytes += len(packet)
	}
	if bytes > 350_000 {
		t.Errorf("the rogue drew %d bytes in 10 s", bytes)
	}
}

func TestAFloodOfChatIsCut(t *testing.T) {
	b := open(0)
	b.hello(rogue, room.Sit{})
	for i := range wire.Count(10 * game.Second) {
		for back := range min(i+1, 3) { // one of them is the number that the host waits for
			b.say(rogue, &wire.Report{FirstRequest: i/6 + back, Requests: []room.Change{&room.Say{Text: "spam"}}})
		}
		b.say(owner, &wire.Report{Generation: 1})
		b.step()
	}
	p, _ := wire.Decode(b.sent[owner][len(b.sent[owner])-1])
	lines := 0
	for _, e := range p.Body.(*wire.Update).Entries {
		if _, ok := e.Change.(*room.Say); ok {
			lines++
		}
	}
	if lines < 10 || lines > 20 {
		t.Fatalf("%d lines of 100 got through in 10 s", lines)
	}
}

func TestAStalledHostSlipsAndBlamesNobody(t *testing.T) {
	b := open(0)
	b.hello(friend, room.Solo(0))
	before := b.State().World.Tick
	b.now += time.Minute
	b.step()
	if s := b.State(); s.World.Tick != before+1 || s.Members[s.Find(friend)].Presence != room.Here {
		t.Fatalf("tick %d became %d, and the friend is %+v", before, s.World.Tick, s.Members[s.Find(friend)])
	}
}

func TestASuccessorCarriesOnUnderNewTickNumbers(t *testing.T) {
	b := open(5)
	b.hello(friend, room.Solo(0))
	for range 30 * game.Second {
		b.say(friend, &wire.Report{Generation: 1})
		b.step()
	}
	old := *b.State()
	b.Host = host.Resume(b.config(2, friend), old, b.now)
	b.Connect(friend, "Ada")
	b.Receive(b.now, friend, wire.Encode(wire.Packet{Epoch: 2, Body: &wire.Hello{Version: wire.Version, Sit: room.Solo(0)}}))
	b.step()
	s := b.State()
	if s.World.Tick <= old.World.Tick+2*game.Second || s.World.Match.Clock != old.World.Match.Clock-1 || s.Drivers != old.Drivers {
		t.Errorf("tick %d, clock %d, after tick %d, clock %d", s.World.Tick, s.World.Match.Clock, old.World.Tick, old.World.Match.Clock)
	}
	if s.Host != s.Find(friend) || s.Members[s.Find(owner)].Presence != room.Away {
		t.Errorf("member %d hosts, and the old host is %+v", s.Host, s.Members[s.Find(owner)])
	}
}

func FuzzReceive(f *testing.F) {
	f.Add(wire.Encode(wire.Packet{Epoch: 1, Body: &wire.Report{Moves: []wire.Move{{Tick: 5}}, Requests: []room.Change{new(room.Solo(2))}}}), true)
	f.Add(wire.Encode(wire.Packet{Epoch: 1, Stream: 1, Body: &wire.Hello{Version: wire.Version}}), false)
	f.Fuzz(func(t *testing.T, data []byte, fromOwner bool) {
		b, from := open(2), friend
		if b.hello(friend, room.Solo(0)); fromOwner {
			from = owner
		}
		b.Receive(b.now, from, data)
		b.step()
		b.step()
		if _, err := wire.DecodeCheckpoint((&wire.Checkpoint{State: *b.State()}).Encode()); err != nil {
			t.Fatalf("the room is no longer valid: %v", err)
		}
	})
}

// BenchmarkTick is a whole tick with 16 seats: sending included, and for "guests"
// receiving too. Its %tick is the share of 16.7 ms.
func BenchmarkTick(b *testing.B) {
	for name, guests := range map[string]byte{"guests": 15, "bots": 0} {
		b.Run(name, func(b *testing.B) {
			h := open(15 - guests)
			players := []room.Player{owner}
			for i := range guests {
				players = append(players, room.Player{Key: room.Key{9, i}})
				h.hello(players[i+1], room.Solo(0))
			}
			var moves [game.Seats]wire.Count
			var acked wire.Seq
			for i := 0; b.Loop(); i++ {
				for g, p := range players {
					if report := (wire.Report{Generation: 1, Log: acked}); (i+g)%3 == 0 {
						if (i+g)%12 == 0 {
							in := game.Throttle.WithSteer(int(moves[g]%2) * game.MaxSteer)
							report.FirstMove, report.Moves = moves[g], []wire.Move{{Tick: h.State().World.Tick + 2, Input: in}}
							moves[g]++
						}
						h.say(p, &report)
					}
				}
				if h.step(); i%10 == 0 {
					p, _ := wire.Decode(h.sent[owner][len(h.sent[owner])-1])
					if u, ok := p.Body.(*wire.Update); ok {
						acked = u.First + wire.Seq(len(u.Entries))
					}
					clear(h.sent)
				}
			}
			b.ReportMetric(100*float64(b.Elapsed())/float64(b.N)/float64(tick), "%tick")
		})
	}
}
