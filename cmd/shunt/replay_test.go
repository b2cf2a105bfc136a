//go:build !js

package main

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/shunt/shunt/cmd/internal/drive"
	"github.com/shunt/shunt/game/replay"
	"github.com/shunt/shunt/peer/settings"
	"github.com/shunt/shunt/relay"
)

func TestAHostAndAGuestRecordAShipBattleAndItsReplayGivesTheResult(t *testing.T) {
	t.Parallel()
	url, home := startRelay(t, relay.Config{}), t.TempDir()
	if err := settings.Open(settings.Dir(home)).Update(func(s *settings.Settings) { s.Record = true }); err != nil {
		t.Fatal(err)
	}
	file := filepath.Join(t.TempDir(), "a battle")
	ada := launch(t, "ada", "host", "--relay", url, "--mode", "ships", "--rules", "fleets", "--bots", "14", "--skill", "hard",
		"--mutators", "iron-rams,gale,powder-kegs", "--round", "8s", "--autopilot", "--min-players", "2", "--record", file)
	bob := launch(t, "bob", "join", ada.first("hosting").Invite, "--autopilot", "--home", home)
	want := ada.first("result")
	bob.first("result")
	bob.leave()
	ada.leave()

	saved, err := replay.Folder(filepath.Join(home, "replays")).List()
	if len(saved) != 1 {
		t.Fatalf("the guest's setting saved %v: %v", saved, err)
	}
	for _, path := range []string{file, saved[0]} {
		got := launch(t, "viewer", "replay", path).exits(0).events("result")
		if len(got) != 1 || got[0].Mode != "ships" || len(got[0].Players) != 16 || !slices.Equal(got[0].Players, want.Players) {
			t.Errorf("%s gives %+v, but the round gave %+v", path, got, want)
		}
	}
}

func TestACutReplayPlaysAndABadOneIsRefused(t *testing.T) {
	t.Parallel()
	whole, err := os.ReadFile("../../game/replay/testdata/v1-sumo.shunt")
	if err != nil {
		t.Fatal(err)
	}
	write := func(data []byte) string {
		path := filepath.Join(t.TempDir(), "file")
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	cut := launch(t, "cut", "replay", write(whole[:len(whole)/2])).exits(0)
	if _, notes := cut.output(); !strings.Contains(notes, "cut short") || !slices.ContainsFunc(cut.events("result"), func(e drive.Event) bool { return len(e.Players) == 4 }) {
		t.Errorf("a cut file gave %+v and %q", cut.events("result"), notes)
	}

	damaged := slices.Clone(whole)
	damaged[len(whole)/2]++
	letter := write([]byte("Dear Ada,"))
	for want, path := range map[string]string{"damaged": write(damaged), "not a Shunt replay": letter, "cannot play": letter + "-gone"} {
		if got := launch(t, "bad", "replay", path).fails("bad_file"); !strings.Contains(got, want) {
			t.Errorf("%q does not say %q", got, want)
		}
	}
	for _, path := range []string{letter, filepath.Join(letter, "under a file")} {
		launch(t, "careless", "host", "--listen", "127.0.0.1:0", "--record", path).fails("bad_file")
	}
	if text, _ := os.ReadFile(letter); string(text) != "Dear Ada," {
		t.Errorf("--record left %q", text)
	}
}

func TestAFailedJoinLeavesTheRecordFileAsItWas(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	older, fresh := filepath.Join(dir, "older"), filepath.Join(dir, "fresh")
	const start = "\x89SHUNT\r\n"
	if err := os.WriteFile(older, []byte(start), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{older, fresh} {
		launch(t, "bob", "join", "what room?", "--record", path).fails("bad_invite")
	}
	left, _ := os.ReadDir(dir)
	if text, _ := os.ReadFile(older); len(left) != 1 || string(text) != start {
		t.Errorf("the folder holds %v, and the older replay %q", left, text)
	}
}

func TestMatchesStopBeingSavedInAFullReplayFolder(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	folder := replay.Folder(filepath.Join(home, "replays"))
	big, err := folder.Create(time.Time{})
	if err != nil {
		t.Fatal(err)
	}
	err = settings.Open(settings.Dir(home)).Update(func(s *settings.Settings) { s.Record = true })
	if err = errors.Join(err, big.Truncate(maxReplays), big.Close()); err != nil {
		t.Fatal(err)
	}
	ada := launch(t, "ada", "host", "--listen", "127.0.0.1:0", "--bots", "2", "--home", home)
	ada.await("status", func(e drive.Event) bool { return e.Phase == "countdown" })
	ada.leave()
	saved, _ := folder.List()
	if _, notes := ada.output(); len(saved) != 1 || !strings.Contains(notes, "delete some") {
		t.Errorf("the folder holds %v, and the host was told %q", saved, notes)
	}
}
