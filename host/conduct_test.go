package host_test

import (
	"strings"
	"testing"
	"time"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer"
	"github.com/shunt/shunt/peer/netsim"
)

var fullCouch = room.Sit{Players: [4]room.Want{{Playing: true}, {Playing: true}, {Playing: true}, {Playing: true}}}

func TestAFidgetingGuestCostsTheOthersLittle(t *testing.T) {
	wide := strings.Repeat("𝔸", room.MaxChat)
	for name, fidget := range map[string]func(p *netsim.Player, i int){
		"colours": func(p *netsim.Player, i int) {
			sit := fullCouch
			for local := range sit.Players {
				sit.Players[local].Colour = room.Colour(4 + i%3*4 + local)
			}
			_ = p.Ask(&sit) // refused while too many wait
		},
		"keys": func(p *netsim.Player, _ int) {
			for local := range room.MaxLocal {
				for _, in := range []game.Input{game.Drift, game.Drift.WithSteer(1), 0} {
					p.Press(local, in)
				}
			}
		},
		"chat": func(p *netsim.Player, _ int) { _ = p.Ask(&room.Say{Text: wide}) },
		"restarts": func(p *netsim.Player, i int) {
			switch i % 10 {
			case 0:
				p.Leave()
			case 1:
				p.Start(wide, peer.Config{Sit: fullCouch})
			}
		},
	} {
		r := openSimRoom(t, options{playing: true, settings: bots(4)})
		other := r.join(netsim.Link{RTT: 300 * ms}, r.randomDriver())
		rogue := r.Join(r.sim.Machine(0), netsim.Link{}, wide, peer.Config{Sit: fullCouch})
		r.await("the rogue", rogue.Joined)
		r.sim.Run(2 * time.Second)
		before := other.Down.Bytes
		for i := range 400 {
			fidget(rogue, i)
			r.sim.Run(50 * ms)
		}
		rate, repairs := (other.Down.Bytes-before)/20, other.Stats().Repairs
		if rate > 6000 || repairs > 0 {
			t.Errorf("%s: another guest was sent %d bytes a second and %d checkpoints", name, rate, repairs)
		}
	}
}

func TestSittingOutIsNoQuickerThanFalling(t *testing.T) {
	r := openSimRoom(t, options{playing: true})
	p := r.join(netsim.Link{}, driving)
	for _, sit := range []room.Sit{{}, driving.Sit} {
		if err := p.Ask(&sit); err != nil {
			t.Fatal(err)
		}
	}
	r.sim.Run(time.Second)
	if r.seat(p) != game.NoSeat {
		t.Fatal("the player is back at once, with a fresh shield")
	}
	r.within(time.Second, "the seat", func() bool { return r.seat(p) != game.NoSeat })
}

func TestAWaitingPlayerGetsTheNextFreeSeat(t *testing.T) {
	r := openSimRoom(t, options{settings: func(s *room.Settings) { s.Size = 3 }})
	pair := peer.Config{Sit: room.Sit{Players: [4]room.Want{{Playing: true}, {Playing: true}}}}
	p := r.join(good, pair)
	p.Leave()
	r.sim.Run(time.Second)
	other := r.join(good, driving)
	p.Start("guest1", pair)
	r.await("the return", p.Joined)
	second := func() game.Seat { return r.state().Seats(r.state().Find(p.ID))[1] }
	if second() != game.NoSeat {
		t.Errorf("the second player has seat %d, with no vehicle", second())
	}
	other.Leave()
	r.await("the second player to drive", func() bool {
		return second() != game.NoSeat && r.world().Vehicles[second()].State == game.Driving
	})
}

func TestBotsChangeTeamsBeforePeopleDo(t *testing.T) {
	r := openSimRoom(t, options{settings: bots(2)})
	owner, p := r.Players[0], r.join(good, driving)
	rules := r.world().Rules
	rules.Ruleset = game.Football
	r.ask(owner, &room.SetRules{Rules: rules})
	r.ask(p, &room.SetTeam{Seat: r.seat(p), Team: r.car(owner).Team})
	r.ask(owner, &room.SetMatch{Running: true})
	if r.car(p).Team != r.car(owner).Team {
		t.Fatal("two friends who chose one side against two bots were parted")
	}
}

