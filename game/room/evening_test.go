package room

import (
	"fmt"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/internal/codec"
)

func oneRound(set game.Ruleset) game.Rules {
	rules := game.DefaultRules(game.Sumo).WithRuleset(set)
	rules.Rounds = 1
	return rules
}

// seatPeople seats a person for each key, in the first seats.
func seatPeople(s *State, keys ...byte) {
	for i, key := range keys {
		name := fmt.Sprint("p", key)
		s.Apply(&SetPresence{Member: MemberID(i), Presence: Absent})
		s.Apply(&Admit{Member: MemberID(i), Player: Player{Key: Key{key}}, Name: name})
		s.Apply(&SetDriver{Seat: game.Seat(i), Driver: Driver{Name: name, Member: MemberID(i)}})
	}
}

func roomFor(set game.Ruleset, keys ...byte) *State {
	s := NewState(oneRound(set), DefaultSettings(), 1)
	seatPeople(&s, keys...)
	return &s
}

// finishMatch plays a match whose last round ends at once with these scores, of which one is the best.
func finishMatch(s *State, scores ...int16) {
	s.Apply(&SetMatch{Running: true})
	s.Step(nil, nil)
	m := &s.World.Match
	m.Phase, m.Round, m.Clock, m.Goals = game.Playing, s.World.Rules.Rounds, 1, [2]int16{1, 0}
	for seat, score := range scores {
		s.World.Vehicles[seat].Score = score
	}
	s.Step(nil, nil)
}

func totals(s Standings) (text string) {
	for _, line := range s.Lines {
		text += fmt.Sprint(line.Name, line.Total)
	}
	return text
}

func recoded(t testing.TB, s *State) *State {
	t.Helper()
	w := codec.Writer(nil)
	s.Code(&w)
	r, back := codec.Reader(w.Bytes()), new(State)
	if back.Code(&r); r.Close() != nil {
		t.Fatal(r.Close())
	}
	return back
}

func TestStandingsAddUpByKeyAndLeaveBotsOut(t *testing.T) {
	s := roomFor(game.Points, 1, 2, 3)
	s.Apply(&SetDriver{Seat: 3, Driver: Driver{Name: "bot", Member: NoMember, Bot: Easy}})
	finishMatch(s, 5, 2, 2, 0)
	first := s.Standings
	seatPeople(s, 3, 1, 2) // each comes back to another slot and seat
	finishMatch(s, 4, 0, 3, 9)
	if got, want := totals(s.Standings), "p1{6 2 1}p3{4 2 0}p2{3 2 0}"; got != want {
		t.Errorf("the totals are %s, want %s", got, want)
	}
	if got := totals(first); got != "p1{5 1 1}p2{1 1 0}p3{1 1 0}" {
		t.Errorf("a copy from the first match has become %s", got)
	}
	if back := recoded(t, s); !reflect.DeepEqual(back.Evening, s.Evening) {
		t.Errorf("they came back as %+v", back.Evening)
	}
}

func TestATeamsPlayersShareItsPlace(t *testing.T) {
	s := roomFor(game.Football, 1, 2, 3, 4)
	finishMatch(s)
	if got, want := totals(s.Standings), "p1{5 1 1}p3{5 1 1}p2{1 1 0}p4{1 1 0}"; got != want {
		t.Errorf("the totals are %s, want %s", got, want)
	}
}

func TestPlayingAloneOrAbandoningAMatchEarnsNothing(t *testing.T) {
	s := roomFor(game.Points, 1)
	finishMatch(s, 3)
	seatPeople(s, 1, 2)
	s.Apply(&SetMatch{Running: true})
	s.Apply(&SetMatch{})
	if s.Step(nil, nil); s.Standings.Lines != nil {
		t.Errorf("the standings are %+v", s.Standings)
	}
}

func TestPlayersUnderOneKeyEachHaveALine(t *testing.T) {
	s := roomFor(game.Points, 1)
	s.Apply(&SetDriver{Seat: 1, Driver: Driver{Name: "sofa", Local: 1}})
	s.Apply(&Admit{Member: 1, Player: Player{Key: Key{1}, Copy: 1}, Name: "copy"})
	s.Apply(&SetDriver{Seat: 2, Driver: Driver{Name: "copy", Member: 1}})
	finishMatch(s, 1, 2, 3)
	if got, want := totals(s.Standings), "copy{5 1 1}sofa{2 1 0}p1{1 1 0}"; got != want {
		t.Errorf("the totals are %s, want %s", got, want)
	}
}

func TestSavedStandingsCarryOnAndANewEveningStartsAfresh(t *testing.T) {
	old := roomFor(game.Points, 1, 2)
	finishMatch(old, 1, 0)
	saved := append(slices.Clone(old.Standings.Lines), Standing{Key: Key{1}, Name: "twice"}, Standing{Key: Key{9}, Slot: game.Seats})
	s := roomFor(game.Points, 2, 1)
	s.Standings = NewStandings(old.Standings.Matches, saved)
	s.World.Tick += eveningGap
	finishMatch(s, 1, 0)
	if got, evening := totals(s.Standings), s.Standings.Evening(); got != "p1{5 2 1}p2{5 2 1}" || evening[0].Name != "p2" || evening[1].Evening != (Tally{1, 1, 0}) {
		t.Errorf("the totals are %s, and the evening %+v", got, evening)
	}
	if s.Apply(&ClearStandings{}); len(s.Standings.Evening()) != 0 || len(s.Standings.Lines) != 2 {
		t.Errorf("a new evening left %+v", s.Standings)
	}
}

