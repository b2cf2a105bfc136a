package game

import (
	"slices"
	"testing"

	"github.com/shunt/shunt/game/fixed"
)

// playing is a round that has just begun, with the first cars at the given places, facing right.
func playing(change func(*Rules), at ...fixed.Vec) *World {
	rules := DefaultRules(Sumo)
	if change != nil {
		change(&rules)
	}
	w := started(rules, Seat(len(at)))
	run(w, CountdownTicks)
	for s, p := range at {
		w.Vehicles[s].Pos, w.Vehicles[s].Angle = p, 0
	}
	return w
}

func with(m Mutator) func(*Rules) { return func(r *Rules) { r.Mutators = r.Mutators.With(m, true) } }

func run(w *World, ticks Tick, held ...Input) {
	var in Inputs
	copy(in[:], held)
	for range ticks {
		Step(w, &in)
	}
}

// await steps until an event of that kind.
func await(t *testing.T, w *World, kind EventKind, held ...Input) Event {
	t.Helper()
	for range 2*w.Rules.Round + ScoreboardTicks {
		run(w, 1, held...)
		for _, ev := range w.Events.All() {
			if ev.Kind == kind {
				return ev
			}
		}
	}
	t.Fatalf("no event of kind %d", kind)
	return Event{}
}

func wantScores(t *testing.T, w *World, want ...int16) {
	t.Helper()
	for s, score := range want {
		if got := w.Vehicles[s].Score; got != score {
			t.Errorf("seat %d has %d, want %d", s, got, score)
		}
	}
}

func speed(w *World, s Seat) float64 { return w.Vehicles[s].Vel.Len().Float() * float64(Second) }

func TestNobodyMovesDuringTheCountdown(t *testing.T) {
	w := started(DefaultRules(Sumo), 1)
	start := w.Vehicles[0].Pos
	await(t, w, Go, Throttle|Boost)
	if w.Vehicles[0].Pos != start || w.Tick != CountdownTicks {
		t.Fatalf("at tick %d the car is at %v, from %v", w.Tick, w.Vehicles[0].Pos, start)
	}
}

func TestThePedalsDoWhatTheySay(t *testing.T) {
	after := func(in Input) *World {
		w := playing(nil, fixed.V(-12, 0))
		w.Vehicles[0].Vel.X = 8 * metrePerSecond
		run(w, Second/2, in)
		return w
	}
	brake, coast, throttle, boost := speed(after(Brake), 0), speed(after(0), 0), speed(after(Throttle), 0), speed(after(Boost), 0)
	if brake >= coast || coast >= 8 || throttle <= 8 || boost <= 13 {
		t.Errorf("from 8 m/s: brake %.1f, coast %.1f, throttle %.1f, boost %.1f", brake, coast, throttle, boost)
	}
	slip := func(in Input) fixed.Turn {
		v := after(in).Vehicles[0]
		return v.Vel.Angle().To(v.Angle)
	}
	right := Throttle.WithSteer(MaxSteer)
	if gripping, drifting := slip(right), slip(right|Drift); gripping <= 0 || drifting < gripping*3/2 {
		t.Errorf("the nose leads by %d gripping and %d drifting", gripping, drifting)
	}
}

func TestFallingUnaidedCostsAPointAndTheCarComesBack(t *testing.T) {
	w := playing(nil, fixed.V(10, 0), fixed.V(-10, 0))
	if out := await(t, w, Out, Throttle); out.Seat != 0 || out.Other != NoSeat || out.Cause != Fell {
		t.Fatalf("got %+v", out)
	}
	wantScores(t, w, -1, 0)
	life := w.Vehicles[0].Life
	await(t, w, Spawn)
	if v := w.Vehicles[0]; v.State != Driving || v.Life == life || !w.Layout.Firm(v.Pos) || v.Shield == 0 {
		t.Fatalf("came back as %+v", v)
	}
}

