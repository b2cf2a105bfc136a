package script

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/game/wire"
)

// checkLine holds for any line: it is refused in words, or gives changes that a host can read and apply.
func checkLine(t rapid.TB, line []byte, ruleset game.Ruleset) {
	c, id, err := parseLine(line)
	if _, idErr := json.Marshal(replyOf(id, err)); idErr != nil {
		t.Fatalf("the reply to %q cannot be written: %v", line, idErr)
	}
	if err != nil || strings.ContainsAny(c.Arena, `/\.`) { // a path could name any file
		return
	}
	kind, err := c.kind()
	if err != nil {
		t.Fatalf("%q was read, but: %v", line, err)
	}
	rules := game.DefaultRules(game.Sumo).WithRuleset(game.Football)
	if ruleset != game.Football {
		rules = game.DefaultRules(game.Ships)
	}
	o := &order{Command: c, state: room.NewState(rules, room.DefaultSettings(), 1)}
	o.state.Apply(&room.Admit{Player: room.Player{Key: room.Key{1}}, Name: "Ada"})
	o.state.Apply(&room.SetDriver{Driver: room.Driver{Name: "Ada"}})
	o.state.Apply(&room.SetMatch{Running: true})
	o.state.World.Match.Phase = game.Playing
	changes, err := kind.changes(o)
	if err != nil {
		return
	}
	for _, change := range changes {
		if _, err := wire.Decode(wire.Encode(wire.Packet{Body: &wire.Report{Requests: []room.Change{&room.Command{Change: change}}}})); err != nil {
			t.Fatalf("%q gives %+v: %v", line, change, err)
		}
		o.state.Apply(change)
	}
	for range 5 {
		o.state.Step(nil, nil)
	}
}

func TestAnyCommandIsRefusedOrCanBeApplied(t *testing.T) {
	number := rapid.OneOf(rapid.Float64Range(-40, 40).AsAny(), rapid.Float64Range(-300, 300).AsAny(), rapid.Int().AsAny())
	text := rapid.OneOf(rapid.String().AsAny(), rapid.SampledFrom([]string{"Ada", "blue", "ships", "football", "ring", "reject", "2s"}).AsAny())
	rapid.Check(t, func(t *rapid.T) {
		name := rapid.SampledFrom(slices.Sorted(maps.Keys(commandKinds))).Draw(t, "command")
		fields := map[string]any{"command": name}
		for field := range strings.FieldsSeq(commandKinds[name].fields) {
			if rapid.Bool().Draw(t, "given") {
				fields[field] = rapid.OneOf(number, text, rapid.Bool().AsAny()).Draw(t, field)
			}
		}
		line, _ := json.Marshal(fields)
		checkLine(t, line, rapid.SampledFrom([]game.Ruleset{game.Football, game.FreeForAll}).Draw(t, "rules"))
	})
}

func FuzzLine(f *testing.F) {
	for _, line := range []string{
		`{"command":"move","player":"Ada","x":200,"y":-200,"vx":-40,"vy":0,"angle":-360,"id":[1,/**/]}`,
		`{"command":"move","ball":true,"x":-200,"y":200,"vx":0,"vy":40}`,
		`{"command":"rules","rules":"fleets","mutators":["gale"],"round":"1m","rounds":15,"bots":16}`,
		`{"command":"intercept","joins":true,"timeout":0.1,"default":"reject"}`,
		`{"command":"ban","player":"ada","reason":"x"}`,
	} {
		f.Add([]byte(line))
	}
	f.Fuzz(func(t *testing.T, line []byte) {
		checkLine(t, line, game.Football)
		checkLine(t, line, game.FreeForAll)
	})
}