func TestFullStandingsDropThePasserByAndKeepTheRegular(t *testing.T) {
	s := roomFor(game.Points, 1, 2)
	finishMatch(s, 1, 0)
	finishMatch(s, 1, 0)
	for key := byte(10); key < 10+2*MaxStandings; key += 2 {
		before := s.Standings
		seatPeople(s, key, key+1)
		if finishMatch(s, 1, 0); !s.Standings.follows(before) || s.Standing(1).Total.Matches != 1 {
			t.Fatalf("%s became %s", totals(before), totals(s.Standings))
		}
	}
	if lines := s.Standings.Lines; len(lines) != MaxStandings || lines[0].Name != "p1" {
		t.Errorf("%d lines: %s", len(lines), totals(s.Standings))
	}
}

func TestAGuestIsBelievedAboutANewMatchButNotAboutOldOnes(t *testing.T) {
	own := roomFor(game.Points, 1, 2)
	finishMatch(own, 1, 0)
	for name, forge := range map[string]func(*State){
		"":         func(*State) {},
		"robbed":   func(s *State) { s.Standings.Lines[0].Total.Points = 0 },
		"enriched": func(s *State) { s.Standings.Lines[1].Total.Points = 500 },
		"invented": func(s *State) { s.Standings.Matches, s.Standings.Lines[1].Total.Points = 100, 500 },
		"tonight":  func(s *State) { s.Standings.Lines[1].Evening.Points = 500 },
		"erased":   func(s *State) { s.Standings.Lines = s.Standings.Lines[1:] },
	} {
		handed := recoded(t, own)
		finishMatch(handed, 0, 1)
		forge(handed)
		handed.Apply(&SetPlaylist{Playlist: PartyMix()})
		want := totals(own.Standings)
		if name == "" {
			want = totals(handed.Standings)
		}
		if handed.MergeEvening(own); totals(handed.Standings) != want || len(handed.Playlist.Items)+len(handed.Offer()) > 0 {
			t.Errorf("%q left %+v", name, handed.Evening)
		}
	}
}

// playThrough lists the items of so many matches, as a host would pick them.
func playThrough(s *State, matches int) (items []Item) {
	for range matches {
		items = append(items, s.Playlist.Find(s.World.Rules))
		finishMatch(s, 1, 0)
		s.Apply(&PlayItem{Item: NoItem})
	}
	return items
}

func playlistOf(order Order, n int) Playlist {
	list := Playlist{Order: order}
	for i := range game.Tick(n) {
		rules := oneRound(game.Points)
		rules.Round = game.Second + i
		list.Items = append(list.Items, rules)
	}
	return list
}

func TestAPlaylistInOrderGoesRoundAndCarriesOnAfterOtherRules(t *testing.T) {
	s := roomFor(game.Points, 1, 2)
	s.Apply(&SetPlaylist{Playlist: playlistOf(InOrder, 3)})
	items := playThrough(s, 4)
	s.Apply(&SetRules{Rules: oneRound(game.Football)})
	if items = append(items, playThrough(s, 3)...); !slices.Equal(items, []Item{0, 1, 2, 0, NoItem, 2, 0}) {
		t.Errorf("it played %v", items)
	}
}

func TestAShuffledPlaylistPlaysEachOnceAndNoneTwiceRunning(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s, n := roomFor(game.Points, 1, 2), rapid.IntRange(2, MaxPlaylist).Draw(t, "items")
		s.World.Rand = rapid.Uint32().Draw(t, "seed")
		s.Apply(&SetPlaylist{Playlist: playlistOf(Shuffled, n)})
		items := playThrough(s, 2*n)
		for pass := range slices.Chunk(slices.Clone(items), n) {
			if slices.Sort(pass); len(slices.Compact(pass)) != n || items[n-1] == items[n] {
				t.Fatalf("it played %v", items)
			}
		}
	})
}

func TestThePartyMixOffersFootballAndShipsFirstAndTheMostVotesWin(t *testing.T) {
	s := roomFor(game.Points, 1, 2, 3)
	if err := PartyMix().Check(); err != nil {
		t.Fatal(err)
	}
	s.Apply(&SetPlaylist{Playlist: PartyMix()})
	finishMatch(s, 1, 0)
	offer := s.Offer()
	if len(offer) != 3 || s.Playlist.Items[offer[0]].Ruleset != game.Football || s.Playlist.Items[offer[1]].Mode != game.Ships {
		t.Fatalf("the offer is %v", offer)
	}
	if s.Check(0, &Vote{Item: 0}) == nil {
		t.Error("a vote for what is not on offer is allowed")
	}
	for _, vote := range []Vote{{0, offer[0]}, {1, offer[0]}, {2, offer[1]}, {1, offer[1]}} {
		s.Apply(&vote)
	}
	s = recoded(t, s)
	if s.Apply(&PlayItem{Item: NoItem}); s.World.Rules.Mode != game.Ships || s.Offer() != nil || s.VoteOf(1) != NoItem {
		t.Errorf("it went on to %+v", s.World.Rules)
	}
}

