//go:build !js

package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/shunt/shunt/cmd/internal/drive"
	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/peer/myrooms"
	"github.com/shunt/shunt/relay"
)

func TestALastingRoomKeepsWhatLaterFlagsDoNotName(t *testing.T) {
	t.Parallel()
	address, home, admin := startRelay(t, relay.Config{}), t.TempDir(), strings.Repeat("ab", 32)
	first := launch(t, "ada", "--home", home, "--relay", address, "host", "--room", "Friday night",
		"--mode", "ships", "--rounds", "5", "--bots", "2", "--password", "sesame", "--public", "--admin", admin, "--welcome", "Hello")
	invite := first.first("hosting").Invite
	if listed := launch(t, "", "--relay", address, "rooms").exits(0); !strings.Contains(listed.stdout.String(), `"name":"Friday night","mode":"ships","players":0`) {
		t.Errorf("the list is %s", &listed.stdout)
	}
	first.leave()

	bob := launch(t, "bob", "join", invite, "--password", "sesame")
	bob.first("waiting")
	second := launch(t, "ada", "--home", home, "host", "--room", "friday-night", "--size", "6", "--round", "45s", "--public=false")
	bob.first("joined")
	bob.leave()
	second.leave()
	rooms, err := myrooms.Folder{Storage: myrooms.Dir(filepath.Join(home, "rooms"))}.List()
	if err != nil || len(rooms) != 1 {
		t.Fatalf("got %v, %v", rooms, err)
	}
	if r := rooms[0].Room; r.Link != invite || r.Rules.Mode != game.Ships || r.Rules.Rounds != 5 || r.Rules.Round != 45*game.Second ||
		r.Settings.Bots != 2 || r.Settings.Size != 6 || r.Public || r.Password != "sesame" || r.Admins[0].Key.String() != admin || r.Policy.Welcome != "Hello" {
		t.Errorf("the room is %+v", r)
	}

	launch(t, "", "--home", home, "rooms", "--delete", "Friday Night").exits(0)
	launch(t, "bob", "join", invite).fails("no_such_room")
}

func TestGuestsOfABuiltInRelayWaitForTheirServerToRestart(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	first := launch(t, "ada", "--home", home, "host", "--room", "lan", "--listen", "127.0.0.1:0", "--bots", "1")
	invite := first.first("hosting").Invite
	bob := launch(t, "bob", "join", invite)
	bob.await("status", seated(2))
	first.leave()
	listen, _, _ := strings.Cut(strings.TrimPrefix(invite, "http://"), "/")
	second := launch(t, "ada", "--home", home, "host", "--room", "lan", "--listen", listen)
	second.first("joined")
	if again := second.first("hosting").Invite; again != invite {
		t.Errorf("the link went from %s to %s", invite, again)
	}
	bob.await("host_changed", func(e drive.Event) bool { return e.Host == "ada" })
}
