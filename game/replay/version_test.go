package replay

import (
	"fmt"
	"hash/crc32"
	"slices"
	"strings"
	"testing"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/fixed"
	"github.com/shunt/shunt/game/room"
)

// Files of version 1 exist. If one of these has to change, give version 1 a
// reader of its own, with these values, and write a version 2.
func TestWhatVersion1RestsOnHasNotChanged(t *testing.T) {
	if version1Channels != 958 || game.Seats != 16 || game.Second != 60 || fixed.One != 1<<16 || room.MaxName < 24 || room.Colours < 16 {
		t.Error("a size or a unit has changed")
	}
	var ids []string
	for _, mode := range game.Modes() {
		for _, ruleset := range mode.Rulesets() {
			ids = append(ids, mode.String()+"/"+ruleset.About().ID)
		}
	}
	for id := range strings.FieldsSeq("sumo/points sumo/last-car sumo/football ships/free-for-all ships/fleets") {
		if !slices.Contains(ids, id) {
			t.Errorf("replays of %s would no longer open", id)
		}
	}
}

func TestVersion1SamplesLookTheSameAtEveryTick(t *testing.T) {
	for mode, want := range map[string]uint32{"sumo": 0x64b3ee0, "ships": 0x60a13e2a} {
		r, sum := parse(t, sample(t, mode)), crc32.NewIEEE()
		var state room.State
		for at := range int(r.Length) {
			r.At(Time(at), &state)
			w := &state.World
			fmt.Fprint(sum, int(w.Match.Phase), w.Match.Clock, w.Match.Goals, w.Match.Winners, w.Wind.Toward, w.Layout.Scale)
			for _, v := range w.Vehicles[:4] {
				guns := &v.Ship.Guns[game.Port]
				fmt.Fprint(sum, v.Pos, v.Vel, v.Angle, int(v.State), v.Input, v.Score, v.Car.Heat, v.Ship.Sail, v.Ship.Damage, guns.Reload, guns.Volley.Origin)
			}
			for _, p := range w.Layout.Pieces() {
				fmt.Fprint(sum, int(p.Kind), p.Center, p.Half, p.Round, p.Angle)
			}
		}
		for _, ev := range r.Events(nil, -1, r.Length) {
			fmt.Fprint(sum, int(ev.Kind), ev.Seat, ev.Other, int(ev.Cause), ev.Pos, ev.Force)
		}
		if got := sum.Sum32(); got != want {
			t.Errorf("%s plays as %#x", mode, got)
		}
	}
}

func TestAnEventOfALaterReleaseIsPassedOver(t *testing.T) {
	state := seated(game.DefaultRules(game.Sumo), 2)
	var e encoder
	e.add(state)
	known := eventKinds
	eventKinds = append(slices.Clone(known), 63)
	e.add(state)
	e.frame.events = []frameEvent{{Event: game.Event{Kind: 63}}, {Event: game.Event{Kind: game.Beep}}}
	block := e.open()
	eventKinds = known
	r := parse(t, fileOfVersion(version, new(compressor), block))
	if got := r.Events(nil, 0, r.Length); len(got) != 1 || got[0].Kind != game.Beep {
		t.Errorf("got %+v", got)
	}
}

func TestTheVersion2SampleShowsItsOwnArena(t *testing.T) {
	r, err := Open("testdata/v2-custom" + extension)
	if err != nil {
		t.Fatal(err)
	}
	var state room.State
	r.At(r.Length, &state)
	w := &state.World
	pieces := w.Layout.Pieces()
	if len(pieces) != 10 || w.Rules.Custom == nil || w.Layout.Map().About().Name != "Fairground" || w.Seated() != 2 || w.Match.Age != 2*game.Second {
		t.Fatalf("%d pieces, with %+v", len(pieces), w.Match)
	}
	// After 2 s the arc has turned 60 degrees, and the bumper has waited and gone 6 m.
	arc, bumper, tile := pieces[5], pieces[6], pieces[9]
	if (arc.Angle.To(0)-fixed.Circle/12).Abs() > 64 || !bumper.Center.Sub(fixed.V(0, -11)).Within(fixed.One/50) || tile.Crack < game.CrackWarning {
		t.Errorf("the arc is at %v, the bumper at %v, and the tile worn %v", arc.Angle, bumper.Center, tile.Crack)
	}
}
