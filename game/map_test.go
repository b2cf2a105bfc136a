package game

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/shunt/shunt/game/arena"
	"github.com/shunt/shunt/game/fixed"
)

func xy(x, y float64) arena.Point { return arena.Point{X: x, Y: y} }

// mapOf is a floor of 80 by 60 m with some pieces on it.
func mapOf(t testing.TB, change func(*arena.Document), pieces ...arena.Piece) *Map {
	t.Helper()
	d := arena.Document{Name: "Test", Game: "sumo", SpawnRing: xy(30, 20), Pieces: append([]arena.Piece{{Shape: arena.Box, Size: xy(80, 60)}}, pieces...)}
	if change != nil {
		change(&d)
	}
	m, err := Compile(&d)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func on(m *Map, at ...fixed.Vec) *World { return playing(func(r *Rules) { *r = r.WithMap(m) }, at...) }

func closeTo(a, b fixed.Vec) bool { return a.Sub(b).Within(fixed.One / 10) }

func TestTheFormatNamesWhatTheRulesHave(t *testing.T) {
	for _, mode := range Modes() {
		for _, r := range mode.Rulesets() {
			m := mapOf(t, func(d *arena.Document) { d.Game, d.Rules = mode.String(), []string{r.About().ID} })
			if m.Mode() != mode || !slices.Equal(m.Rulesets(), []Ruleset{r}) {
				t.Errorf("%s is read as %v", r.About().ID, m.Rulesets())
			}
		}
	}
	for kind, want := range map[arena.Kind]PieceKind{
		arena.Floor: Floor, arena.Ice: Ice, arena.Shoal: Shoal, arena.Whirlpool: Whirl, arena.Hole: Hole,
		arena.Wall: Wall, arena.Bumper: Bumper, arena.Boost: BoostPad, arena.Conveyor: Conveyor,
	} {
		if PieceKind(kind) != want {
			t.Errorf("%v is kind %d", kind, want)
		}
	}
}

func TestAnExportedArenaPlaysExactlyAsTheBuiltInOne(t *testing.T) {
	for i, rules := range everyRules() {
		if rules.Mutators != 0 {
			continue
		}
		builtIn := rules.Map()
		exported, err := ParseMap(builtIn.Document().Encode())
		if err != nil || exported.ID() != builtIn.ID() || len(builtIn.Warnings()) > 0 {
			t.Fatalf("%s: %v, with warnings %v", rules.label(), err, builtIn.Warnings())
		}
		custom := rules
		custom.Arena, custom.Custom = rules.Mode.Arenas()[0], exported
		a, b := started(rules, 6), started(custom, 6)
		for _, in := range randomInputs(uint64(i), 10*Second) {
			Step(a, &in)
			Step(b, &in)
		}
		if a.Vehicles != b.Vehicles || a.Ball != b.Ball || a.Layout.Wear != b.Layout.Wear {
			t.Errorf("%s plays differently from its file", rules.label())
		}
	}
}

func TestFootballStartsInTheStadiumWhereNobodyFalls(t *testing.T) {
	rules := DefaultRules(Sumo).WithRuleset(Football)
	if back := rules.WithRuleset(Points); rules.Arena != Stadium || rules.Tour || back != DefaultRules(Sumo) {
		t.Fatalf("football is %+v, and then points is %+v", rules, back)
	}
	w := started(rules, Seats)
	for _, in := range randomInputs(1, 60*Second) {
		Step(w, &in)
		if slices.ContainsFunc(w.Events.All(), func(e Event) bool { return e.Kind == Out && e.Cause == Fell }) {
			t.Fatalf("a car fell at tick %d", w.Tick)
		}
	}
	w = started(DefaultRules(Sumo), 1)
	for range arenas {
		if w.Match.Arena = w.nextArena(); w.Match.Arena == Stadium {
			t.Error("a tour for points visits the Stadium")
		}
	}
}

func TestEachKindOfGroundMovesACarAsItShould(t *testing.T) {
	for name, c := range map[string]struct {
		piece arena.Piece
		want  fixed.Vec
	}{
		"a conveyor":  {arena.Piece{Kind: arena.Conveyor, Radius: 20, Angle: 90, Speed: 3}, fixed.V(5, 6)},
		"a turntable": {arena.Piece{Radius: 20, Spin: 45}, fixed.V(0, 5)},
		"a ferry":     {arena.Piece{Radius: 8, Path: arena.Path{Stops: []arena.Point{xy(0, -4)}, Speed: 4, Wait: 0.5}}, fixed.V(5, -4)},
	} {
		w := on(mapOf(t, nil, c.piece), fixed.V(5, 0))
		if run(w, 2*Second); !closeTo(w.Vehicles[0].Pos, c.want) {
			t.Errorf("%s took the car to %v", name, w.Vehicles[0].Pos)
		}
	}
	w := on(mapOf(t, nil, arena.Piece{Kind: arena.Boost, Radius: 4, Speed: 30}), fixed.V(-3, 0))
	if run(w, Second/4); speed(w, 0) < 28 || speed(w, 0) > 30.1 {
		t.Errorf("a boost pad gave %.1f m/s", speed(w, 0))
	}
	w = on(mapOf(t, nil, arena.Piece{Kind: arena.Shoal, Radius: 25}), fixed.V(-20, 0))
	if run(w, 3*Second, Throttle); speed(w, 0) < 4 || speed(w, 0) > 7 {
		t.Errorf("a shoal allows %.1f m/s", speed(w, 0))
	}
	w = on(mapOf(t, nil, arena.Piece{Kind: arena.Whirlpool, Radius: 10}, arena.Piece{Kind: arena.Hole, Radius: 1}), fixed.V(7, 0))
	if out := await(t, w, Out); !out.Pos.Within(fixed.One) {
		t.Errorf("a whirlpool dropped the car at %v", out.Pos)
	}
}

func TestEveryShapeOfWallStopsACarAtFullSpeed(t *testing.T) {
	for name, wall := range map[string]arena.Piece{
		"a thin box":        {Shape: arena.Box, At: xy(10.1, 0), Size: xy(0.2, 30)},
		"a concave polygon": {Shape: arena.Polygon, At: xy(10, 0), Corners: []arena.Point{xy(-1, -15), xy(0, -3), xy(0, 3), xy(-1, 15), xy(2, 0)}},
		"inside an arc":     {Shape: arena.Arc, Radius: 10.1, Sweep: 90, Thickness: 0.2},
		"outside an arc":    {Shape: arena.Arc, At: xy(15, 0), Radius: 4.9, Sweep: 90, Thickness: 0.2, Angle: 180},
	} {
		wall.Kind = arena.Wall
		w := on(mapOf(t, nil, wall), fixed.V(5, 0))
		w.Vehicles[0].Vel.X = maxSpeed
		if bump := await(t, w, Bump); !closeTo(bump.Pos, fixed.V(10, 0)) || w.Vehicles[0].Vel.X >= 0 {
			t.Errorf("%s was hit at %v", name, bump.Pos)
		}
	}
	w := on(mapOf(t, nil, arena.Piece{Kind: arena.Wall, Shape: arena.Arc, Radius: 10, Sweep: 270, Thickness: 1, Angle: 180}), fixed.V(0, 0))
	if run(w, 2*Second, Throttle); w.Vehicles[0].Pos.X < 14*fixed.One {
		t.Errorf("the gap in an arc stopped the car at %v", w.Vehicles[0].Pos)
	}
}

func TestAWallPushesAsItTravelsAndCrumblesWhenHit(t *testing.T) {
	wall := arena.Piece{Kind: arena.Wall, Shape: arena.Box, At: xy(-5, 0), Size: xy(1, 10), Path: arena.Path{Stops: []arena.Point{xy(20, 0)}, Speed: 5}}
	w := on(mapOf(t, nil, wall), fixed.V(0, 0))
	if await(t, w, Bump); speed(w, 0) < 7 || w.Vehicles[0].Vel.X < 0 {
		t.Errorf("the wall gave the car %v", w.Vehicles[0].Vel)
	}
	wall.At, wall.Path, wall.Crumble = xy(5, 0), arena.Path{}, arena.Crumble{After: 1, Back: 2}
	w = on(mapOf(t, nil, wall), fixed.V(0, 0))
	await(t, w, Bump, Throttle)
	for _, stage := range []struct {
		after  Tick
		pieces int
	}{{Second, 2}, {Second, 1}, {2 * Second, 2}} {
		if run(w, stage.after); len(w.Layout.Pieces()) != stage.pieces {
			t.Errorf("at tick %d there are %d pieces", w.Tick, len(w.Layout.Pieces()))
		}
	}
}

func TestAFullRoomStartsApartOnTwoSpawnPoints(t *testing.T) {
	m := mapOf(t, func(d *arena.Document) {
		d.SpawnRing, d.Spawns = arena.Point{}, []arena.Spawn{{At: xy(0, -26), Team: arena.Blue}, {At: xy(0, 20), Team: arena.Orange}}
	}, arena.Piece{Kind: arena.Hole, At: xy(3, 20), Radius: 2})
	w := started(DefaultRules(Sumo).WithRuleset(Football).WithMap(m), Seats)
	for s, v := range w.Vehicles {
		crowded := slices.ContainsFunc(w.Vehicles[:s], func(o Vehicle) bool { return o.Pos.Sub(v.Pos).Within(2 * carRadius) })
		if crowded || !w.Layout.Firm(v.Pos) || (v.Pos.Y < 0) != (v.Team == 1) {
			t.Errorf("seat %d of team %d starts at %v", s, v.Team, v.Pos)
		}
	}
}

func TestNobodyAppearsInAMovingHolesWay(t *testing.T) {
	for name, hole := range map[string]arena.Piece{
		"travelling": {Kind: arena.Hole, At: xy(0, 10), Radius: 2, Path: arena.Path{Stops: []arena.Point{xy(20, 0)}, Speed: 8}},
		"spinning":   {Kind: arena.Hole, Shape: arena.Box, Size: xy(40, 2), Spin: 45},
	} {
		m := mapOf(t, func(d *arena.Document) { d.SpawnRing, d.Spawns = arena.Point{}, []arena.Spawn{{At: xy(10, 10)}} }, hole)
		for wait := Tick(0); wait < 5*Second; wait += Second / 2 {
			w := NewWorld(DefaultRules(Sumo).WithMap(m), 1)
			for range wait {
				Step(&w, new(Inputs))
			}
			w.Enter(0, false)
			for range 2 * Second {
				Step(&w, new(Inputs))
			}
			if v := &w.Vehicles[0]; v.State != Driving || v.Since < 2*Second {
				t.Errorf("a car that came at tick %d fell into the %s hole", wait, name)
			}
		}
	}
}

func TestAShipDoesNotAppearAtAHolesEdge(t *testing.T) {
	for i := range 8 {
		at := fixed.Angle(i * int(fixed.Circle) / 8).Dir().Scale(9 * fixed.One / 2)
		m := mapOf(t, func(d *arena.Document) {
			d.Game, d.SpawnRing, d.Spawns = "ships", arena.Point{}, []arena.Spawn{{At: xy(10, 10)}}
		}, arena.Piece{Kind: arena.Hole, At: xy(10+at.X.Float(), 10+at.Y.Float()), Radius: 4})
		w := NewWorld(DefaultRules(Ships).WithMap(m), 1)
		w.Match.Phase, w.Match.Clock = Playing, 60*Second
		w.Wind.Toward = fixed.V(-1, -1).Angle() // from behind it
		w.Enter(0, false)
		for range 3 * Second / 2 {
			Step(&w, new(Inputs))
		}
		if v := &w.Vehicles[0]; v.State != Driving || v.Since < 3*Second/2 {
			t.Errorf("a ship sailed into a hole at %v from its spawn point", at)
		}
	}
}

func TestAGoalCanStandAnywhereAndCountsOnlyFromTheFront(t *testing.T) {
	m := mapOf(t, func(d *arena.Document) {
		d.Rules, d.Goals = []string{"football"}, []arena.Goal{{Team: arena.Blue, At: xy(0, 10), Angle: 90, Width: 6}}
	})
	for from, want := range map[int]int16{5: 1, 15: 0} {
		w := on(m, fixed.V(-30, -20))
		w.Ball.Pos, w.Ball.Vel = fixed.V(0, from), fixed.Vec{Y: fixed.Num(10-from) * 2 * metrePerSecond}
		if run(w, Second); w.Match.Goals != [2]int16{want, 0} {
			t.Errorf("from %d m the score is %v", from, w.Match.Goals)
		}
	}
}

func TestWarningsNameLikelyMistakes(t *testing.T) {
	football := func(d *arena.Document) { d.Rules = []string{"football"} }
	wall := arena.Piece{Kind: arena.Wall, Shape: arena.Box, At: xy(35, 0), Size: xy(1, 60)}
	breakable := wall
	breakable.Crumble = arena.Crumble{After: 1, Back: 9}
	for want, m := range map[string]*Map{
		"": mapOf(t, football, breakable),
		"goals[1]: the ball cannot reach Blue's goal": mapOf(t, football, wall),
		"pitch: the middle, where the ball starts":    mapOf(t, football, arena.Piece{Kind: arena.Hole, Radius: 2}),
		"spawn_ring: part of the spawn ring is over":  mapOf(t, nil, arena.Piece{Kind: arena.Hole, At: xy(30, 0), Radius: 2}),
		"spawns[1]: this spawn point is over a hole": mapOf(t, func(d *arena.Document) {
			d.SpawnRing, d.Spawns = arena.Point{}, []arena.Spawn{{At: xy(-9, 0)}, {At: xy(9, 0)}}
		}, arena.Piece{Kind: arena.Hole, At: xy(9, 1), Radius: 2}),
		"pieces[1]: a ship cannot sail out": mapOf(t, func(d *arena.Document) { d.Game = "ships" }, arena.Piece{Kind: arena.Whirlpool, Radius: 15}),
	} {
		if got := m.Warnings(); len(got) != min(len(want), 1) || want != "" && !strings.HasPrefix(got[0].Error(), want) {
			t.Errorf("want %q, got %v", want, got)
		}
	}
}

// An arena comes from another player's machine: whatever decodes must be safe to play, under any rules.
func FuzzStepOnAnyArena(f *testing.F) {
	sample, err := os.ReadFile("arena/testdata/v1.bin")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(sample, uint8(2))
	for i, m := range arenas {
		f.Add(m.Binary(), uint8(i))
	}
	// Walls that close on each other at the highest speeds.
	press := arena.Piece{Kind: arena.Bumper, Shape: arena.Box, Size: xy(60, 60), Spin: 54, Path: arena.Path{Stops: []arena.Point{xy(100, 0)}, Speed: 20}}
	other := press
	other.At, other.Spin, other.Path.Stops = xy(40, 0), -54, []arena.Point{xy(-100, 0)}
	for _, mode := range Modes() {
		f.Add(mapOf(f, func(d *arena.Document) { d.Game = mode.String() }, slices.Repeat([]arena.Piece{press, other}, 20)...).Binary(), uint8(1))
	}
	inputs := randomInputs(1, 3*Second)
	f.Fuzz(func(t *testing.T, data []byte, pick uint8) {
		m, err := DecodeMap(data)
		if err != nil {
			return
		}
		rules := DefaultRules(m.Mode()).WithMap(m)
		rules.Ruleset, rules.Round = m.Mode().Rulesets()[int(pick)%len(m.Mode().Rulesets())], 2*Second
		w := started(rules, Seats)
		w.Match.Since = CountdownTicks
		for i := range inputs {
			Step(w, &inputs[i])
			for b := range Bodies {
				if body := w.Body(b); !body.Pos.Within(2000*fixed.One) || !body.Vel.Within(20*fixed.One) {
					t.Fatalf("at tick %d body %d is %+v", w.Tick, b, body)
				}
			}
		}
		again, err := decode(encode(w))
		if err != nil || !again.ResolveMap(m) || again.Checksum() != w.Checksum() || again.Layout != w.Layout {
			t.Fatalf("the world does not survive encoding: %v", err)
		}
	})
}
