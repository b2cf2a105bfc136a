package game

import (
	"testing"

	"github.com/shunt/shunt/game/fixed"
)

// battle is a round in the open middle of the Cays, with the wind blowing down the screen.
type battle struct {
	World
	in     Inputs
	events []Event
}

// berth is where a ship lies, in metres, with its sails furled and its guns loaded.
type berth struct {
	x, y  int
	angle fixed.Angle
}

func newBattle(ruleset Ruleset, set []Mutator, berths ...berth) *battle {
	rules := DefaultRules(Ships)
	rules.Ruleset = ruleset
	for _, m := range set {
		rules.Mutators = rules.Mutators.With(m, true)
	}
	b := &battle{World: NewWorld(rules, 1)}
	for s := range berths {
		b.Enter(Seat(s), false)
	}
	b.StartMatch()
	b.run(CountdownTicks)
	b.Wind = Wind{fixed.Quarter, fixed.Quarter}
	for s, at := range berths {
		v := &b.Vehicles[s]
		v.Pos, v.Angle, v.Ship = fixed.V(at.x, at.y), at.angle, Ship{}
	}
	return b
}

func (b *battle) run(ticks Tick) {
	for range ticks {
		Step(&b.World, &b.in)
		b.events = append(b.events, b.Events.All()...)
	}
}

// volley has seat 0 fire to starboard once, and waits for the balls to land.
func (b *battle) volley() {
	b.in[0] = StarboardGuns
	b.run(1)
	b.in[0] = 0
	b.run(FlightTicks)
}

func (b *battle) seen(kind EventKind) (list []Event) {
	for _, ev := range b.events {
		if ev.Kind == kind {
			list = append(list, ev)
		}
	}
	return list
}

// abeam puts seat 1 ten metres to starboard of seat 0.
func abeam() []berth { return []berth{{5, -5, fixed.Quarter}, {-5, -5, fixed.Quarter}} }

func TestShipsSailBestAcrossTheWindAndCrawlIntoIt(t *testing.T) {
	speed := func(heading fixed.Angle) fixed.Num {
		b := newBattle(FreeForAll, nil, berth{0, 0, heading})
		plan := make([]Input, 8*Second)
		for i := range plan {
			plan[i] = MakeSail
		}
		return b.Foresee(0, plan).Vel.Len()
	}
	across, down, up := speed(0), speed(fixed.Quarter), speed(fixed.Half+fixed.Quarter)
	if across <= down || down <= 2*up || up <= metrePerSecond {
		t.Errorf("speeds across, down and up the wind are %v, %v and %v", across, down, up)
	}
}

func TestAShipKeepsItsSailsUntilTheyAreFurledOrItsCaptainIsAway(t *testing.T) {
	b := newBattle(FreeForAll, nil, berth{-20, 0, 0})
	v := &b.Vehicles[0]
	b.in[0] = MakeSail
	b.run(Second)
	b.in[0] = 0
	if b.run(Second); v.Ship.Sail != fixed.One {
		t.Fatalf("sail is %v", v.Ship.Sail)
	}
	v.Away = true
	if b.run(12 * Second); v.Vel != (fixed.Vec{}) {
		t.Fatalf("still moving at %v", v.Vel)
	}
	b.in[0] = Furl
	if b.run(Second); v.Vel.X >= 0 {
		t.Errorf("rowing astern gives %v", v.Vel)
	}
}

func TestForeseeMatchesStepInOpenWater(t *testing.T) {
	b := newBattle(FreeForAll, []Mutator{Gale}, berth{0, 0, 0})
	plan := make([]Input, Second)
	for i := range plan {
		plan[i] = MakeSail.WithSteer(-MaxSteer)
	}
	want := b.Foresee(0, plan)
	b.in[0] = plan[0]
	if b.run(Second); b.Vehicles[0].Body != want.Body {
		t.Errorf("sailed to %+v, foresaw %+v", b.Vehicles[0].Body, want.Body)
	}
}