func TestABanRemovesEveryCopyOfTheKey(t *testing.T) {
	r := openSimRoom(t, options{})
	p, twin := r.join(good, driving), r.Join(r.sim.Machine(0), good, "twin", driving)
	twin.ID = room.Player{Key: p.ID.Key, Copy: 1}
	twin.Start("twin", driving)
	r.await("the twin", twin.Joined)
	r.ask(r.Players[0], &room.Expel{Member: r.state().Find(p.ID), Ban: true})
	if r.state().Find(twin.ID) != room.NoMember || twin.Err() == nil || len(r.state().Bans) != 1 {
		t.Fatalf("the twin has %v, with %d bans", twin.Err(), len(r.state().Bans))
	}
}

func TestReadyThatComesAfterTheStartDoesNotSkipThePodium(t *testing.T) {
	r := openSimRoom(t, options{})
	r.ask(r.Players[0], &room.SetMatch{Running: true})
	r.ask(r.Players[0], &room.SetReady{Ready: true})
	if ready, _ := r.state().Ready(); ready != 0 {
		t.Fatal("the player is ready for the next match already")
	}
}

func TestSittingOutKeepsTheScoreForTheMatch(t *testing.T) {
	// With every seat filled, a bot takes the one that is given up.
	r := openSimRoom(t, options{playing: true, settings: func(s *room.Settings) { s.Size, s.Bots, s.Fill = 2, 2, true }})
	p := r.join(clean, driving)
	sitOut := func(meanwhile func()) *game.Vehicle {
		r.ask(p, &room.Sit{})
		meanwhile()
		r.ask(p, &driving.Sit)
		r.await("the seat", func() bool { return r.seat(p) != game.NoSeat })
		return r.car(p)
	}
	r.fall(p)
	if car := sitOut(func() {}); car.Score != -1 {
		t.Errorf("back with %d, having had -1", car.Score)
	}
	if car := sitOut(func() { r.ask(r.Players[0], &room.SetMatch{Running: true}) }); car.Score != 0 || car.Total != 0 {
		t.Errorf("began a new match with %d and %d", car.Score, car.Total)
	}
}

func TestACarKeepsItsColourUntilItsDriverAsksForAnother(t *testing.T) {
	r := openSimRoom(t, options{playing: true})
	first, second := r.join(clean, peer.Config{Sit: room.Solo(7)}), r.join(clean, peer.Config{Sit: room.Solo(7)})
	colour := func() room.Colour { return r.state().Drivers[r.seat(second)].Colour }
	first.Leave()
	r.sim.Run(time.Second)
	second.Follow(second.Machine.Now(), 1) // It says hello again, as it does to a new host.
	if r.sim.Run(time.Second); colour() != 8 {
		t.Errorf("the car was repainted from 8 to %d", colour())
	}
	if r.ask(second, new(room.Solo(3))); colour() != 3 {
		t.Errorf("the car has colour %d, after its driver asked for 3", colour())
	}
}

func TestTheHostMeasuresPingsAndIgnoresAGuestsClaim(t *testing.T) {
	r := openSimRoom(t, options{playing: true})
	near := r.join(good, driving)
	r.ask(near, &room.SetLine{Line: room.Line{Path: room.Direct, Ping: 999}})
	if line, delay := r.member(near).Line, r.Players[0].Stats().Delay; line.Path != room.Direct || line.Ping < 30 || line.Ping > 50 || delay != 0 {
		t.Errorf("a line of 40 ms is shown as %+v, and delays the host by %d ticks", line, delay)
	}
	near.Up.Link, near.Down.Link = ocean, ocean
	r.sim.Run(8 * time.Second)
	if line, delay := r.member(near).Line, r.Players[0].Stats().Delay; line.Ping < 265 || line.Ping > 335 || delay != 3 {
		t.Errorf("a line of 300 ms is shown as %+v, and delays the host by %d ticks", line, delay)
	}
}