func TestAKnockoutGoesToTheLastCarToTouch(t *testing.T) {
	w := playing(nil, fixed.V(2, 0), fixed.V(12, 0))
	await(t, w, Hit, Boost)
	if out := await(t, w, Out, Brake); out.Seat != 1 || out.Other != 0 {
		t.Fatalf("got %+v", out)
	}
	wantScores(t, w, 1, 0)
}

func TestAnOldTouchEarnsNothing(t *testing.T) {
	w := playing(nil, fixed.V(-5, 0), fixed.V(0, 0))
	await(t, w, Hit, Throttle)
	run(w, creditTicks+Second)
	await(t, w, Out, 0, Throttle)
	wantScores(t, w, 0, -1)
}

func TestKnockBackFollowsSpeedAndAngle(t *testing.T) {
	knock := func(metres fixed.Num, facing fixed.Angle, change func(*Rules)) float64 {
		w := playing(change, fixed.V(-4, 0), fixed.V(0, 0))
		w.Vehicles[0].Pos.X = -2*w.handling(0).radius - fixed.One/20
		w.Vehicles[0].Vel.X, w.Vehicles[0].Angle = metres*metrePerSecond, facing
		await(t, w, Hit)
		return speed(w, 1)
	}
	slow, fast, sideways := knock(6, 0, nil), knock(12, 0, nil), knock(12, fixed.Quarter, nil)
	if fast < 1.8*slow || sideways > 0.8*fast {
		t.Errorf("slow %.1f, fast %.1f, fast and sideways %.1f m/s", slow, fast, sideways)
	}
	for _, m := range []Mutator{Rubber, Heavyweights} {
		if got := knock(12, 0, with(m)); got < 1.2*fast {
			t.Errorf("%s knocks to %.1f m/s, and stock to %.1f", m.About().ID, got, fast)
		}
	}
}

func TestBoostWarnsAndThenBlowsUp(t *testing.T) {
	w := playing(nil, fixed.V(0, 0), fixed.V(0, 5))
	warned := Tick(0)
	for w.Vehicles[0].State == Driving && w.Match.Since < 5*Second {
		w.Vehicles[0].Pos = fixed.Vec{} // on a treadmill
		if run(w, 1, Boost); w.Vehicles[0].Car.Heat >= HeatWarning {
			warned++
		}
	}
	if v := w.Vehicles[0]; v.State != Falling || v.Cause != Overheated || warned < Second/2 {
		t.Fatalf("state %d, cause %d, after %d ticks of warning", v.State, v.Cause, warned)
	}
	wantScores(t, w, -1)
	if speed(w, 1) < 5 {
		t.Error("the blast did not move the neighbour")
	}
}

func TestADriverWhoIsAwayLosesNothingAndIsNotFarmed(t *testing.T) {
	w := playing(nil, fixed.V(20, 0), fixed.V(0, 0))
	w.Vehicles[0].Away = true
	run(w, 10*Second)
	wantScores(t, w, 0)
	if w.Vehicles[0].State != Waiting {
		t.Fatalf("state %d", w.Vehicles[0].State)
	}
	w.Vehicles[0].Away = false
	await(t, w, Spawn)
}

func TestTheLeaderWinsWhenTimeIsUp(t *testing.T) {
	w := playing(func(r *Rules) { r.Round, r.Rounds = 5*Second, 2 }, fixed.V(20, 0), fixed.V(0, 0))
	await(t, w, RoundEnd)
	if w.Tick != CountdownTicks+5*Second || w.Match.Winners != 1<<1 || w.Standings()[0] != 1 {
		t.Fatalf("tick %d: %+v", w.Tick, w.Match)
	}
	await(t, w, Go)
	if w.Match.Round != 2 || w.Match.Arena == w.Rules.Arena || w.Vehicles[0].Total != -1 || w.Vehicles[1].Wins != 1 {
		t.Fatalf("second round: %+v", w.Match)
	}
	wantScores(t, w, 0, 0)
}