func TestAVolleyNeverChangesInFlight(t *testing.T) {
	b := newBattle(FreeForAll, nil, berth{0, 0, fixed.Quarter})
	b.in[0] = PortGuns | MakeSail
	b.run(1)
	guns := &b.Vehicles[0].Ship.Guns[Port]
	fired := guns.Volley
	if b.run(FlightTicks - 1); guns.Volley.Origin != fired.Origin || guns.Volley.Vel != fired.Vel || guns.Volley.Live == 0 {
		t.Errorf("%+v became %+v", fired, guns.Volley)
	}
	if b.run(1); guns.Volley != (Volley{}) {
		t.Errorf("%+v is still in the air", guns.Volley)
	}
}

func TestGunsFireOnlyWhenLoaded(t *testing.T) {
	b := newBattle(FreeForAll, nil, berth{0, 0, 0})
	b.in[0] = PortGuns
	b.run(2 * b.ReloadTicks())
	if port, starboard := len(b.seen(FirePort)), len(b.seen(FireStarboard)); port != 2 || starboard != 0 {
		t.Errorf("%d volleys to port and %d to starboard", port, starboard)
	}
	if fast := newBattle(FreeForAll, []Mutator{PowderMonkeys}).ReloadTicks(); fast >= b.ReloadTicks() || fast <= FlightTicks {
		t.Errorf("powder monkeys reload in %d ticks", fast)
	}
}

func TestFourFullBroadsidesSinkAShipWhichComesBackWhole(t *testing.T) {
	b := newBattle(FreeForAll, nil, abeam()...)
	victim := &b.Vehicles[1]
	for range 4 {
		b.run(b.ReloadTicks())
		b.volley()
	}
	if outs := b.seen(Out); len(outs) != 1 || outs[0].Other != 0 || outs[0].Cause != Shot || b.Vehicles[0].Score != 1 {
		t.Fatalf("sinkings %+v, damage %v", outs, victim.Ship.Damage)
	}
	if b.run(4 * Second); victim.State != Driving || victim.Ship.Damage != 0 || victim.Shield == 0 {
		t.Errorf("came back as %+v", victim)
	}
}

func TestARakingBallDoesMoreHarm(t *testing.T) {
	side, bow := newBattle(FreeForAll, nil, abeam()...), newBattle(FreeForAll, nil, abeam()...)
	bow.Vehicles[1].Angle = 0
	side.volley()
	bow.volley()
	if raked, plain := bow.seen(Struck)[0].Force, side.seen(Struck)[0].Force; raked <= plain {
		t.Errorf("a rake does %v and a plain hit %v", raked, plain)
	}
}

func TestIslandsStopShot(t *testing.T) {
	b := newBattle(FreeForAll, nil, berth{29, 7, fixed.Quarter}, berth{13, 7, fixed.Quarter})
	if b.volley(); len(b.seen(Struck)) > 0 {
		t.Errorf("struck through an island: %+v", b.seen(Struck))
	}
}

func TestFleetsSpareFriendsAndScoreAsOne(t *testing.T) {
	b := newBattle(Fleets, nil, append(abeam(), berth{0, -5, fixed.Quarter})...)
	b.Vehicles[1].Ship.Damage = 99 * percent
	b.volley()
	if b.Vehicles[2].Ship.Damage != 0 || b.Match.Goals != [2]int16{1, 0} || b.Vehicles[0].Score != 1 {
		t.Errorf("friend's damage %v, sinkings %v", b.Vehicles[2].Ship.Damage, b.Match.Goals)
	}
}

func TestARamHurtsTheShipStruckMost(t *testing.T) {
	ram := func(set ...Mutator) *battle {
		b := newBattle(FreeForAll, set, berth{-20, 0, 0}, berth{3, 0, fixed.Quarter})
		b.in[0] = MakeSail
		b.run(5 * Second)
		return b
	}
	b := ram()
	if own, theirs := b.Vehicles[0].Ship.Damage, b.Vehicles[1].Ship.Damage; own == 0 || theirs < 3*own {
		t.Errorf("the rammer took %v and its victim %v", own, theirs)
	}
	if outs := ram(IronRams).seen(Out); len(outs) != 1 || outs[0].Cause != Rammed {
		t.Errorf("iron rams sank %+v", outs)
	}
}

