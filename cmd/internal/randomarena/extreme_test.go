package randomarena

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/arena"
	"github.com/shunt/shunt/game/bot"
	"github.com/shunt/shunt/game/fixed"
	"github.com/shunt/shunt/game/replay"
	"github.com/shunt/shunt/game/room"
)

// extreme draws an arena whose numbers are at their limits, which changing bytes at random seldom reaches.
func extreme(t *rapid.T) *game.Map {
	of := func(values ...float64) float64 { return rapid.SampledFrom(values).Draw(t, "number") }
	place := func() arena.Point { return arena.Point{X: of(0, -100, 100, 0.001, 7), Y: of(0, -100, 100, -3)} }
	mode := rapid.SampledFrom(game.Modes()).Draw(t, "mode")
	d := arena.Document{
		Name: "Extreme", Game: mode.String(), SpawnRing: arena.Point{X: of(1, 10, 100), Y: of(1, 10, 100)},
		Pitch:  arena.Pitch{Size: arena.Point{X: of(8, 200), Y: of(8, 200)}, Round: of(0, 4)},
		Goals:  []arena.Goal{{Team: arena.Blue, At: place(), Angle: of(0, 45), Width: of(4, 40)}},
		Pieces: []arena.Piece{{Radius: of(100, 10, 0.1)}},
	}
	for range rapid.IntRange(1, 12).Draw(t, "pieces") {
		p := arena.Piece{
			Kind: arena.Kind(rapid.IntRange(0, int(arena.Conveyor)).Draw(t, "kind")), Shape: arena.Shape(of(0, 1, 2, 3)), At: place(), Angle: of(0, 45, -360),
			Radius: of(0.1, 6, 100), Size: arena.Point{X: of(0.2, 9, 200), Y: of(0.2, 9, 200)}, Sweep: of(1, 180, 360), Thickness: of(0.2, 12, 200),
			Corners: []arena.Point{{X: of(-0.001, -141)}, {X: of(0.001, 141)}, {X: of(0, 141), Y: of(0.001, 141)}},
			Speed:   of(0.1, 40), Spin: of(0, 0, -11, 22, 360),
		}
		if of(0, 1) == 1 {
			p.Path = arena.Path{Stops: []arena.Point{place()}, Speed: of(0.1, 20), Wait: of(0, 60)}
		}
		if of(0, 1) == 1 {
			p.Crumble = arena.Crumble{After: of(0.1, 60), Back: of(0.1, 600)}
		}
		copies := int(of(1, 1, 20))
		for range copies {
			d.Pieces = append(d.Pieces, p)
		}
		if d.Check() != nil {
			d.Pieces = d.Pieces[:len(d.Pieces)-copies]
		}
	}
	return (&generator{doc: d}).compile()
}

func TestNothingOverflowsOnAnArenaAtItsLimits(t *testing.T) {
	if testing.Short() {
		t.Skip("plays a hundred rounds")
	}
	rapid.Check(t, func(t *rapid.T) {
		rules := rulesOn(extreme(t))
		rules.Ruleset, rules.Round = rapid.SampledFrom(rules.Mode.Rulesets()).Draw(t, "rules"), 2*game.Second
		for _, m := range rules.Ruleset.Mutators() {
			rules.Mutators = rules.Mutators.With(m, rapid.Bool().Draw(t, "mutator"))
		}
		state := room.NewState(rules, room.DefaultSettings(), 1)
		w, driver, tape := &state.World, bot.New(room.Hard, 1), new(replay.Tape)
		for s := range game.Seat(4) {
			w.Enter(s, false)
		}
		w.StartMatch()
		w.Match.Since = game.CountdownTicks
		for range 3 * game.Second {
			game.Step(w, &game.Inputs{driver.Drive(w, 0), game.Throttle, game.Throttle.WithSteer(1)})
			tape.Add(&state)
			for b := range game.Bodies {
				if body := w.Body(b); !body.Pos.Within(2000*fixed.One) || !body.Vel.Within(20*fixed.One) {
					t.Fatalf("at tick %d body %d is %+v, on %s", w.Tick, b, body, rules.Custom.Document().Encode())
				}
			}
		}
		if _, err := replay.Parse(tape.File()); err != nil {
			t.Fatal(err)
		}
	})
}
