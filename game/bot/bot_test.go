package bot_test

import (
	"slices"
	"testing"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/arena"
	"github.com/shunt/shunt/game/bot"
	"github.com/shunt/shunt/game/room"
)

// field is a match that has just begun, with a bot in each seat.
type field struct {
	w    game.World
	bots []*bot.Bot
}

func newField(rules game.Rules, skill room.Skill, seats int) *field {
	f := &field{w: game.NewWorld(rules, 1)}
	for s := range seats {
		f.w.Enter(game.Seat(s), false)
		f.bots = append(f.bots, bot.New(skill, uint32(s)*37))
	}
	f.w.StartMatch()
	f.run(game.CountdownTicks)
	return f
}

func (f *field) run(ticks game.Tick) {
	for range ticks {
		var in game.Inputs
		for s, b := range f.bots {
			in[s] = b.Drive(&f.w, game.Seat(s))
		}
		game.Step(&f.w, &in)
	}
}

func TestABotActsOnlyAfterAPersonsReactionTime(t *testing.T) {
	for _, mode := range game.Modes() {
		for skill := room.Easy; skill <= room.Hard; skill++ {
			f := newField(game.DefaultRules(mode), skill, 2)
			b := bot.New(skill, 0)
			if ms := b.Reaction().Duration().Milliseconds(); ms < 150 || ms > 350 {
				t.Errorf("%v reacts in %d ms", skill, ms)
			}
			var keys []game.Input
			for range 5 * game.Second {
				keys = append(keys, b.Drive(&f.w, 0))
			}
			if first := slices.IndexFunc(keys, func(in game.Input) bool { return in != 0 }); first < int(b.Reaction()) {
				t.Errorf("%v, %v: the first key came at tick %d, and reaction takes %d", mode, skill, first, b.Reaction())
			}
		}
	}
}

func TestBotsPressOnlyAKeyboardsKeysAndAllocateNothing(t *testing.T) {
	for _, mode := range game.Modes() {
		for _, ruleset := range mode.Rulesets() {
			rules := game.DefaultRules(mode)
			rules.Ruleset = ruleset
			for _, m := range ruleset.Mutators() {
				rules.Mutators = rules.Mutators.With(m, true)
			}
			f := newField(rules, room.Hard, 6)
			allocs := testing.AllocsPerRun(600, func() {
				f.run(1)
				for _, in := range f.w.Held() {
					if !in.Valid() || in.Steer()%game.MaxSteer != 0 {
						t.Fatalf("input %08b", in)
					}
				}
			})
			if allocs > 0 {
				t.Errorf("%s: %v allocations a tick", ruleset.About().ID, allocs)
			}
		}
	}
}

func TestBotsAreStillInTheLobby(t *testing.T) {
	for _, mode := range game.Modes() {
		f := newField(game.DefaultRules(mode), room.Hard, 4)
		f.run(game.Second)
		f.w.OpenLobby()
		f.run(game.Second / 2)
		for range 3 * game.Second {
			if f.run(1); f.w.Held() != (game.Inputs{}) {
				t.Fatalf("%v: keys %v are held", mode, f.w.Held())
			}
		}
	}
}

func TestLastCarStandingLastsLongEnoughForTheFloorToShrink(t *testing.T) {
	var lengths []game.Tick
	for _, arena := range game.Sumo.Arenas() {
		rules := game.DefaultRules(game.Sumo)
		rules.Ruleset, rules.Arena = game.LastCar, arena
		f := newField(rules, room.Normal, 6)
		for f.w.Match.Phase == game.Playing {
			f.run(1)
		}
		lengths = append(lengths, f.w.Match.Age)
	}
	if slices.Sort(lengths); lengths[len(lengths)/2] < 18*game.Second {
		t.Errorf("rounds lasted %v ticks", lengths)
	}
}

// BenchmarkSixteenHardBots is a tick of a full room: every bot's thinking, and Step.
func BenchmarkSixteenHardBots(b *testing.B) {
	for _, mode := range game.Modes() {
		for _, arena := range mode.Arenas() {
			b.Run(arena.About().ID, func(b *testing.B) {
				rules := game.DefaultRules(mode)
				rules.Arena, rules.Round = arena, game.MaxRound
				f := newField(rules, room.Hard, game.Seats)
				for b.Loop() {
					f.run(1)
				}
			})
		}
	}
}

func TestABotScoresInAGoalWhereverItStands(t *testing.T) {
	d := game.Stadium.Map().Document()
	d.Goals = []arena.Goal{
		{Team: arena.Blue, At: arena.Point{X: -15, Y: -12}, Angle: -90, Width: 9},
		{Team: arena.Orange, At: arena.Point{X: 15, Y: 12}, Angle: 90, Width: 9},
	}
	m, err := game.Compile(d)
	if err != nil {
		t.Fatal(err)
	}
	f := newField(game.DefaultRules(game.Sumo).WithMap(m), room.Hard, 1)
	if f.run(80 * game.Second); f.w.Match.Goals[0] < 2 || f.w.Match.Goals[1] > 0 {
		t.Errorf("the score is %v", f.w.Match.Goals)
	}
}

func TestALoneBotScoresNoOwnGoals(t *testing.T) {
	rules := game.DefaultRules(game.Sumo).WithMap(game.Sweeper.Map())
	rules.Ruleset, rules.Round = game.Football, game.MaxRound
	for _, skill := range []room.Skill{room.Easy, room.Normal} {
		f := newField(rules, skill, 1)
		if f.run(4 * 60 * game.Second); f.w.Match.Goals[0] < 5 || f.w.Match.Goals[1] > 0 {
			t.Errorf("%v: the score is %v", skill, f.w.Match.Goals)
		}
	}
}

func TestHardShipsKeepClearOfMovingWallsAndPadsThatFaceLand(t *testing.T) {
	d := &arena.Document{Name: "Traps", Game: game.Ships.String(), SpawnRing: arena.Point{X: 40, Y: 28}}
	d.Pieces = []arena.Piece{{Shape: arena.Box, Size: arena.Point{X: 100, Y: 76}}}
	for _, side := range []float64{-1, 1} {
		d.Pieces = append(d.Pieces,
			arena.Piece{Kind: arena.Boost, Shape: arena.Box, At: arena.Point{X: 8 * side}, Size: arena.Point{X: 1, Y: 14}, Angle: 90 - 90*side, Speed: 25},
			arena.Piece{Kind: arena.Wall, Shape: arena.Box, At: arena.Point{X: 18 * side}, Size: arena.Point{X: 1, Y: 14}},
			arena.Piece{Kind: arena.Wall, At: arena.Point{X: 20 * side, Y: 16 * side}, Radius: 3, Path: arena.Path{Speed: 5, Stops: []arena.Point{{X: -40 * side}}}},
		)
	}
	m, err := game.Compile(d)
	if err != nil {
		t.Fatal(err)
	}
	rules := game.DefaultRules(game.Ships).WithMap(m)
	rules.Round = game.MaxRound
	f, hits := newField(rules, room.Hard, 4), 0
	for range 3 * 60 * game.Second {
		f.run(1)
		for _, e := range f.w.Events.All() {
			switch {
			case e.Kind == game.Struck && e.Cause == game.Shot:
				hits++
			case e.Kind == game.Struck && e.Cause == game.Wrecked && f.w.Vehicles[e.Seat].Toucher == game.NoSeat:
				t.Errorf("at tick %d seat %d ran aground at %v", f.w.Tick, e.Seat, e.Pos)
			}
		}
	}
	if hits < 100 {
		t.Errorf("only %d shots hit", hits)
	}
}
