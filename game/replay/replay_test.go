package replay

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"testing"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/bot"
	"github.com/shunt/shunt/game/fixed"
	"github.com/shunt/shunt/game/room"
)

var writeSamples = flag.Bool("write-samples", false, "write samples for a new version of the format")

func rulesOf(mode game.Mode, ruleset game.Ruleset, arena game.Arena, round game.Tick) game.Rules {
	return game.Rules{Mode: mode, Ruleset: ruleset, Arena: arena, Round: round, Rounds: 1}
}

// seated is a room of bots whose match has just begun.
func seated(rules game.Rules, seats int) *room.State {
	state := room.NewState(rules, room.DefaultSettings(), 7)
	for s := range game.Seat(seats) {
		state.Apply(&room.SetDriver{Seat: s, Driver: room.Driver{Name: fmt.Sprint("Бот ", s), Member: room.NoMember, Bot: room.Normal, Colour: room.Colour(s)}})
	}
	state.World.StartMatch()
	return &state
}

// play has bots play a match to its podium, and shows each tick.
func play(rules game.Rules, seats int, each func(*room.State)) {
	state := seated(rules, seats)
	var bots []*bot.Bot
	for s := range uint32(seats) {
		bots = append(bots, bot.New(room.Normal, s*17))
	}
	for w := &state.World; w.Match.Phase != game.Podium; {
		var in game.Inputs
		for s, b := range bots {
			in[s] = b.Drive(w, game.Seat(s))
		}
		game.Step(w, &in)
		each(state)
	}
}

