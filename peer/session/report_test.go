package session

import (
	"maps"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/signal"
)

func TestTriesAtAFullRoomAreCountedAsRefusals(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newTestNetwork(t, 1)
		ada := w.host(func(o *Options) { o.Settings = room.Settings{Size: 3, Bots: 1, Skill: room.Easy} })
		w.join("bob", ada)
		for range 3 {
			<-w.tryJoin(home{name: "cy"}, ada, nil).Done()
		}
		w.tryJoin(home{name: "spectator"}, ada, func(o *Options) { o.Sit = room.Sit{} }).Leave()
		time.Sleep(time.Second)
		if got := w.hub.Counts().Refusals; !maps.Equal(got, map[signal.Reason]uint64{signal.RoomFull: 3}) {
			t.Errorf("the refusals are %v", got)
		}
	})
}

func TestOnlyAGuestWhoIsStillHeardFallsBackToTheWebSocket(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newTestNetwork(t, 1)
		ada := w.boot(home{name: "ada", direct: true}, Launcher.Host)
		w.until("ada hosting", ada.in(Playing))
		stays, vanishes := w.tryJoin(home{name: "stays", direct: true}, ada, nil), w.tryJoin(home{name: "vanishes", direct: true}, ada, nil)
		time.Sleep(2 * time.Second)
		vanishes.setCut(true) // the relay has not noticed yet
		for _, guest := range []*machine{stays, vanishes} {
			w.mu.Lock()
			w.links[[2]signal.Player{guest.player, ada.player}].closed.Store(true)
			w.links[[2]signal.Player{ada.player, guest.player}].closed.Store(true)
			w.mu.Unlock()
		}
		time.Sleep(3 * time.Second)
		paths := map[string]string{}
		for _, m := range w.hub.Rooms()[0].Members {
			paths[m.Name] = m.Path
		}
		if !maps.Equal(paths, map[string]string{"ada": "", "stays": "websocket", "vanishes": "direct"}) {
			t.Errorf("the paths are %v", paths)
		}
	})
}

func TestATeamRoundIsReportedWithItsRulesAndTeams(t *testing.T) {
	rules := game.DefaultRules(game.Sumo)
	rules.Ruleset = game.Football
	state := room.NewState(rules, room.Settings{Size: 2}, 1)
	w := &state.World
	w.Vehicles[0].State, w.Vehicles[0].Score = game.Driving, 2
	w.Vehicles[1].State, w.Vehicles[1].Team = game.Driving, 1
	w.Match.Teams, w.Match.Goals, w.Match.Winners = true, [2]int16{2, 3}, 1<<1
	got := roundResult(&state)
	if got.Rules != "Football" || !slices.Equal(got.Teams, []signal.Team{{Name: "Orange", Points: 2}, {Name: "Blue", Points: 3}}) ||
		got.Scores[0].Team != "Blue" || !got.Scores[0].Won || got.Scores[1].Team != "Orange" {
		t.Errorf("got %+v", got)
	}
}