func TestATieGoesToSuddenDeathOnAShrinkingFloor(t *testing.T) {
	w := playing(func(r *Rules) { r.Round = 10 * Second }, fixed.V(10, 0), fixed.V(0, 0))
	await(t, w, SuddenDeath)
	await(t, w, RoundEnd)
	if w.Match.Winners != 1<<1 || w.Layout.Scale > 70*percent {
		t.Fatalf("winners %b at scale %v", w.Match.Winners, w.Layout.Scale.Float())
	}
}

func TestTheLastCarStandingWinsAndTheFallenHaunt(t *testing.T) {
	w := playing(func(r *Rules) { r.Ruleset = LastCar }, fixed.V(44, 0), fixed.V(0, 0), fixed.V(36, 0))
	w.Enter(3, false)
	run(w, FallTicks+modes[Sumo].respawn+2)
	if w.Vehicles[0].State != Ghost || w.Vehicles[3].State == Driving {
		t.Fatalf("the fallen is in state %d and the latecomer in %d", w.Vehicles[0].State, w.Vehicles[3].State)
	}
	w.Vehicles[0].Pos = fixed.V(35, 0)
	await(t, w, Gust, Boost)
	if out := await(t, w, Out); out.Seat != 2 || out.Other != 0 || w.Match.Winners != 1<<1 {
		t.Fatalf("got %+v, and winners %b", out, w.Match.Winners)
	}
}

func TestAGoalCountsForTheTeamAndTheBallComesBack(t *testing.T) {
	w := playing(func(r *Rules) { r.Ruleset, r.Round = Football, 8*Second }, fixed.V(-6, 0), fixed.V(0, 10))
	await(t, w, Kick, Throttle)
	if goal := await(t, w, Goal); goal.Team != 0 || goal.Seat != 0 || w.Match.Goals != [2]int16{1, 0} {
		t.Fatalf("got %+v, and goals %v", goal, w.Match.Goals)
	}
	await(t, w, RoundEnd)
	if w.Match.Winners != 1<<0 || w.Ball.Pos != (fixed.Vec{}) {
		t.Fatalf("winners %b, ball at %v", w.Match.Winners, w.Ball.Pos)
	}
}

func TestTheBombPassesOnAHitAndCreditsThePasser(t *testing.T) {
	w := playing(with(HotPotato), fixed.V(-6, 0), fixed.V(0, 0))
	first := await(t, w, Pass).Seat
	if second := await(t, w, Pass, Throttle, Brake); second.Other != first || second.Seat == first {
		t.Fatalf("seat %d had it, then %+v", first, second)
	}
	w.Vehicles[0].Body, w.Vehicles[1].Body = Body{Pos: fixed.V(-8, 0)}, Body{Pos: fixed.V(8, 0)}
	if out := await(t, w, Out); out.Cause != Bombed || out.Other != first {
		t.Fatalf("got %+v", out)
	}
}

func TestTheFlagScoresUntilItIsStolen(t *testing.T) {
	w := playing(with(KingOfTheFlag), fixed.V(-8, 0), fixed.V(0, 0))
	run(w, 1, 0, Throttle)
	await(t, w, FlagPoint)
	wantScores(t, w, 0, 1)
	if pass := await(t, w, Pass, Throttle); pass.Seat != 0 || w.Flag.Holder != 0 {
		t.Fatalf("got %+v", pass)
	}
}

func TestAPickupsPowerLastsAWhile(t *testing.T) {
	w := playing(with(PowerUps), fixed.V(0, 0))
	w.Pickups[0] = Pickup{Power: Anvil}
	await(t, w, Collect, Throttle)
	heavy := w.handling(0).mass
	w.Vehicles[0].Pos = fixed.V(14, 0) // out of reach of the next ones
	run(w, powerTicks)
	if heavy <= defaultHandling().mass || w.handling(0).mass != defaultHandling().mass {
		t.Fatalf("mass %v with the anvil and %v after", heavy, w.handling(0).mass)
	}
}