func TestAPlaylistsCustomArenaSurvivesACheckpointAndAHandover(t *testing.T) {
	file := game.Ring.Map().Document()
	file.Name = "Ours"
	custom, err := game.Compile(file)
	if err != nil {
		t.Fatal(err)
	}
	s := roomFor(game.Points, 1, 2)
	var request Change = &SetPlaylist{Playlist: Playlist{Items: []game.Rules{s.World.Rules, s.World.Rules.WithMap(custom)}}}
	for _, change := range append(s.Uploads(request), request) {
		w := codec.Writer(nil)
		CodeChange(&w, &change)
		r := codec.Reader(w.Bytes())
		CodeChange(&r, &change)
		s.Apply(change)
	}
	own, handed := recoded(t, s), recoded(t, new(s.WithoutSpareArenas()))
	handed.MergeEvening(own)
	handed.TakeArenas(own)
	for _, s := range []*State{own, handed} {
		if playThrough(s, 1); s.World.Layout.Map().About().Name != "Ours" || s.Playlist.Items[1].Custom.About().Name != "Ours" {
			t.Errorf("the next match is on %+v", s.World.Layout.Map().About())
		}
	}
}

func TestAwardsTellWhatHappened(t *testing.T) {
	s := roomFor(game.Points, 1, 2, 3, 4)
	out := func(victim, by game.Seat) game.Event { return game.Event{Kind: game.Out, Seat: victim, Other: by} }
	for _, ev := range []game.Event{out(1, 0), out(0, 1), out(1, 0), out(2, 0), out(2, game.NoSeat), out(1, 0), out(2, game.NoSeat)} {
		s.stats.note(&s.World, ev)
	}
	s.stats.seats[3].late = false
	scores := s.Result().Scores
	want := []Award{{MostKnockouts, 0, game.NoSeat, 4, 0}, {Rivalry, 0, 1, 3, 1}, {Streak, 0, game.NoSeat, 3, 0}, {Untouched, 3, game.NoSeat, 7, 0}}
	if got := recoded(t, s).stats.awards(scores); !slices.Equal(got, want) {
		t.Errorf("the awards are %v", got)
	}
	seatPeople(s, 9) // someone else takes the best player's seat
	want = []Award{{Untouched, 3, game.NoSeat, 6, 0}, {MostFalls, 2, game.NoSeat, 2, 0}}
	if got := s.stats.awards(scores); !slices.Equal(got, want) {
		t.Errorf("after the seat changed hands the awards are %v", got)
	}
}

func TestAMatchsAwardsComeFromItsOwnPlay(t *testing.T) {
	s := roomFor(game.Points, 1, 2)
	s.World.Rules.Round = 12 * game.Second
	backward := []Entry{{Seat: 1, Input: game.Brake}}
	for range 2 {
		s.Apply(&SetMatch{Running: true})
		for s.World.Match.Phase != game.Podium {
			backward[0].Tick = s.World.Tick + 1
			s.Step(backward, nil)
		}
		result := s.Result()
		falls := Award{MostFalls, 1, game.NoSeat, uint8(-result.Scores[1].Total), 0}
		if !slices.Contains(result.Awards, falls) || result.Name(1) != "p2" {
			t.Fatalf("%+v lacks %+v", result, falls)
		}
	}
}

func TestArrangedTeamsAreEvenInPeopleBotsAndStrength(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		people, balance := rapid.IntRange(0, 12).Draw(t, "people"), rapid.Bool().Draw(t, "balance")
		s := roomFor(game.Football, []byte{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}[:people]...)
		s.World.Rand = rapid.Uint32().Draw(t, "seed")
		for i := range rapid.IntRange(0, 4).Draw(t, "bots") {
			s.Apply(&SetDriver{Seat: game.Seat(people + i), Driver: Driver{Name: "bot", Member: NoMember, Bot: Easy}})
		}
		for i := range byte(people) {
			s.Standings.Lines = append(s.Standings.Lines, Standing{Key: Key{i + 1}, Total: Tally{Points: uint32(i) + 1, Matches: 1}})
		}
		s.Apply(&ArrangeTeams{Balance: balance})
		var all, persons, points int // Orange's lead in each
		for seat := range game.Seat(s.World.Seated()) {
			side := 1 - 2*int(s.World.Vehicles[seat].Team)
			if all += side; int(seat) < people {
				persons, points = persons+side, points+side*(int(seat)+1)
			}
		}
		if max(all, -all, persons, -persons) > 1 || balance && max(points, -points) > 1 {
			t.Fatalf("Orange has %d more players, %d more people and %d more points", all, persons, points)
		}
	})
}
