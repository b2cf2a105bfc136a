//go:build !js

package main

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/session"
)

func TestAdminKeysAreReadAsPastedAndBadFlagsAreNamed(t *testing.T) {
	key := strings.Repeat("ab", 32)
	var o session.Options
	if err := (&rightsFlags{Admin: []string{key, " " + strings.ToUpper(key) + "\r"}}).apply(&o); err != nil || o.Admins[0][31] != 0xab || o.Admins[1] != (room.Key{}) {
		t.Errorf("one key, given twice, became %x: %v", o.Admins[:2], err)
	}
	var crowd []string
	for i := range room.MaxAdmins + 1 {
		crowd = append(crowd, fmt.Sprintf("%064x", i+1))
	}
	for want, flags := range map[string]rightsFlags{
		`"Ada" is not a key`: {Admin: []string{"Ada"}},
		`0" is not a key`:    {Admin: []string{strings.Repeat("0", 64)}},
		"at most 16 admins":  {Admin: crowd},
		"160 characters":     {Welcome: strings.Repeat("é", room.MaxChat+1)},
		"from 1s to 1h":      {Idle: new(-time.Second)},
	} {
		if err := flags.apply(new(session.Options)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestStatusNamesAnAbsentOwnerAndTheStandIn(t *testing.T) {
	state := room.NewState(game.DefaultRules(game.Sumo), room.DefaultSettings(), 1)
	for _, change := range []room.Change{
		&room.Admit{Player: room.Player{Key: room.Key{1}}, Name: "Ada"}, &room.SetOwner{Key: room.Key{1}},
		&room.SetAdmin{Key: room.Key{2}, Name: "Bo", On: true}, &room.SetAdmin{Key: room.Key{3}, On: true},
		&room.Admit{Member: 1, Player: room.Player{Key: room.Key{4}}, Name: "Cy"},
		&room.SetPause{On: true}, &room.SetPresence{Presence: room.Absent},
	} {
		state.Apply(change)
	}
	line, err := json.Marshal(statusOf(&state, 0, 0, 0))
	if want := `"owner":"Ada","admins":["Bo"],"stand_in":"Cy","paused":true`; err != nil || !strings.Contains(string(line), want) {
		t.Errorf("%s lacks %s (%v)", line, want, err)
	}
}