func parse(t *testing.T, file []byte) *Replay {
	t.Helper()
	r, err := Parse(file)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestEveryChannelIsUsed(t *testing.T) {
	w := rowCopier{row: new(row)}
	if w.world(new(game.World)); w.next != channels {
		t.Errorf("%d channels are used, of %d", w.next, channels)
	}
}

func TestPlaybackShowsWhatWasPlayed(t *testing.T) {
	for _, mode := range game.Modes() {
		for i, ruleset := range mode.Rulesets() {
			rules := rulesOf(mode, ruleset, mode.Arenas()[len(mode.Arenas())-1-i], 15*game.Second)
			for _, m := range ruleset.Mutators() {
				rules.Mutators = rules.Mutators.With(m, true)
			}
			var tape Tape
			var worlds []game.World
			var events []game.Event
			var drivers [game.Seats]room.Driver
			play(rules, 5, func(s *room.State) {
				tape.Add(s)
				worlds, events, drivers = append(worlds, s.World), append(events, s.World.Events.All()...), s.Drivers
			})
			r := parse(t, tape.File())
			if r.Cut || int(r.Length) != len(worlds)-1 {
				t.Fatalf("%d ticks play as %v, cut: %v", len(worlds), r.Length, r.Cut)
			}
			sameEvent := func(a, b game.Event) bool {
				near := a.Pos.Sub(b.Pos).Within(fixed.One/4) && (a.Force-b.Force).Abs() < fixed.One/32
				a.Pos, a.Force = b.Pos, b.Force
				return near && a == b
			}
			if got := r.Events(nil, -1, r.Length); !slices.EqualFunc(got, events, sameEvent) {
				t.Errorf("%s: %d events play as %d, or differ", ruleset.About().ID, len(events), len(got))
			}
			var state room.State
			var sum, count float64
			for tick := range worlds {
				r.At(Time(tick), &state)
				if slices.Contains(r.times, Time(tick)) {
					compare(t, &worlds[tick], &state.World)
				}
				for s, v := range worlds[tick].Vehicles {
					if got := &state.World.Vehicles[s]; v.State == game.Driving && got.Life == v.Life {
						sum, count = sum+got.Pos.Sub(v.Pos).Len().Float(), count+1
					}
				}
			}
			if mean := sum / count; mean > 0.02 || state.Drivers != drivers || state.World.Rules != rules {
				t.Errorf("%s: %.3f m out on average, with %+v and %+v", ruleset.About().ID, mean, state.World.Rules, state.Drivers)
			}
		}
	}
}

// compare checks a saved state against the world that it was saved from.
func compare(t *testing.T, want, got *game.World) {
	t.Helper()
	near := func(a, b fixed.Vec) bool { return a.Sub(b).Within(fixed.One / 100) }
	m := &want.Match
	match := game.Match{
		Phase: m.Phase, Since: m.Since, Round: m.Round, Arena: m.Arena, Age: m.Age, Clock: m.Clock,
		SuddenDeath: m.SuddenDeath, Teams: m.Teams, Elimination: m.Elimination, Goals: m.Goals, Winners: m.Winners,
	}
	ok := got.Match == match && near(got.Ball.Pos, want.Ball.Pos) && got.Bomb.Holder == want.Bomb.Holder && got.Flag.Holder == want.Flag.Holder &&
		slices.EqualFunc(got.Layout.Pieces(), want.Layout.Pieces(), func(a, b game.Piece) bool {
			return a.Kind == b.Kind && near(a.Center, b.Center) && near(a.Half, b.Half) && a.Angle.To(b.Angle).Abs() < 64
		})
	for s := range want.Vehicles {
		a, b := &got.Vehicles[s], &want.Vehicles[s]
		ok = ok && near(a.Pos, b.Pos) && a.Angle.To(b.Angle).Abs() < 64 && a.State == b.State && a.Score == b.Score && a.Input == b.Input &&
			a.Cause == b.Cause && a.Car.Power == b.Car.Power && (a.Ship.Damage-b.Ship.Damage).Abs() < fixed.One/100
		for side, guns := range b.Ship.Guns {
			volley := &a.Ship.Guns[side].Volley
			ok = ok && volley.Live == guns.Volley.Live && volley.Ball(0, game.FlightTicks).Sub(guns.Volley.Ball(0, game.FlightTicks)).Within(fixed.One/10)
		}
	}
	if !ok {
		t.Fatalf("tick %d plays as\n%+v\nbut was\n%+v", want.Tick, got, want)
	}
}

func TestAMinuteOfEightVehiclesIsUnder100kB(t *testing.T) {
	if testing.Short() {
		t.Skip("plays on every arena")
	}
	for _, mode := range game.Modes() {
		for _, arena := range mode.Arenas() {
			var tape Tape
			var ticks game.Tick
			play(rulesOf(mode, mode.Rulesets()[0], arena, 30*game.Second), 8, func(s *room.State) {
				if s.World.Match.Phase == game.Playing {
					tape.Add(s)
					ticks++
				}
			})
			rate := float64(len(tape.File())) / 1000 / ticks.Duration().Minutes()
			if t.Logf("%s: %.0f kB a minute", arena.About().ID, rate); rate >= 100 {
				t.Fail()
			}
		}
	}
}

func TestTheDeciderIsTheWinnersLastBlow(t *testing.T) {
	for _, mode := range game.Modes() {
		for _, ruleset := range mode.Rulesets() {
			var tape Tape
			var blows []Mark
			var end game.World
			play(rulesOf(mode, ruleset, mode.Arenas()[0], 50*game.Second), 4, func(s *room.State) {
				tape.Add(s)
				for _, ev := range s.World.Events.All() {
					if ev.Kind == game.RoundEnd {
						end = s.World
					} else if end.Tick == 0 && isMark(ev.Kind) {
						blows = append(blows, Mark{ev, Time(s.World.Tick - 1)})
					}
				}
			})
			var want Mark
			for _, m := range blows {
				winners := end.Match.Winners
				if winners != 0 && (ruleset == game.LastCar || m.Kind == game.Out && ruleset != game.Football && winners.Has(m.Other) ||
					m.Kind == game.Goal && end.Match.Goals[m.Team] > end.Match.Goals[m.Team^1]) {
					want = m
				}
			}
			r := parse(t, tape.File())
			if len(r.Marks) != len(blows)+1 {
				t.Errorf("%s: %d marks for %d blows and the end", ruleset.About().ID, len(r.Marks), len(blows))
			}
			if got, ok := r.Decider(); !end.Match.SuddenDeath && (ok != (want.At > 0) || got.At != want.At) {
				t.Errorf("%s: the decider is %+v, not %+v", ruleset.About().ID, got, want)
			}
		}
	}
}

func TestATapeKeepsOnlyTheLatestMatch(t *testing.T) {
	var tape Tape
	state := seated(game.DefaultRules(game.Sumo), 2)
	run := func(ticks game.Tick) {
		for range ticks {
			state.Step(nil, nil)
			tape.Add(state)
		}
	}
	state.World.OpenLobby()
	if run(10); !tape.Empty() {
		t.Error("the lobby was kept")
	}
	state.World.StartMatch()
	run(1000)
	if r := parse(t, tape.Last(game.Second)); r.Length < Time(game.Second) || r.Length > Time(2*blockTicks) {
		t.Errorf("the last second takes %v ticks", r.Length)
	}
	state.World.StartMatch()
	run(101)
	state.World.OpenLobby()
	if run(500); parse(t, tape.File()).Length != 100 {
		t.Errorf("a match of 101 ticks plays for %v", parse(t, tape.File()).Length)
	}
}

// The samples are files as version 1 wrote them. They must always open, whatever becomes of the rules.
func TestVersion1SamplesStillPlay(t *testing.T) {
	for _, sample := range []struct {
		rules game.Rules
		want  string
	}{
		{rulesOf(game.Sumo, game.Points, game.Sweeper, 10*game.Second), "1095 ticks, 6 marks; Бот 3 out at 377, (17.0, -2.4), among 2 pieces"},
		{rulesOf(game.Ships, game.Fleets, game.Maelstrom, 25*game.Second), "1979 ticks, 3 marks; Бот 0 out at 1364, (-15.6, 17.0), among 5 pieces"},
	} {
		path := "testdata/v1-" + sample.rules.Mode.String() + extension
		if *writeSamples {
			var tape Tape
			play(sample.rules, 4, tape.Add)
			if err := os.WriteFile(path, tape.File(), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		r, err := Open(path)
		if err != nil {
			t.Fatal(err)
		}
		var state room.State
		r.At(r.Marks[0].At, &state)
		w, out := &state.World, r.Marks[0]
		v := &w.Vehicles[out.Seat]
		got := fmt.Sprintf("%v ticks, %d marks; %s out at %v, (%.1f, %.1f), among %d pieces", r.Length, len(r.Marks),
			state.Drivers[out.Seat].Name, out.At, v.Pos.X.Float(), v.Pos.Y.Float(), len(w.Layout.Pieces()))
		if got != sample.want || w.Rules != sample.rules || v.State != game.Falling || r.Cut {
			t.Errorf("%s: %q under %+v", path, got, w.Rules)
		}
	}
}

// BenchmarkRecordATick is what recording costs the goroutine that runs the game.
func BenchmarkRecordATick(b *testing.B) {
	var states []room.State
	play(rulesOf(game.Sumo, game.Points, game.Ring, 10*game.Second), game.Seats, func(s *room.State) { states = append(states, *s) })
	var e encoder
	for i := 0; b.Loop(); i++ {
		e.add(&states[i%len(states)])
	}
}

func TestPlaybackKeepsAResultAsItEnded(t *testing.T) {
	var tape Tape
	var want *room.Result
	play(rulesOf(game.Sumo, game.LastCar, game.Ring, 15*game.Second), 5, func(state *room.State) {
		tape.Add(state)
		if m := &state.World.Match; m.Phase == game.Scoreboard && m.Since == 0 {
			want = state.Result().Match()
		} else if m.Phase == game.Scoreboard && m.Since == game.Second {
			state.Apply(&room.SetDriver{Seat: want.Scores[0].Seat})
		}
	})
	r := parse(t, tape.File())
	var state room.State
	if r.At(r.Length, &state); !want.Scores[0].Won || !slices.Equal(state.Result().Scores, want.Scores) {
		t.Errorf("the podium is %+v, want %+v", state.Result(), want)
	}
}