func TestNitroIsFasterAndIceSlidesFurther(t *testing.T) {
	after := func(change func(*Rules), in Input, start fixed.Vec) float64 {
		w := playing(change, fixed.V(-10, 0))
		w.Vehicles[0].Vel = start
		run(w, Second/2, in)
		return speed(w, 0)
	}
	if stock, nitro := after(nil, Boost, fixed.Vec{}), after(with(Nitro), Boost, fixed.Vec{}); nitro < 1.3*stock {
		t.Errorf("boost reaches %.1f m/s, and with nitro %.1f", stock, nitro)
	}
	sliding := fixed.Vec{Y: 8 * metrePerSecond}
	stock := after(nil, 0, sliding)
	for name, change := range map[string]func(*Rules){"mutator": with(BlackIce), "rink": func(r *Rules) { r.Arena = Rink }} {
		if ice := after(change, 0, sliding); ice < 2*stock {
			t.Errorf("a slide keeps %.1f m/s, and on the %s's ice %.1f", stock, name, ice)
		}
	}
}

func TestEachArenaHasItsHazard(t *testing.T) {
	in := func(a Arena, at fixed.Vec) *World { return playing(func(r *Rules) { r.Arena = a }, at) }
	if out := await(t, in(Potholes, fixed.V(2, 4)), Out, Throttle); out.Pos.X > 9*fixed.One {
		t.Errorf("drove over a pothole, to %v", out.Pos)
	}
	w := in(Pinball, fixed.V(3, 4))
	if await(t, w, Bounce, Throttle); w.Vehicles[0].Vel.X > -bumperSpeed*9/10 {
		t.Errorf("a bumper returned the car at %.1f m/s", speed(w, 0))
	}
	w = in(Sweeper, fixed.V(8, 0))
	if await(t, w, Bump); speed(w, 0) < 4 {
		t.Errorf("the arm swept the car at %.1f m/s", speed(w, 0))
	}
	w = in(Crumble, fixed.V(0, 0))
	await(t, w, Out)
	if run(w, 4*Second); w.Layout.Ground(fixed.Vec{}) == nil {
		t.Error("the tile did not come back")
	}
}

func TestAPredictedFallIsWithheld(t *testing.T) {
	predicted := playing(nil, fixed.V(14, 0))
	confirmed := *predicted
	await(t, predicted, Out, Throttle)
	at := predicted.Vehicles[0].Pos
	predicted.Withhold(&confirmed)
	if v := predicted.Vehicles[0]; v.State != Driving || v.Score != 0 || v.Pos != at {
		t.Fatalf("shown as %+v", v)
	}
}

func TestInputsKeepTheirSteeringAndButtons(t *testing.T) {
	valid := 0
	for in := range 256 {
		if Input(in).Valid() {
			valid++
		}
	}
	if want := 16 * (2*MaxSteer + 1); valid != want {
		t.Errorf("%d valid inputs, want %d", valid, want)
	}
	if in := Boost.WithSteer(-99); in.Steer() != -MaxSteer || !in.Has(Boost) || in.Has(Throttle) {
		t.Errorf("got %08b", in)
	}
}

func TestWhoeverTakesASeatInheritsNoBombOrFlag(t *testing.T) {
	w := playing(nil, fixed.V(-5, 0), fixed.V(5, 0))
	w.Bomb, w.Flag.Holder = Bomb{Holder: 1, from: 0, Fuse: 1}, 1
	w.Exit(1)
	w.Enter(1, false)
	if w.Bomb.Holder != NoSeat || w.Flag.Holder != NoSeat {
		t.Fatalf("the newcomer has %+v and %+v", w.Bomb, w.Flag)
	}
}

func TestTheFlagIsOfferedOnlyWhereItsPointsWinTheRound(t *testing.T) {
	for _, ruleset := range Sumo.Rulesets() {
		rules := DefaultRules(Sumo)
		rules.Ruleset, rules.Mutators = ruleset, Mutators(0).With(KingOfTheFlag, true)
		valid, listed := rules.Check() == nil, slices.Contains(ruleset.Mutators(), KingOfTheFlag)
		if want := ruleset == Points; valid != want || listed != want {
			t.Errorf("in %s the flag is valid: %v, and listed: %v", ruleset.About().ID, valid, listed)
		}
	}
}
