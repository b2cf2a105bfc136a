package host_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/game/wire"
	"github.com/shunt/shunt/peer"
	"github.com/shunt/shunt/peer/netsim"
)

// A dedicated room, over a year old, passes 2^31 ticks and wraps the log's
// numbers, one guest's count of moves, and every stamp and serial. Meanwhile
// more strangers come and go than there are members, guests or seats.
func TestAnOldRoomPlaysOnAsItsCountersWrapAndGuestsComeAndGo(t *testing.T) {
	if testing.Short() {
		t.Skip("plays twenty minutes of game time")
	}
	const visits, stay = 100, 12 * time.Second
	sim, line := netsim.New(1), netsim.Link{RTT: 40 * time.Millisecond, Loss: 0.01}
	state := room.NewState(game.DefaultRules(game.Sumo), room.DefaultSettings(), 1)
	state.World.Tick = 1<<31 - 60*game.Second
	r := netsim.Open(sim.Machine(0), state, true, "host", peer.Config{})
	r.Host.NumberLogFrom(math.MaxUint32 - 10_000)

	moves, heard := 0, 0
	regular := r.Join(sim.Machine(0), line, "regular", peer.Config{
		Sit: room.Solo(0),
		Pilot: func(*game.World, game.Seat) game.Input {
			moves++
			return game.Throttle.WithSteer(moves % 3)
		},
		Confirmed: func(_ *room.State, notices []room.Notice) {
			for _, n := range notices {
				if n.Kind == room.Said {
					heard++
				}
			}
		},
	})
	for i := range visits {
		visitor := r.Join(sim.Machine(0), line, fmt.Sprint("visitor ", i), peer.Config{Sit: room.Solo(0)})
		if !sim.RunUntil(time.Second, visitor.Joined) {
			t.Fatalf("visitor %d was not let in: %v", i, visitor.Err())
		}
		if err := visitor.Ask(&room.Say{Text: "hello"}); err != nil {
			t.Fatal(err)
		}
		sim.Run(stay)
		// One in four vanishes without a word, and holds a seat for two minutes.
		visitor.Up.Cut = i%4 == 0
		visitor.Leave()
		visitor.Peer = peer.New(peer.Config{}) // its program has ended
		if stats := regular.Stats(); stats.Mismatches+stats.Repairs > 0 || stats.Stalled || stats.Ahead > game.Second/2 {
			t.Fatalf("after visitor %d the regular has %+v", i, stats)
		}
	}

	now, steers := r.Host.State(), map[game.Input]bool{}
	for range 10 {
		sim.Run(tick)
		steers[now.World.Vehicles[now.Seats(now.Find(regular.ID))[0]].Input] = true
	}
	if moves <= math.MaxUint16 || len(steers) < 2 || heard != visits {
		t.Errorf("after %d moves the regular steers in %d ways, and has heard %d lines", moves, len(steers), heard)
	}
	next, entries, guests := r.Host.Held()
	if next > math.MaxInt32 || entries > 4*wire.MaxPacket || guests > 2*room.MaxMembers {
		t.Errorf("at entry %d the host holds %d entries and %d guests", next, entries, guests)
	}
}
