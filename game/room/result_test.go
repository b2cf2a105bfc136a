package room

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/fixed"
	"github.com/shunt/shunt/game/internal/codec"
)

// playing is a match whose first round has begun, with a player for each letter.
func playing(ruleset game.Ruleset, rounds uint8, names string) *State {
	rules := game.DefaultRules(game.Sumo)
	rules.Ruleset, rules.Rounds, rules.Tour = ruleset, rounds, false
	s := NewState(rules, DefaultSettings(), 1)
	for i, name := range names {
		s.Apply(&SetDriver{Seat: game.Seat(i), Driver: Driver{Name: string(name), Member: MemberID(i)}})
	}
	s.Apply(&SetMatch{Running: true})
	s.stepUntil(game.Playing)
	return &s
}

func (s *State) stepUntil(phase game.Phase) {
	for s.World.Match.Phase != phase {
		s.Step(nil, nil)
	}
}

func (s *State) endRound() {
	s.World.Match.Clock = 1
	s.stepUntil(game.Scoreboard)
}

// wantPlaces compares each place and name, with a star for a winner.
func wantPlaces(t *testing.T, r *Result, want string) {
	t.Helper()
	var got []string
	for _, s := range r.Scores {
		got = append(got, fmt.Sprint(s.Place, s.Name, map[bool]string{true: "*"}[s.Won]))
	}
	if strings.Join(got, " ") != want {
		t.Errorf("the places are %v, want %s", got, want)
	}
}

func TestLastCarStandingRanksBySurvival(t *testing.T) {
	s := playing(game.LastCar, 1, "abcdef")
	// The second out takes the credit for the first, which must not lift it.
	s.World.Vehicles[2].Toucher = 0
	for _, seats := range [][]game.Seat{{2}, {0}, {4, 5}, {1}} {
		for _, seat := range seats {
			s.World.Vehicles[seat].Pos = fixed.V(90, 10*int(seat))
		}
		s.Step(nil, nil)
	}
	wantPlaces(t, s.Result(), "1d* 2b 3e 3f 5a 6c")
	s.stepUntil(game.Podium)
	wantPlaces(t, s.Result(), "1d* 2b 3e 3f 5a 6c")
}

func TestEqualsShareAPlaceAndNobodyWinsADraw(t *testing.T) {
	s := playing(game.Points, 2, "abc")
	for winner := range 2 {
		s.stepUntil(game.Playing)
		s.World.Vehicles[winner].Score = 3
		s.endRound()
	}
	wantPlaces(t, s.Result(), "1b* 2a 2c")
	s.stepUntil(game.Podium)
	wantPlaces(t, s.Result(), "1b 1a 3c")
}

func TestAResultOutlastsItsWinnerAndACheckpoint(t *testing.T) {
	s := playing(game.Points, 1, "ab")
	s.World.Vehicles[1].Score = 1
	s.endRound()
	s.Apply(&SetDriver{Seat: 1})
	s.Apply(&SetDriver{Seat: 1, Driver: Driver{Name: "z", Member: 5}})
	wantPlaces(t, s.Result(), "1b* 2a")
	s.stepUntil(game.Podium)

	var back State
	w := codec.Writer(nil)
	s.Code(&w)
	r := codec.Reader(w.Bytes())
	if back.Code(&r); r.Close() != nil || !reflect.DeepEqual(back.LastRound, s.LastRound) {
		t.Fatalf("came back as %+v, %v", back.LastRound, r.Close())
	}
	wantPlaces(t, back.Result(), "1b* 2a")
	if s.stepUntil(game.Lobby); s.LastRound != nil {
		t.Error("the lobby still has a result")
	}
}

func TestATeamWinsTogether(t *testing.T) {
	s := playing(game.Football, 3, "abcd") // a and c against b and d
	for _, goals := range [][2]int16{{0, 1}, {0, 1}, {5, 0}} {
		s.stepUntil(game.Playing)
		if s.World.Match.Round == 3 {
			s.World.Vehicles[0].Score = 5
			s.Apply(&SetDriver{Seat: 4, Driver: Driver{Name: "e", Member: 4}})
			s.Apply(&SetTeam{Seat: 4, Team: 1})
			s.Apply(&SetTeam{Seat: 3, Team: 0}) // and leaves two won rounds behind
		}
		s.World.Match.Goals = goals
		s.endRound()
	}
	wantPlaces(t, s.Result(), "1a* 1c* 1d* 2b 2e")
	s.stepUntil(game.Podium)
	s.Apply(&SetTeam{Seat: 1, Team: 0})
	s.Step(nil, nil)
	wantPlaces(t, s.Result(), "1b* 1e* 2a 2c 2d")
	if got, want := s.Result().Teams[0], (TeamScore{Team: 1, Wins: 2, Place: 1, Won: true}); got != want {
		t.Errorf("the winners are %+v, want %+v", got, want)
	}
}
