package host_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/game/wire"
	"github.com/shunt/shunt/peer"
	"github.com/shunt/shunt/peer/netsim"
)

func wantRefusal(t *testing.T, p *netsim.Player, want wire.Reason) {
	t.Helper()
	if !errors.Is(p.Err(), want) {
		t.Fatalf("got %v, want %v", p.Err(), want)
	}
}

// fall drives a player off the edge, which costs a point.
func (r *simRoom) fall(p *netsim.Player) {
	p.Press(0, game.Brake)
	r.await("the fall", func() bool { return r.car(p).Score == -1 })
	p.Press(0, 0)
}

func TestJoiningAndLeavingMidRound(t *testing.T) {
	r := openSimRoom(t, options{playing: true})
	p := r.join(ocean, driving)
	seat := r.seat(p)
	if v := view(p); v.Seats[0] != seat || r.car(p).State != game.Driving || v.Roster.HostName() != "host" {
		t.Fatalf("joined as %v in state %d", v.Seats, r.car(p).State)
	}
	p.Leave()
	r.within(time.Second, "the seat to empty", func() bool { return len(r.heard("host", room.Departed)) == 1 })
	if r.world().Vehicles[seat].State != game.Vacant {
		t.Fatal("the car is still there")
	}
}

func TestARestartGetsTheSeatBackForTwoMinutes(t *testing.T) {
	for _, c := range []struct {
		bye   bool
		after time.Duration
		score int16
	}{{true, 2 * time.Minute, -1}, {false, 2 * time.Minute, -1}, {false, 0, -1}, {false, 3 * time.Minute, 0}} {
		r := openSimRoom(t, options{playing: true})
		p := r.join(clean, driving)
		r.fall(p)
		seat := r.seat(p)
		if c.bye {
			p.Leave()
		}
		cut(p, true)
		r.sim.Run(c.after)
		r.join(clean, driving) // must not be given the kept seat
		cut(p, false)
		p.Start("guest1", driving)
		r.await("the return", p.Joined)
		if r.car(p).Score != c.score || c.score != 0 && r.seat(p) != seat {
			t.Errorf("%+v: back in seat %d of %d with %d", c, r.seat(p), seat, r.car(p).Score)
		}
	}
}

func TestAFullRoomTakesOnlySpectators(t *testing.T) {
	r := openSimRoom(t, options{settings: func(s *room.Settings) { s.Size, s.Bots = 3, 1 }})
	r.join(good, driving)
	wantRefusal(t, r.tryJoin(ocean, driving), wire.RoomFull)
	if watcher := r.join(good, peer.Config{}); r.seat(watcher) != game.NoSeat || r.world().Seated() != 3 {
		t.Fatal("the spectator took a seat")
	}
}

func TestSixteenSeatsAndThirtyTwoMembers(t *testing.T) {
	r := openSimRoom(t, options{})
	for i := 1; i < room.MaxMembers; i++ {
		if i < game.Seats {
			r.join(good, driving)
		} else {
			r.join(good, peer.Config{})
		}
	}
	wantRefusal(t, r.tryJoin(good, peer.Config{}), wire.RoomFull)
	colours := map[room.Colour]bool{}
	for _, d := range r.state().Drivers {
		colours[d.Colour] = true
	}
	if r.world().Seated() != game.Seats || len(colours) != game.Seats {
		t.Fatalf("%d seated in %d colours", r.world().Seated(), len(colours))
	}
}

func TestBotsThatFillMakeWayAndComeBack(t *testing.T) {
	r := openSimRoom(t, options{playing: true, settings: func(s *room.Settings) { s.Size, s.Bots, s.Fill = 4, 4, true }})
	want := func(bots int) {
		t.Helper()
		r.sim.Run(time.Second)
		got := 0
		for _, d := range r.state().Drivers {
			if d.Bot != room.Human {
				got++
			}
		}
		if got != bots || r.world().Seated() != 4 {
			t.Fatalf("%d bots in %d seats, want %d in 4", got, r.world().Seated(), bots)
		}
	}
	want(3)
	p := r.join(good, peer.Config{Sit: room.Sit{Players: [4]room.Want{{Playing: true}, {Playing: true}}}})
	want(1)
	p.Leave()
	want(3)
}

func TestCouchPlayersDriveTheirOwnCars(t *testing.T) {
	r := openSimRoom(t, options{})
	p := r.join(ocean, driving)
	r.ask(p, &room.Sit{Players: [4]room.Want{0: {Playing: true}, 2: {Playing: true, Colour: 9}}})
	p.Press(2, game.Drift)
	p.Press(3, game.Boost) // has no seat
	r.sim.Run(time.Second)
	seats := view(p).Seats
	var want game.Inputs
	want[seats[2]] = game.Drift
	if d := r.state().Drivers[seats[2]]; r.world().Held() != want || d.Name != "guest1 (3)" || d.Colour != 9 {
		t.Fatalf("seats %v hold %v; the second is %+v", seats, r.world().Held(), d)
	}
	r.ask(p, new(room.Solo(0)))
	if r.world().Seated() != 2 || r.world().Held() != (game.Inputs{}) {
		t.Fatalf("%d seated, holding %v", r.world().Seated(), r.world().Held())
	}
}

