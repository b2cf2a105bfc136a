package script

import (
	"net/http/httptest"
	"slices"
	"testing"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/session"
	"github.com/shunt/shunt/signal"
	"github.com/shunt/shunt/signal/hub"
)

func startRelay(t *testing.T) (url string) {
	signaling := hub.New(hub.Config{})
	relay := httptest.NewServer(signaling)
	t.Cleanup(func() {
		relay.Close()
		signaling.Close()
	})
	return relay.URL
}

func TestAGuestsScriptActsWithinItsRightsAndOutlivesTheHost(t *testing.T) {
	relay := startRelay(t)
	ada := run(t, func(l session.Launcher) *session.Session {
		return l.Host(session.Options{Name: "Ada", Relay: relay})
	})
	ada.do(`{"command":"password","password":"sesame"}`, "")
	join := func(name, password string) *runner {
		return run(t, func(l session.Launcher) *session.Session {
			return l.Join(ada.stay.State().Invite.String(), session.Options{Name: name, Password: password, Sit: room.Solo(0)})
		})
	}
	ends := func(r *runner, want signal.Reason) {
		t.Helper()
		if <-r.stay.Done(); r.stay.State().Err == nil || r.stay.State().Err.Reason != want {
			t.Fatalf("it ended with %v, want %s", r.stay.State().Err, want)
		}
	}
	bob := join("Bob", "sesame")
	bob.do(`{"command":"chat","text":"hi"}`, "")
	for _, line := range []string{`{"command":"start"}`, `{"command":"lock"}`, `{"command":"intercept","chat":true}`, `{"command":"kick","player":"Ada"}`} {
		bob.do(line, "Only an admin")
	}
	joined := next[PlayerJoined](ada)
	if chat := next[Chat](ada); joined.Name != "Bob" || chat != (Chat{Player: joined.Player, Text: "hi"}) {
		t.Errorf("%+v, %+v", joined, chat)
	}
	ends(join("Guesser", "wrong"), signal.WrongPassword)
	ada.do(`{"command":"admin","player":"bob"}`, "")
	bob.do(`{"command":"intercept","chat":true,"joins":true,"timeout":10,"default":"reject"}`, "")
	admit := func(name string) *runner {
		t.Helper()
		guest := join(name, "sesame")
		bob.do(`{"command":"approve","player":"`+next[JoinRequest](bob).Key+`"}`, "")
		guest.do(`{"command":"chat","text":"!me"}`, "")
		if e := next[Chat](bob); e.Name != name || !e.Hidden {
			t.Errorf("the script got %+v", e)
		}
		return guest
	}

	cy := admit("Cy")
	cy.do(`{"command":"chat","text":"plain"}`, "")
	if e := next[Chat](ada); e.Text != "plain" {
		t.Errorf("a member with no script got %+v", e)
	}
	next[Chat](bob)
	bob.do(`{"command":"mute","player":"Cy"}`, "")
	cy.do(`{"command":"chat","text":"hm"}`, "muted")
	bob.do(`{"command":"bench","player":"Cy"}`, "")
	bob.do(`{"command":"team","player":"Cy"}`, "no seat")
	bob.do(`{"command":"ban","player":"Cy","reason":"Too fast."}`, "")
	if left, told := next[PlayerLeft](ada), next[Announcement](ada); left.Name != "Cy" || left.Reason != "banned" || told.Text != "Cy: Too fast." {
		t.Errorf("%+v, %+v", left, told)
	}
	ends(cy, signal.Kicked)
	bob.do(`{"command":"unban","player":"cy"}`, "")
	bob.do(`{"command":"unban","player":"cy"}`, "Nobody who is banned")

	ada.leave()
	for next[PlayerLeft](bob).Name != "Ada" {
	}
	bob.do(`{"command":"announce","text":"I host now."}`, "")
	admit("Di")
	bob.do(`{"command":"kick","player":"Di"}`, "")
	if e := next[PlayerLeft](bob); e.Reason != "kicked" {
		t.Errorf("%+v", e)
	}
	eve := join("Eve", "sesame")
	next[JoinRequest](bob)
	bob.do(`{"command":"reject","player":"Eve"}`, "")
	ends(eve, "not_approved")
	bob.do(`{"command":"lock"}`, "")
	ends(join("Flo", "sesame"), signal.RoomLocked)
}

func TestAScriptLearnsAwardsAndStandingsAndHandsTheRoomOver(t *testing.T) {
	relay := startRelay(t)
	ada := run(t, func(l session.Launcher) *session.Session {
		return l.Host(session.Options{Name: "Ada", Relay: relay, Sit: room.Solo(0)})
	})
	ada.do(`{"command":"rules","round":1,"rounds":1}`, "")
	bob := run(t, func(l session.Launcher) *session.Session {
		return l.Join(ada.stay.State().Invite.String(), session.Options{Name: "Bob", Sit: room.Solo(0)})
	})
	bob.do(`{"command":"owner","player":"Bob"}`, "Only the room's owner")
	ada.do(`{"command":"owner","player":"Bob"}`, "")
	ada.do(`{"command":"admin","player":"Bob","on":false}`, "Only the room's owner")
	ada.do(`{"command":"start"}`, "")
	ada.do(`{"command":"score","player":"Bob","score":5}`, "")
	next[Result](ada)
	ada.do(`{"command":"stop"}`, "")
	e := next[MatchEnded](bob)
	if won := (Tally{Points: 4, Matches: 1, Wins: 1}); e.Stopped || len(e.Standings) != 2 || e.Standings[0] != (Standing{e.Players[0].Player, won, won}) {
		t.Errorf("%#v", e)
	}

	result := *ada.room().Result()
	result.Awards = []room.Award{{Kind: room.Rivalry, Seat: 1, Other: 0, Count: 3, Against: 2}, {Kind: room.MostFalls, Seat: 0, Other: game.NoSeat, Count: 2}}
	if got := ResultOf(&result, &ada.room().Roster).Awards; !slices.Equal(got, []Award{{"rivalry", "Bob", 3, "Ada", 2}, {"most-falls", "Ada", 2, "", 0}}) {
		t.Errorf("%+v", got)
	}
}
