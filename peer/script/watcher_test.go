package script

import (
	"fmt"
	"strings"
	"testing"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/session"
)

func TestAWatcherTellsOfPeopleEvenAcrossSkippedTicks(t *testing.T) {
	state := room.NewState(game.DefaultRules(game.Sumo), room.DefaultSettings(), 1)
	admit := func(id room.MemberID, key byte, name string) room.Change {
		return &room.Admit{Member: id, Player: room.Player{Key: room.Key{key}}, Name: name}
	}
	var w Watcher
	for _, step := range []struct {
		changes []room.Change
		skipped bool // as by a checkpoint, so that the notices are lost
		want    string
	}{
		{[]room.Change{admit(0, 1, "Me"), admit(1, 2, "Bo")}, false, ""},
		{[]room.Change{&room.SetActivity{Member: 1, Activity: room.Idle}, &room.SetActivity{Member: 1}}, false, "idle {{Bo 02}} active {{Bo 02}}"},
		{[]room.Change{&room.SetAdmin{Key: room.Key{2}, On: true}}, false, "admin_changed {{Bo 02} true}"},
		{[]room.Change{&room.SetPresence{Member: 1, Presence: room.Away}}, false, ""},
		{[]room.Change{&room.SetPresence{Member: 1}, admit(1, 3, "Cy")}, true, "player_left {{Bo 02} lost} player_joined {{Cy 03}}"},
		{[]room.Change{&room.SetPresence{Member: 1, Presence: room.Left}}, false, "player_left {{Cy 03} left}"},
		{[]room.Change{&room.Expel{Member: 1}}, false, ""},
	} {
		tick := session.Tick{State: &state}
		for _, change := range step.changes {
			if notice := state.Apply(change); !step.skipped {
				tick.Notices = append(tick.Notices, notice)
			}
		}
		var got []string
		for _, e := range w.Watch(tick) {
			got = append(got, e.Kind(), strings.ReplaceAll(fmt.Sprint(e), strings.Repeat("0", 62), ""))
		}
		if strings.Join(got, " ") != step.want {
			t.Errorf("got %q, want %q", got, step.want)
		}
	}
}
