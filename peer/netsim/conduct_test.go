package netsim_test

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
		tb := open(t, options{playing: true, settings: bots(4)})
		other := tb.join(netsim.Link{RTT: 300 * ms}, tb.masher())
		rogue := tb.Join(tb.sim.Machine(0), netsim.Link{}, wide, peer.Config{Sit: fullCouch})
		tb.await("the rogue", rogue.Joined)
		tb.sim.Run(2 * time.Second)
		before := other.Down.Bytes
		for i := range 400 {
			fidget(rogue, i)
			tb.sim.Run(50 * ms)
		}
		rate, repairs := (other.Down.Bytes-before)/20, other.Stats().Repairs
		if rate > 6000 || repairs > 0 {
			t.Errorf("%s: another guest was sent %d bytes a second and %d checkpoints", name, rate, repairs)
		}
	}
}

func TestSittingOutIsNoQuickerThanFalling(t *testing.T) {
	tb := open(t, options{playing: true})
	p := tb.join(netsim.Link{}, driving)
	for _, sit := range []room.Sit{{}, driving.Sit} {
		if err := p.Ask(&sit); err != nil {
			t.Fatal(err)
		}
	}
	tb.sim.Run(time.Second)
	if tb.seat(p) != game.NoSeat {
		t.Fatal("the player is back at once, with a fresh shield")
	}
	tb.within(time.Second, "the seat", func() bool { return tb.seat(p) != game.NoSeat })
}

func TestAWaitingPlayerGetsTheNextFreeSeat(t *testing.T) {
	tb := open(t, options{settings: func(s *room.Settings) { s.Size = 3 }})
	pair := peer.Config{Sit: room.Sit{Players: [4]room.Want{{Playing: true}, {Playing: true}}}}
	p := tb.join(good, pair)
	p.Leave()
	tb.sim.Run(time.Second)
	other := tb.join(good, driving)
	p.Start("guest1", pair)
	tb.await("the return", p.Joined)
	second := func() game.Seat { return tb.state().Seats(tb.state().Find(p.ID))[1] }
	if second() != game.NoSeat {
		t.Errorf("the second player has seat %d, with no vehicle", second())
	}
	other.Leave()
	tb.await("the second player to drive", func() bool {
		return second() != game.NoSeat && tb.world().Vehicles[second()].State == game.Driving
	})
}

func TestBotsChangeTeamsBeforePeopleDo(t *testing.T) {
	tb := open(t, options{settings: bots(2)})
	owner, p := tb.Players[0], tb.join(good, driving)
	rules := tb.world().Rules
	rules.Ruleset = game.Football
	tb.ask(owner, &room.SetRules{Rules: rules})
	tb.ask(p, &room.SetTeam{Seat: tb.seat(p), Team: tb.car(owner).Team})
	tb.ask(owner, &room.SetMatch{Running: true})
	if tb.car(p).Team != tb.car(owner).Team {
		t.Fatal("two friends who chose one side against two bots were parted")
	}
}

func TestABanRemovesEveryCopyOfTheKey(t *testing.T) {
	tb := open(t, options{})
	p, twin := tb.join(good, driving), tb.Join(tb.sim.Machine(0), good, "twin", driving)
	twin.ID = room.Player{Key: p.ID.Key, Copy: 1}
	twin.Start("twin", driving)
	tb.await("the twin", twin.Joined)
	tb.ask(tb.Players[0], &room.Expel{Member: tb.state().Find(p.ID), Ban: true})
	if tb.state().Find(twin.ID) != room.NoMember || twin.Err() == nil || len(tb.state().Bans) != 1 {
		t.Fatalf("the twin has %v, with %d bans", twin.Err(), len(tb.state().Bans))
	}
}

func TestReadyThatComesAfterTheStartDoesNotSkipThePodium(t *testing.T) {
	tb := open(t, options{})
	tb.ask(tb.Players[0], &room.SetMatch{Running: true})
	tb.ask(tb.Players[0], &room.SetReady{Ready: true})
	if ready, _ := tb.state().Ready(); ready != 0 {
		t.Fatal("the player is ready for the next match already")
	}
}

func TestAWrongWorldStaysUnsoundAcrossAChangeOfHost(t *testing.T) {
	tb := open(t, options{playing: true})
	p := tb.join(clean, driving)
	state, _ := p.Confirmed()
	tb.lenient = true
	state.World.Rand++
	tb.await("the mismatch", func() bool { return p.Stats().Mismatches > 0 })
	p.Follow(p.Machine.Now(), 2)
	if _, sound := p.Confirmed(); sound {
		t.Fatal("a successor would carry on from the wrong world")
	}
}

func TestSittingOutKeepsTheScoreForTheMatch(t *testing.T) {
	// With every seat filled, a bot takes the one that is given up.
	tb := open(t, options{playing: true, settings: func(s *room.Settings) { s.Size, s.Bots, s.Fill = 2, 2, true }})
	p := tb.join(clean, driving)
	sitOut := func(meanwhile func()) *game.Vehicle {
		tb.ask(p, &room.Sit{})
		meanwhile()
		tb.ask(p, &driving.Sit)
		tb.await("the seat", func() bool { return tb.seat(p) != game.NoSeat })
		return tb.car(p)
	}
	tb.fall(p)
	if car := sitOut(func() {}); car.Score != -1 {
		t.Errorf("back with %d, having had -1", car.Score)
	}
	if car := sitOut(func() { tb.ask(tb.Players[0], &room.SetMatch{Running: true}) }); car.Score != 0 || car.Total != 0 {
		t.Errorf("began a new match with %d and %d", car.Score, car.Total)
	}
}

func TestACarKeepsItsColourUntilItsDriverAsksForAnother(t *testing.T) {
	tb := open(t, options{playing: true})
	first, second := tb.join(clean, peer.Config{Sit: room.Solo(7)}), tb.join(clean, peer.Config{Sit: room.Solo(7)})
	colour := func() room.Colour { return tb.state().Drivers[tb.seat(second)].Colour }
	first.Leave()
	tb.sim.Run(time.Second)
	second.Follow(second.Machine.Now(), 1) // It says hello again, as it does to a new host.
	if tb.sim.Run(time.Second); colour() != 8 {
		t.Errorf("the car was repainted from 8 to %d", colour())
	}
	if tb.ask(second, new(room.Solo(3))); colour() != 3 {
		t.Errorf("the car has colour %d, after its driver asked for 3", colour())
	}
}

func TestTheHostMeasuresPingsAndIgnoresAGuestsClaim(t *testing.T) {
	tb := open(t, options{playing: true})
	near := tb.join(good, driving)
	tb.ask(near, &room.SetLine{Line: room.Line{Path: room.Direct, Ping: 999}})
	if line, delay := tb.member(near).Line, tb.Players[0].Stats().Delay; line.Path != room.Direct || line.Ping < 30 || line.Ping > 50 || delay != 0 {
		t.Errorf("a line of 40 ms is shown as %+v, and delays the host by %d ticks", line, delay)
	}
	near.Up.Link, near.Down.Link = ocean, ocean
	tb.sim.Run(8 * time.Second)
	if line, delay := tb.member(near).Line, tb.Players[0].Stats().Delay; line.Ping < 265 || line.Ping > 335 || delay != 3 {
		t.Errorf("a line of 300 ms is shown as %+v, and delays the host by %d ticks", line, delay)
	}
}
