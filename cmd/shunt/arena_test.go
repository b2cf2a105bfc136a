//go:build !js

package main

import (
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/replay"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/arenas"
	"github.com/shunt/shunt/relay"
)

// exportedArena writes a built-in arena to a file, with some of its text replaced.
func exportedArena(t *testing.T, name string, replacements ...string) (path string) {
	t.Helper()
	text, _ := launch(t, "", "arena", "export", name).exits(0).output()
	path = filepath.Join(t.TempDir(), "mine.json")
	if err := os.WriteFile(path, []byte(strings.NewReplacer(replacements...).Replace(text)), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestAnArenaIsExportedCheckedAndDrawn(t *testing.T) {
	path := exportedArena(t, "potholes", "[9, 4]", "[19, 0]")
	if out, _ := launch(t, "", "arena", "check", path).exits(0).output(); !strings.Contains(out, `"pieces":5,"warnings":["spawn_ring: part of the spawn ring is over a hole`) {
		t.Errorf("check says %s", out)
	}
	launch(t, "", "arena", "picture", path, "--size", "540").exits(0)
	f, err := os.Open(strings.TrimSuffix(path, "json") + "png")
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	image, err := png.Decode(f)
	if err != nil {
		t.Fatal(err)
	}
	// There are ten pixels to a metre.
	floor, _, _, _ := image.At(270, 180).RGBA()
	if hole, _, _, _ := image.At(270-90, 180-40).RGBA(); floor>>8 != 0xfd || hole>>8 > 0x30 {
		t.Errorf("the floor has %#x of red, and a hole %#x", floor, hole)
	}
	launch(t, "", "arena", "picture", path, "-o", path).fails("bad_file")
	if name := pictureName(arenas.Link("https://play.example.org", game.Ring.Map()), game.Ring.Map()); name != "the-ring.png" {
		t.Errorf("a link's picture is %s", name)
	}

	wrong := exportedArena(t, "ring", `"disc"`, `"circle"`)
	for _, args := range [][]string{{"arena", "check", path, wrong}, {"host", "--arena", wrong}} {
		if message := launch(t, "", args...).fails("bad_file"); !strings.Contains(message, `mine.json: line 15: pieces[0].shape: "circle" is not allowed`) {
			t.Errorf("%v says %s", args, message)
		}
	}
}

func TestAnArenaChoosesTheRulesThatFlagsLeaveOpen(t *testing.T) {
	for want, flags := range map[[2]string]ruleFlags{
		{"football", "stadium"}:  {Rules: "football"},
		{"football", "ring"}:     {Rules: "football", Arena: "ring"},
		{"points", "stadium"}:    {Rules: "points", Arena: "stadium"},
		{"free-for-all", "cays"}: {Arena: "cays"},
		{"football", "Mine"}:     {Arena: exportedArena(t, "stadium", "The Stadium", "Mine")},
	} {
		rules, err := flags.rules(arenas.Library{})
		if got := [2]string{rules.Ruleset.About().ID, rules.Map().About().ID}; err != nil || got != want || rules.Tour {
			t.Errorf("%+v gives %v: %v", flags, got, err)
		}
	}
	if _, err := (&ruleFlags{Mode: "sumo", Arena: "cays"}).rules(arenas.Library{}); err == nil {
		t.Error("cars were put to sea")
	}
}

func TestALastingRoomKeepsItsArenaWhenTheFileHasGone(t *testing.T) {
	t.Parallel()
	path := exportedArena(t, "crumble", "Crumble", "Mine")
	address, home, recording := startRelay(t, relay.Config{}), t.TempDir(), filepath.Join(t.TempDir(), "guest.shunt")
	first := launch(t, "ada", "--home", home, "--relay", address, "host", "--room", "r", "--arena", path, "--bots", "1")
	invite := first.first("hosting").Invite
	first.leave()
	if err := os.Remove(path); err != nil {
		t.Fatal(err)
	}
	launch(t, "ada", "--home", home, "host", "--room", "r").first("hosting")
	bob := launch(t, "bob", "join", invite, "--record", recording)
	bob.await("status", seated(2))
	bob.leave()
	r, err := replay.Open(recording)
	if err != nil {
		t.Fatal(err)
	}
	var state room.State
	if r.At(r.Length, &state); state.World.Rules.Map().About().Name != "Mine" || len(state.World.Layout.Pieces()) != len(game.Crumble.Map().Document().Pieces) {
		t.Errorf("the guest played on %s", state.World.Rules.Map().About().Name)
	}
}