func TestLandHoldsAShipAndCanWreckIt(t *testing.T) {
	for _, start := range []berth{{4, 7, 0}, {-32, 0, fixed.Half}} { // for an island, and for the reef
		b := newBattle(FreeForAll, nil, start)
		b.Vehicles[0].Ship.Damage, b.in[0] = 99*percent, MakeSail
		b.run(5 * Second)
		outs := b.seen(Out)
		if len(outs) != 1 || outs[0].Cause != Wrecked || b.Vehicles[0].Score != -1 || !b.Layout.Firm(outs[0].Pos) {
			t.Errorf("from %v: %+v", start, outs)
		}
	}
}

func TestTheMaelstromSwallowsAShipThatDrifts(t *testing.T) {
	b := newBattle(FreeForAll, nil, berth{8, 0, 0})
	b.Match.Arena = Maelstrom
	b.loadArena()
	b.run(5 * Second)
	if outs := b.seen(Out); len(outs) != 1 || outs[0].Cause != Fell {
		t.Errorf("sinkings: %+v", outs)
	}
}

func TestEverySeaHasRoomAtEverySpawnPoint(t *testing.T) {
	for _, a := range Ships.Arenas() {
		w := World{Layout: a.Preview()}
		for home := range uint8(spawnPoints) {
			p := w.SpawnPoint(home)
			ahead, _ := p.Neg().Unit()
			if w.Layout.Obstacle(p.Add(ahead.Scale(ShipKeel)), ShipKeel+ShipBeam) != nil || !w.Layout.Pieces()[0].Near(p, -ShipKeel-ShipBeam) {
				t.Errorf("%s: point %d is hemmed in", a.About().ID, home)
			}
		}
	}
}

func TestShipMutatorsTearBlastAndMend(t *testing.T) {
	b := newBattle(FreeForAll, []Mutator{ChainShot}, abeam()...)
	b.Vehicles[1].Ship.Sail = fixed.One / 4
	if b.volley(); b.Vehicles[1].Ship.Sail != 0 {
		t.Errorf("chain shot left %v of sail", b.Vehicles[1].Ship.Sail)
	}
	b = newBattle(FreeForAll, []Mutator{PowderKegs, Plunder}, berth{10, -5, fixed.Quarter}, abeam()[1], berth{-11, -5, fixed.Quarter})
	b.Vehicles[0].Ship.Damage, b.Vehicles[1].Ship.Damage = 50*percent, 99*percent
	if b.volley(); b.Vehicles[0].Ship.Damage != 0 || b.Vehicles[2].Ship.Damage < 50*percent {
		t.Errorf("the victor has %v of damage, and the neighbour %v", b.Vehicles[0].Ship.Damage, b.Vehicles[2].Ship.Damage)
	}
}

func TestInSuddenDeathOneHitDecidesTheBattle(t *testing.T) {
	b := newBattle(FreeForAll, nil, abeam()...)
	b.Match.Clock = 1
	b.run(Second)
	if b.volley(); len(b.seen(SuddenDeath)) != 1 || b.Match.Winners != 1 || b.Layout.Scale != fixed.One {
		t.Errorf("match: %+v", b.Match)
	}
}

func TestOwnShotShowsAtOnceButItsHarmWaitsForTheHost(t *testing.T) {
	b := newBattle(FreeForAll, nil, abeam()...)
	b.Vehicles[1].Ship.Damage = 90 * percent
	confirmed := b.World
	b.in[0] = StarboardGuns
	b.run(1)
	shown := b.World
	if shown.Withhold(&confirmed); shown.Vehicles[0].Ship.Guns[Starboard].Volley.Live == 0 || FireStarboard.Outcome() {
		t.Error("the shot is withheld")
	}
	b.run(Second / 2)
	shown = b.World
	shown.Withhold(&confirmed)
	if v := shown.Vehicles[1]; len(b.seen(Out)) != 1 || v.State != Driving || v.Ship.Damage != 90*percent || !Struck.Outcome() {
		t.Errorf("shown before it is confirmed: %+v", v)
	}
}
