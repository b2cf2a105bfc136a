//go:build !js

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/arenas"
	"github.com/shunt/shunt/peer/session"
)

func TestAPlaylistFlagNamesRulesMutatorsLengthsAndArenas(t *testing.T) {
	file, path := game.Cays.Map().Document(), filepath.Join(t.TempDir(), "a+b@c.json")
	file.Name = "Ours"
	if err := os.WriteFile(path, file.Encode(), 0o600); err != nil {
		t.Fatal(err)
	}
	flags := playlistFlags{Playlist: []string{" Football", "points+nitro+ice:2x60s@pinball", "ships:5", "@" + path}, Order: "shuffle", Intermission: new(time.Minute)}
	var o session.Options
	if err := flags.apply(&o, ruleFlags{Round: new(30 * time.Second)}, arenas.Library{}); err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, r := range o.Playlist.Items {
		got = append(got, fmt.Sprint(r.Ruleset.About().ID, " ", r.Map().About().ID, " ", r.Mutators, r.Rounds, r.Round.Duration()))
	}
	want := "football stadium 0 3 30s, points pinball 3 2 1m0s, free-for-all cays 0 5 30s, free-for-all Ours 0 3 30s"
	if strings.Join(got, ", ") != want || o.Playlist.Order != room.Shuffled || o.Policy.Intermission != 60 {
		t.Errorf("it gave %q, %v and %+v", got, o.Playlist.Order, o.Policy)
	}
	if err := (&playlistFlags{Playlist: []string{"party"}}).apply(&o, ruleFlags{}, arenas.Library{}); err != nil || !o.Playlist.Equal(room.PartyMix()) {
		t.Errorf("party gave %+v, %v", o.Playlist, err)
	}
}

func TestABadPlaylistSaysWhatIsWrong(t *testing.T) {
	for text, want := range map[string]string{
		"tennis": "is not one of: party, sumo", "points+gale": `"gale" is not one of`, "points:999": "from 1 to 15 rounds",
		"points:2xlong": "not a length", "fleets@ring": "is for sumo", "points:": "a match is RULES",
		"party,party,party,party": "at most 24",
	} {
		if _, err := parsePlaylist(strings.Split(text, ","), ruleFlags{}, arenas.Library{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v", text, err)
		}
	}
	if (&playlistFlags{Playlist: []string{"party"}}).apply(&session.Options{}, ruleFlags{Mode: "ships"}, arenas.Library{}) == nil {
		t.Error("--mode was ignored beside a playlist")
	}
}

func checkMatch(t rapid.TB, text string) {
	text, _, _ = strings.Cut(text, "@") // what follows could name any file
	if rules, err := parseMatch(text, ruleFlags{}, arenas.Library{}); err == nil && rules.Check() != nil {
		t.Fatalf("%q gave %+v", text, rules)
	}
}

func TestAnyMatchOfAPlaylistIsValidOrRefused(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		checkMatch(t, rapid.StringMatching(`(points|fleets|ships|x)?(\+(flag|gale|))*(:\d{0,3}(x-?\d{0,12}[smh]?)?)?`).Draw(t, "match"))
	})
}

func FuzzPlaylistMatch(f *testing.F) {
	f.Add("points+nitro:2x60s")
	f.Fuzz(func(t *testing.T, text string) { checkMatch(t, text) })
}
