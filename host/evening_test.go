package host_test

import (
	"testing"
	"time"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/netsim"
)

func shortMatch(mode game.Mode, set game.Ruleset, rounds uint8) game.Rules {
	rules := game.DefaultRules(mode).WithRuleset(set)
	rules.Rounds, rules.Round = rounds, 10*game.Second
	return rules
}

// reach waits for a phase, and returns how long that took.
func (r *simRoom) reach(phase game.Phase) time.Duration {
	r.Helper()
	began := r.world().Tick
	r.within(2*time.Minute, "a phase", func() bool { return r.world().Match.Phase == phase })
	return (r.world().Tick - began).Duration().Round(time.Second)
}

func (r *simRoom) sides() (size [2]int) {
	for _, v := range r.world().Vehicles {
		if v.State != game.Vacant {
			size[v.Team]++
		}
	}
	return size
}

func TestAnUnattendedRoomWaitsForVotesAndThenHoldsItsIntermission(t *testing.T) {
	r := openSimRoom(t, options{playing: true})
	owner, guest := r.Players[0], r.join(good, driving)
	r.ask(owner, &room.SetPolicy{Policy: room.Policy{Intermission: 20}})
	r.ask(owner, &room.SetPlaylist{Playlist: room.Playlist{Order: room.Voted, Items: []game.Rules{
		shortMatch(game.Sumo, game.Points, 1), shortMatch(game.Sumo, game.Football, 1), shortMatch(game.Ships, game.FreeForAll, 1),
	}}})
	r.ask(guest, &room.PlayItem{Item: 1})
	if r.world().Match.Phase != game.Playing {
		t.Fatal("a guest ended the match")
	}
	r.ask(owner, &room.PlayItem{})
	r.reach(game.Podium)
	r.ask(guest, &room.Vote{Member: 0, Item: 2})
	if roster := view(owner).Roster; roster.VoteOf(1) != 2 || roster.VoteOf(0) != room.NoItem || roster.Standings.Matches != 1 {
		t.Fatalf("the votes are %d and %d, after %d matches", roster.VoteOf(0), roster.VoteOf(1), roster.Standings.Matches)
	}
	if took := r.reach(game.Lobby); took != 14*time.Second || r.world().Rules.Mode != game.Ships {
		t.Fatalf("with a vote missing, %v came after %v", r.world().Rules.Mode, took)
	}
	if took := r.reach(game.Countdown); took != 20*time.Second {
		t.Fatalf("the intermission took %v", took)
	}
	r.reach(game.Podium)
	r.ask(guest, &room.Vote{Item: 1})
	r.ask(owner, &room.Vote{Item: 1})
	if took := r.reach(game.Lobby); took != 3*time.Second || r.world().Rules.Ruleset != game.Football {
		t.Fatalf("with all votes in, %v came after %v", r.world().Rules.Ruleset, took)
	}
}

func TestTheIntermissionBeginsWhenThePlayersAreThere(t *testing.T) {
	r := openSimRoom(t, options{playing: true})
	r.state().MinPlayers = 2
	r.ask(r.Players[0], &room.SetPolicy{Policy: room.Policy{Intermission: 20}})
	r.ask(r.Players[0], &room.SetMatch{})
	r.sim.Run(time.Minute)
	r.join(good, driving)
	if took := r.reach(game.Countdown); took != 20*time.Second {
		t.Fatalf("the match began after %v", took)
	}
}

// startFootball returns a room in the first of two rounds, with the host's player, a guest and some bots.
func startFootball(t *testing.T, settings func(*room.Settings)) (*simRoom, *netsim.Player) {
	r := openSimRoom(t, options{settings: settings})
	guest := r.join(good, driving)
	r.ask(r.Players[0], &room.SetRules{Rules: shortMatch(game.Sumo, game.Football, 2)})
	r.ask(r.Players[0], &room.SetMatch{Running: true})
	r.reach(game.Playing)
	return r, guest
}

func TestALatecomerWaitsForTheNextRoundUnlessASideIsShort(t *testing.T) {
	r, guest := startFootball(t, nil)
	late := r.join(good, driving)
	if r.sim.Run(2 * time.Second); r.seat(late) != game.NoSeat {
		t.Fatalf("the sides are %v", r.sides())
	}
	r.ask(guest, &room.Sit{})
	if r.seat(late) == game.NoSeat || r.sides() != [2]int{1, 1} {
		t.Fatalf("with a place free, the sides are %v", r.sides())
	}
	r.ask(guest, new(room.Solo(0)))
	if r.sim.Run(2 * time.Second); r.seat(guest) != game.NoSeat {
		t.Fatalf("the sides are %v", r.sides())
	}
	if r.reach(game.Countdown); r.seat(guest) == game.NoSeat {
		t.Fatal("the latecomer missed the next round")
	}
}

func TestLatecomersReplaceBotsAndTheSidesStayEven(t *testing.T) {
	for _, fill := range []bool{false, true} {
		r, _ := startFootball(t, func(s *room.Settings) {
			if s.Bots, s.Fill = 2, fill; fill {
				s.Bots = 4
			}
		})
		for range 2 {
			late := r.join(good, driving)
			r.sim.Run(time.Second)
			if size := r.sides(); r.seat(late) == game.NoSeat || size[0] != size[1] || r.world().Match.Phase != game.Playing {
				t.Fatalf("with fill %v the latecomer has seat %d, and the sides are %v", fill, r.seat(late), size)
			}
		}
	}
}