func TestKickBanAndLock(t *testing.T) {
	r := openSimRoom(t, options{})
	owner, p := r.Players[0], r.join(ocean, driving)
	again := func() {
		p.Start("guest1", driving)
		r.await("an answer", func() bool { return p.Joined() || p.Err() != nil })
	}
	r.ask(owner, &room.Expel{Member: r.state().Find(p.ID)})
	wantRefusal(t, p, wire.Kicked)
	again()
	r.ask(owner, &room.Expel{Member: r.state().Find(p.ID), Ban: true})
	again()
	wantRefusal(t, p, wire.Banned)
	r.ask(owner, &room.Pardon{})
	again()

	locked := room.DefaultSettings()
	locked.Locked = true
	r.ask(owner, &room.SetSettings{Settings: locked})
	wantRefusal(t, r.tryJoin(good, driving), wire.RoomLocked)
	if again(); p.Err() != nil {
		t.Fatalf("a member who restarted in a locked room got %v", p.Err())
	}
}

func TestAMatchStartsWhenEveryoneIsReady(t *testing.T) {
	r := openSimRoom(t, options{settings: bots(2)})
	p := r.join(ocean, driving)
	r.join(good, peer.Config{}) // a spectator need not be
	r.ask(r.Players[0], &room.SetReady{Ready: true})
	if r.world().Match.Phase != game.Lobby {
		t.Fatal("started without the guest")
	}
	r.ask(p, &room.SetReady{Ready: true})
	if ready, _ := r.state().Ready(); r.world().Match.Phase != game.Countdown || ready != 0 {
		t.Fatalf("phase %d with %d ready", r.world().Match.Phase, ready)
	}
}

func TestChatArrivesOnceInOrderAndUnderTheTrueName(t *testing.T) {
	r := openSimRoom(t, options{})
	p := r.join(ocean, driving)
	r.join(ocean, driving)
	sent := 0
	for p.Ask(&room.Say{Member: 0, Text: fmt.Sprint("line\n", sent)}) == nil {
		sent++
	}
	r.sim.Run(5 * time.Second)
	said := r.heard("guest2", room.Said)
	if sent != wire.ChatRate().Burst || len(said) != sent {
		t.Fatalf("%d lines were taken and %d heard", sent, len(said))
	}
	for i, n := range said {
		if n.Name != "guest1" || n.Text != fmt.Sprint("line ", i) {
			t.Errorf("line %d is %+v", i, n)
		}
	}
}

func TestAGuestCannotDoTheHostsJob(t *testing.T) {
	r := openSimRoom(t, options{playing: true})
	p := r.join(good, driving)
	r.sim.Run(time.Second)
	before := *r.state()
	rules := game.DefaultRules(game.Sumo)
	rules.Arena = game.Rink
	for _, request := range []room.Change{
		&room.SetRules{Rules: rules}, &room.SetSettings{Settings: room.Settings{Size: 1, Skill: room.Hard}}, &room.SetMatch{},
		&room.Expel{Ban: true}, &room.SetHost{Member: 1}, &room.SetDriver{Driver: room.Driver{Name: "x", Member: 1}},
		&room.SetPresence{}, &room.Admit{Member: 5, Name: "x"}, &room.SetTeam{Team: 1},
	} {
		r.ask(p, request)
	}
	s := r.state()
	if s.Drivers != before.Drivers || s.Settings != before.Settings || s.Host != before.Host || s.Members[0] != before.Members[0] ||
		s.Members[5] != before.Members[5] || s.World.Rules != before.World.Rules || s.World.Match.Phase != game.Playing || s.World.Vehicles[0].Team != 0 {
		t.Fatalf("the room changed: %+v", s.Roster)
	}
	if err := p.Ask(&room.SetRules{}); !errors.Is(err, peer.ErrBadRequest) {
		t.Errorf("invalid rules gave %v", err)
	}
}

func TestEightShareAMachineUnderTheirOwnNames(t *testing.T) {
	r := openSimRoom(t, options{})
	var sit room.Sit
	for local, name := range [room.MaxCouch]string{"ignored", "Bob", "bob", "host", "", "guest2", strings.Repeat("語", 30), "Hal\n"} {
		*sit.Player(local) = room.Want{Playing: true, Colour: room.Colour(local + 4), Name: name}
	}
	p := r.join(ocean, peer.Config{Sit: sit})
	r.join(good, driving) // as guest2
	p.Press(7, game.Boost)
	p.Press(4, game.Brake)
	r.sim.Run(time.Second)
	var names []string
	var held game.Inputs
	seats := r.state().CouchSeats(r.state().Find(p.ID))
	for _, seat := range seats {
		names = append(names, r.state().Drivers[seat].Name)
	}
	held[seats[7]], held[seats[4]] = game.Boost, game.Brake
	want := []string{"guest1", "Bob", "bob 2", "host 2", "guest1 (5)", "guest2 2", strings.Repeat("語", 24), "Hal"}
	if !slices.Equal(names, want) || r.world().Held() != held {
		t.Fatalf("%q hold %v", names, r.world().Held())
	}
}
