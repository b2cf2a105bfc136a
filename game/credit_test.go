package game

import (
	"testing"

	"github.com/shunt/shunt/game/fixed"
)

func TestAParkedCarThatIsDrivenIntoEarnsNothing(t *testing.T) {
	for name, test := range map[string]struct {
		before, during Input // what the other driver presses
		away           bool
		want           [2]int16
	}{
		"never driven":     {want: [2]int16{-1, 0}},
		"only steered":     {during: Input(0).WithSteer(1), want: [2]int16{-1, 0}},
		"driven, stopped":  {before: Throttle, want: [2]int16{-1, 0}},
		"line down":        {during: Brake, away: true, want: [2]int16{-1, 0}},
		"reversing at you": {during: Brake, want: [2]int16{0, 1}},
	} {
		t.Run(name, func(t *testing.T) {
			w := playing(nil, fixed.V(-6, 0), fixed.V(0, 0))
			run(w, 5, 0, test.before)
			run(w, 2*Second)
			w.Vehicles[1].Away = test.away
			await(t, w, Hit, Throttle, test.during)
			run(w, 10, Throttle)
			w.Vehicles[0].Pos = fixed.V(0, 40)
			await(t, w, Out)
			wantScores(t, w, test.want[:]...)
		})
	}
}

func TestACoastingCarStillEarnsItsKnockout(t *testing.T) {
	w := playing(nil, fixed.V(-12, 0), fixed.V(-2, 0))
	run(w, Second/2, Boost)
	await(t, w, Hit)
	w.Vehicles[1].Pos = fixed.V(0, 40)
	await(t, w, Out)
	wantScores(t, w, 1, 0)
}

func TestAPlayerWhoTouchesNoKeyNeverScores(t *testing.T) {
	for i, rules := range everyRules() {
		if rules.Ruleset == LastCar { // where outlasting others is the game
			continue
		}
		rules.Round = 45 * Second
		w := started(rules, Seats)
		for _, in := range randomInputs(uint64(i), rules.Round) {
			clear(in[:Seats/2])
			Step(w, &in)
			for s, v := range w.Vehicles[:Seats/2] {
				if v.Score > 0 || v.Toucher < Seats/2 {
					t.Fatalf("%s: idle seat %d has %d points, and was touched by seat %d", rules.label(), s, v.Score, v.Toucher)
				}
			}
		}
	}
}
