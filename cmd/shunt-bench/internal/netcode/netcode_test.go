package netcode

import (
	"encoding/xml"
	"math"
	"testing"
	"time"

	"github.com/shunt/shunt/cmd/internal/need"
	"github.com/shunt/shunt/game"
)

// The benchmark runs in virtual time, so this is the same on any machine.
func TestShuntMeetsItsGoals(t *testing.T) {
	need.Time(t)
	results := run(Options{Seed: 1, Length: 100 * time.Second}, linksFor(game.Sumo), append(classicMethods(), shuntMethods()[1]))
	for _, g := range Goals(game.Sumo, results) {
		if !g.Met() {
			t.Errorf("missed %+v", g)
		}
	}
	for _, r := range results {
		if r.Play.SteerChanges < 4 || r.Play.SteerChanges > 6 || r.Play.Hits < 0.25 {
			t.Errorf("%s on %s was not driven like people: %+v", r.Method, r.Link, r.Play)
		}
	}
	var svg struct {
		Points []struct{} `xml:"circle"`
	}
	if err := xml.Unmarshal(Chart(results), &svg); err != nil || len(svg.Points) != 6*5 {
		t.Errorf("the chart has %d points: %v", len(svg.Points), err)
	}
}

// withKnownError is a real round's truth, with frames that show it some ticks late and some metres off.
func withKnownError(late, off float64) *experiment {
	s := play(Options{Seed: 1, Length: 20 * time.Second}, far.Link, openBaseline(20, newSnap))
	for _, v := range s.recordings {
		for i := range v.frames {
			f := &v.frames[i]
			f.tick = unknown
			for car := range f.cars {
				if f.cars[car] = s.trueAt(car, s.tickAt(f.at)-late); car != int(v.seat) {
					f.cars[car].X += off
				}
			}
		}
	}
	return s
}

func TestTheMetricsScoreKnownPicturesRightly(t *testing.T) {
	if r := measure(withKnownError(6, 0)); r.OwnError > 0.005 || r.RemoteError > 0.005 || math.Abs(r.Roughness-1) > 0.03 || r.HitsRight < 0.99 {
		t.Errorf("a perfect picture, 100 ms late, scored %+v", r)
	}
	r := measure(withKnownError(0, 1))
	if r.OwnError > 0.005 || math.Abs(r.RemoteError-1) > 0.02 || r.HitsRight > 0.05 {
		t.Errorf("a picture with the others a metre off scored %+v", r)
	}
	// The picture is 100 ms old, a key takes 75 ms to arrive, and the tick that
	// uses it began half a tick before that.
	if r = measure(withKnownError(6, 0)); math.Abs(r.ActionError/r.Play.Speed-0.167) > 0.01 {
		t.Errorf("the action error is %.3f s of travel", r.ActionError/r.Play.Speed)
	}
}

func TestShipsBeatSmoothOnTCP(t *testing.T) {
	need.Time(t)
	for _, g := range Goals(game.Ships, run(Options{Mode: game.Ships, Seed: 1, Length: 20 * time.Second}, linksFor(game.Ships)[4:], append(classicMethods(), shuntMethods()[1]))) {
		if !g.Met() {
			t.Errorf("missed %+v", g)
		}
	}
}

// A baseline with a fault would flatter Shunt.
func TestThePredictingBaselinesDoWhatTheyAreKnownFor(t *testing.T) {
	need.Time(t)
	results := run(Options{Seed: 1, Length: 15 * time.Second}, []namedLink{far}, predictingMethods())
	get := func(method string) Result { return find(results, "far", method) }
	if r := get("predict-own"); math.Abs(r.Response) > 10 || r.OwnError > 0.03 || r.RemoteError > 0.03 || r.Roughness > 1.2 {
		t.Errorf("predict-own should answer at once and draw the past exactly: %+v", r)
	}
	if r := get("predict-all"); math.Abs(r.Response) > 10 || r.ActionError > 0.2 || r.Roughness > 1.3 {
		t.Errorf("predict-all should answer at once and draw the present smoothly: %+v", r)
	}
	if r := get("rollback"); r.Response < 5 || r.Response > quickEnough || r.RemoteError > 0.02 || r.HitsRight < 0.97 {
		t.Errorf("rollback should answer after its delay and draw nearly the truth: %+v", r)
	}
}

func TestAPlayersChoiceTradesResponseForAccuracy(t *testing.T) {
	need.Time(t)
	results := run(Options{Seed: 1, Length: 15 * time.Second}, []namedLink{far, antipodes}, shuntMethods())
	if automatic, smooth := find(results, "far", "shunt"), find(results, "far", "shunt-smooth"); automatic.Response > 5 || smooth.Response < 20 || smooth.RemoteError >= automatic.RemoteError {
		t.Errorf("on far, only the smooth choice should wait: %+v, %+v", automatic, smooth)
	}
	get := func(method string) Result { return find(results, "antipodes", method) }
	quick, automatic, smooth := get("shunt-quick"), get("shunt"), get("shunt-smooth")
	if quick.Response >= automatic.Response || automatic.Response >= smooth.Response || smooth.RemoteError >= quick.RemoteError {
		t.Errorf("a player's choice does not trade response for accuracy: %+v, %+v, %+v", quick, automatic, smooth)
	}
}
