package game

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/shunt/shunt/game/internal/codec"
)

// everyRules gives each rule set on each arena, each mutator alone, and all of them together.
// With -short, the arenas share the rule sets out.
func everyRules() (list []Rules) {
	for _, mode := range Modes() {
		r := DefaultRules(mode)
		r.Round, r.Rounds = 8*Second, 1
		for _, m := range mode.Mutators() {
			alone := r
			alone.Mutators = Mutators(0).With(m, true)
			list = append(list, alone)
		}
		for _, r.Ruleset = range mode.Rulesets() {
			for _, r.Arena = range mode.Arenas() {
				if sets := mode.Rulesets(); testing.Short() && r.Ruleset != sets[int(r.Arena)%len(sets)] {
					continue
				}
				together := r
				for _, m := range r.Ruleset.Mutators() {
					together.Mutators = together.Mutators.With(m, true)
				}
				list = append(list, r, together)
			}
		}
	}
	return list
}

func (r Rules) label() string {
	return fmt.Sprintf("%s/%s/%s/%b", r.Mode, r.Ruleset.About().ID, r.Arena.About().ID, r.Mutators)
}

func started(r Rules, seats Seat) *World {
	w := NewWorld(r, 7)
	for s := range seats {
		w.Enter(s, false)
	}
	w.StartMatch()
	return &w
}

// randomInputs is the inputs of people pressing keys at random, mostly forward.
func randomInputs(seed uint64, ticks Tick) []Inputs {
	random := rand.New(rand.NewPCG(seed, 1))
	list := make([]Inputs, ticks)
	var in Inputs
	for i := range list {
		for s := range in {
			if random.IntN(14) == 0 {
				in[s] = (Input(random.Uint32()&random.Uint32()) | Throttle).WithSteer(random.IntN(7) - MaxSteer)
			}
		}
		list[i] = in
	}
	return list
}

func encode(w *World) []byte {
	c := codec.Writer(nil)
	w.Code(&c)
	return c.Bytes()
}

func decode(data []byte) (*World, error) {
	w, c := new(World), codec.Reader(data)
	w.Code(&c)
	return w, c.Close()
}

func TestRewindingAndReplayingChangesNothing(t *testing.T) {
	const rewind = 23
	for i, rules := range everyRules() {
		w, inputs := started(rules, Seats), randomInputs(uint64(i), 18*Second)
		for len(inputs) >= rewind {
			// The rewound world goes through its encoding, as a checkpoint does.
			saved, err := decode(encode(w))
			if err != nil {
				t.Fatalf("%s: tick %d does not decode: %v", rules.label(), w.Tick, err)
			}
			for j := range inputs[:rewind] {
				Step(w, &inputs[j])
			}
			for j := range inputs[:rewind] {
				Step(saved, &inputs[j])
			}
			if w.Checksum() != saved.Checksum() || w.Layout != saved.Layout || !reflect.DeepEqual(w.Events.All(), saved.Events.All()) {
				t.Fatalf("%s: the replay parted from the world by tick %d", rules.label(), w.Tick)
			}
			inputs = inputs[rewind:]
		}
	}
}

func TestStepAndChecksumAllocateNothing(t *testing.T) {
	inputs := randomInputs(1, 6*Second)
	for _, rules := range everyRules() {
		start := started(rules, Seats)
		w := new(World)
		allocs := testing.AllocsPerRun(1, func() {
			*w = *start
			for i := range inputs {
				Step(w, &inputs[i])
			}
			w.Checksum()
		})
		if allocs != 0 {
			t.Errorf("%s: %v allocations", rules.label(), allocs)
		}
	}
}

// A field left out of Code would be lost in checkpoints and unseen by checksums.
func TestEveryFieldIsInTheChecksum(t *testing.T) {
	derived := map[string]bool{".Layout": true, ".Rules.Custom": true, ".Events": true, ".Match.Teams": true, ".Match.Elimination": true}
	for _, mode := range Modes() {
		w := started(DefaultRules(mode), 2)
		want := w.Checksum()
		var poke func(path string, v reflect.Value)
		poke = func(path string, v reflect.Value) {
			flip := func() {
				switch {
				case v.CanInt():
					v.SetInt(v.Int() ^ 1)
				case v.CanUint():
					v.SetUint(v.Uint() ^ 1)
				default:
					v.SetBool(!v.Bool())
				}
			}
			switch {
			case derived[path]:
			case v.Kind() == reflect.Struct:
				for i := range v.NumField() {
					field := reflect.NewAt(v.Field(i).Type(), v.Field(i).Addr().UnsafePointer()).Elem() // settable even if unexported
					poke(path+"."+v.Type().Field(i).Name, field)
				}
			case v.Kind() == reflect.Array:
				poke(path+"[0]", v.Index(0))
				poke(path+"[last]", v.Index(v.Len()-1))
			default:
				if flip(); w.Checksum() == want {
					t.Errorf("%s: World%s is not encoded", mode, path)
				}
				flip()
			}
		}
		poke("", reflect.ValueOf(w).Elem())
	}
}

func TestEveryMatchEnds(t *testing.T) {
	for i, rules := range everyRules() {
		// Half of them with nobody touching a key, which is a tie to the last.
		w, inputs := started(rules, 4), make([]Inputs, CountdownTicks+rules.Round+modes[rules.Mode].suddenDeath+ScoreboardTicks)
		if i%2 == 0 {
			inputs = randomInputs(uint64(i), Tick(len(inputs)))
		}
		for j := 0; j < len(inputs) && w.Match.Phase != Podium; j++ {
			Step(w, &inputs[j])
		}
		if w.Match.Phase != Podium {
			t.Errorf("%s: stuck in phase %d", rules.label(), w.Match.Phase)
		}
	}
}

func TestEveryoneStartsOnFirmGroundAndApart(t *testing.T) {
	for _, rules := range everyRules() {
		for seats := Seat(1); seats <= Seats && rules.Mode == Sumo; seats++ {
			w := started(rules, seats)
			for a := range seats {
				if !w.Layout.Firm(w.Vehicles[a].Pos) {
					t.Fatalf("%s: seat %d of %d starts on bad ground", rules.label(), a, seats)
				}
				for b := range a {
					if w.Vehicles[a].Pos.Sub(w.Vehicles[b].Pos).Within(2 * carRadius) {
						t.Fatalf("%s: seats %d and %d of %d overlap", rules.label(), a, b, seats)
					}
				}
			}
		}
	}
}

// A world comes from another player's machine: whatever decodes must be safe to step and show.
func FuzzWorld(f *testing.F) {
	inputs := randomInputs(1, 5*Second)
	for i, rules := range everyRules() {
		if w := started(rules, 3); i%6 == 0 {
			for j := range inputs {
				Step(w, &inputs[j])
			}
			f.Add(encode(w))
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		w, err := decode(data)
		if err != nil {
			return
		}
		again, err := decode(encode(w))
		if err != nil || *again != *w {
			t.Fatalf("a world that decoded does not survive encoding: %v", err)
		}
		for i := range inputs[:40] {
			Step(w, &inputs[i])
		}
		w.Withhold(again)
		w.Standings()
	})
}

func BenchmarkStep(b *testing.B) {
	for _, seats := range []Seat{8, Seats} {
		b.Run(fmt.Sprint(seats, " cars"), func(b *testing.B) {
			w, inputs := started(DefaultRules(Sumo), seats), randomInputs(1, 60*Second)
			w.Rules.Round, w.Match.Clock = MaxRound, MaxRound
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				Step(w, &inputs[i%len(inputs)])
			}
		})
	}
}
