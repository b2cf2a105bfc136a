package script

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/replay"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/arenas"
	"github.com/shunt/shunt/peer/session"
)

// A runner is a script with its session.
type runner struct {
	*Script
	t    *testing.T
	stay *session.Session
}

func run(t *testing.T, start func(session.Launcher) *session.Session) *runner {
	r := &runner{Script: New(arenas.Library{}), t: t}
	r.stay = start(session.Launcher{Observe: r.Observe})
	t.Cleanup(r.leave)
	return r
}

func offline(t *testing.T) *runner {
	return run(t, func(l session.Launcher) *session.Session {
		return l.Offline(session.Options{Name: "Zoë", Sit: room.Solo(0)})
	})
}

func (r *runner) leave() {
	r.stay.Leave()
	<-r.stay.Done()
}

// do carries out a line, which must be refused with a message that holds refusal, unless that is empty.
func (r *runner) do(line, refusal string) {
	r.t.Helper()
	c, _, err := parseLine([]byte(line))
	if err == nil {
		err = r.Do(r.t.Context(), c)
	}
	if (err == nil) != (refusal == "") || err != nil && !strings.Contains(err.Error(), refusal) {
		r.t.Fatalf("%s: got %v, want %q", line, err, refusal)
	}
}

func (r *runner) serve(input string) (replies []Reply) {
	r.t.Helper()
	if err := r.Serve(r.t.Context(), strings.NewReader(input), func(reply Reply) { replies = append(replies, reply) }); err != nil {
		r.t.Fatal(err)
	}
	return replies
}

func (r *runner) room() *room.State {
	state, _ := r.State()
	return &state
}

// next skips to the next event of a type.
func next[T Event](r *runner) (want T) {
	r.t.Helper()
	for deadline := time.After(45 * time.Second); ; {
		select {
		case event := <-r.Events():
			if e, ok := event.(T); ok {
				return e
			}
		case <-deadline:
			r.t.Fatalf("no %s event came", want.Kind())
		}
	}
}

func TestAScriptRefereesFootballAndTheReplayAgrees(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := offline(t)
		r.do(`{"command":"score","team":"blue","score":1}`, "No round")
		r.do(`{"command":"rules","rules":"Football","round":10,"rounds":1}`, "")
		if e := next[RulesChanged](r); e.Ruleset != "football" || e.Arena != "stadium" || e.RoundMS != 10_000 {
			t.Errorf("%+v", e)
		}
		r.do(`{"command":"team","player":"zoe\u0308","team":"Blue"}`, "")
		if e := next[TeamChanged](r); e.Team != "Blue" {
			t.Errorf("%+v", e)
		}
		r.do(`{"command":"start"}`, "")
		r.do(`{"command":"start"}`, "Stop it first")
		zoe := next[MatchStarted](r).Players[0]
		time.Sleep(4 * time.Second)
		r.do(`{"command":"pause"}`, "")
		goal := r.room().World.Layout.Goals()[0].Center.X.Float()
		r.do(`{"command":"score","team":"blue","add":2}`, "")
		r.do(`{"command":"score","player":"`+strings.ToUpper(zoe.Key)+`","score":7}`, "")
		r.do(fmt.Sprintf(`{"command":"move","ball":true,"x":%v,"y":0,"vx":-20,"vy":0}`, goal+3), "")
		r.do(`{"command":"resume"}`, "")
		if a, b := next[PauseChanged](r), next[PauseChanged](r); !a.Paused || b.Paused || a.By != "Zoë" {
			t.Errorf("%+v, %+v", a, b)
		}
		if e := next[Goal](r); e != (Goal{Team: "Blue", Score: 3}) {
			t.Errorf("%+v", e)
		}
		result := next[Result](r)
		if p := result.Players[0]; result.Winner != "Blue" || p != (PlayerScore{zoe, 7, 1, true, 7, 1, "Blue"}) || result.Teams[0].Score != 3 {
			t.Errorf("%+v", result)
		}
		if e := next[MatchEnded](r); e.Winner != "Blue" || e.Stopped {
			t.Errorf("%+v", e)
		}

		tape, err := replay.Parse(r.stay.Tape().File())
		if err != nil {
			t.Fatal(err)
		}
		var state room.State
		tape.At(tape.Marks[slices.IndexFunc(tape.Marks, func(m replay.Mark) bool { return m.Kind == game.RoundEnd })].At, &state)
		if got := ResultOf(state.Result(), &state.Roster); got.String() != result.String() || got.Winner != "Blue" || got.Arena != "stadium" {
			t.Errorf("the replay has %+v", got)
		}
	})
}

func TestKnockoutsAndStoppedMatchesAreTold(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := offline(t)
		r.do(`{"command":"start"}`, "")
		time.Sleep(4 * time.Second)
		r.do(`{"command":"move","player":"Zoë","x":200,"y":-200}`, "")
		if e := next[Knockout](r); e.Victim != "Zoë" || e.By != "" || e.Cause != "fell" || len(e.VictimKey) != 64 {
			t.Errorf("%+v", e)
		}
		r.do(`{"command":"move","player":"Zoë","x":0,"y":0}`, "not on the arena")
		r.stay.Request(&room.SetMatch{Running: true})
		if e := next[MatchEnded](r); !e.Stopped || e.Winner != "" || e.Players[0].Score != -1 || e.Players[0].Won {
			t.Errorf("%+v", e)
		}
		next[MatchStarted](r)
		r.do(`{"command":"stop"}`, "")
		if e := next[MatchEnded](r); !e.Stopped {
			t.Errorf("%+v", e)
		}
	})
}

func TestRulesKeepWhatIsNotNamedAndTakeAnArenaFile(t *testing.T) {
	document := game.Ring.Map().Document()
	document.Name = "Back Yard"
	file := filepath.Join(t.TempDir(), "my yard.json")
	if err := os.WriteFile(file, document.Encode(), 0o600); err != nil {
		t.Fatal(err)
	}
	quoted, _ := json.Marshal(file)
	synctest.Test(t, func(t *testing.T) {
		r := offline(t)
		for _, c := range [][2]string{
			{`"round":"1m 30s","rounds":2,"mutators":["Nitro"]`, "{sumo points ring [nitro] 90000 2}"},
			{`"arena":` + string(quoted), "{sumo points Back Yard [nitro] 90000 2}"},
			{`"mutators":[]`, "{sumo points Back Yard [] 90000 2}"},
			{`"rules":"fleets","round":"45"`, "{ships fleets " + game.Ships.Arenas()[0].About().ID + " [] 45000 2}"},
		} {
			r.do(`{"command":"rules",`+c[0]+`}`, "")
			if got := fmt.Sprint(next[RulesChanged](r).Rules); got != c[1] {
				t.Errorf("%s gives %s, want %s", c[0], got, c[1])
			}
		}
	})
}

func TestEachBadLineGetsAReplyThatSaysWhy(t *testing.T) {
	cases := [][2]string{
		{`chat hello`, "not JSON"},
		{`{'command': 'start'}`, "not JSON"},
		{`["start"]`, "one JSON object"},
		{`null`, "one JSON object"},
		{"{\"command\":\"chat\",\"text\":\"caf\xe9\"}", "not UTF-8"},
		{strings.Repeat("x", 1<<20), "longer than 16 kB"},
		{`{}`, `Give "command"`},
		{`{"command":7}`, `"command" must be a text`},
		{`{"command":"dance"}`, "There is no command"},
		{`{"command":"chat","txt":"hi"}`, `no field "txt". It takes: text`},
		{`{"command":"chat","text":" "}`, `Give "text"`},
		{`{"command":"chat","text":"` + strings.Repeat("é", 161) + `"}`, "longer than 160"},
		{`{"command":"announce","text":"secret","player":""}`, `"player" is empty`},
		{`{"command":"announce","text":"secret","player":null}`, `"player" is empty`},
		{`{"command":"kick","player":"Zoë"}`, "yourself"},
		{`{"command":"kick","player":"` + strings.Repeat("ab", 32) + `"}`, "has that key"},
		{`{"command":"unban","player":"` + strings.Repeat("0", 64) + `"}`, "Nobody who is banned"},
		{`{"command":"lock","on":"false"}`, "true or false"},
		{`{"command":"password"}`, `Give "password"`},
		{`{"command":"rules","arena":"nowhere"}`, "no such arena"},
		{`{"command":"rules","mode":"ships","rules":"football"}`, "It can be: free-for-all, fleets"},
		{`{"command":"rules","rounds":257}`, "from 1 to 15 rounds"},
		{`{"command":"rules","round":-1}`, "a round lasts"},
		{`{"command":"score","player":"Zoë","score":1.5}`, "a whole number"},
		{`{"command":"score","player":"Zoë","score":65536}`, "from -999 to 999"},
		{`{"command":"move","ball":true,"x":0,"y":0}`, "no ball"},
		{`{"command":"move","player":"Zoë","x":1e30,"y":0}`, "metres"},
		{`{"command":"move","player":"Zoë","x":1}`, `Give "x" and "y"`},
		{`{"command":"intercept","joins":true,"timeout":3000}`, "to 10 seconds"},
		{`{"command":"approve","player":"Cy"}`, "asked to join"},
	}
	synctest.Test(t, func(t *testing.T) {
		r := offline(t)
		for _, c := range cases {
			replies := r.serve(c[0] + "\n" + `{"command":"announce","text":"ok","id":{"n":12345678901234567890}}`)
			if len(replies) != 2 || replies[0].OK || !strings.Contains(replies[0].Message, c[1]) || !replies[1].OK || string(replies[1].ID) != `{"n":12345678901234567890}` {
				t.Errorf("%.60s got %+v, want %q", c[0], replies, c[1])
			}
		}
	})
}

func TestFilesAsPeopleSaveThemReadAlike(t *testing.T) {
	const clean = `{"command":"chat","text":"héllo","id":1}` + "\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	synctest.Test(t, func(t *testing.T) {
		r := offline(t)
		for _, input := range []string{
			clean, utf16, "\ufeff" + clean, "\r\n  " + strings.TrimSpace(clean) + " \r\n\r\n",
			"// a greeting\n" + `{"Command":" Chat", "TEXT":"héllo", "id":1, "player":null,} // first`,
		} {
			if replies := r.serve(input); len(replies) != 1 || !replies[0].OK || string(replies[0].ID) != "1" || next[Chat](r).Text != "héllo" {
				t.Errorf("%q got %+v", input, replies)
			}
		}
	})
}

func TestAScriptThatBabblesAndNeverReadsCostsTheGameNoTick(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := offline(t)
		r.do(`{"command":"intercept","chat":true,"starts":true,"joins":true,"default":"reject"}`, "")
		began, tick := time.Now(), r.room().World.Tick
		replies := r.serve(strings.Repeat("?\n"+`{"command":"announce","text":"more"}`+"\n", maxEvents+50))
		if len(replies) != 2*(maxEvents+50) || !replies[len(replies)-1].OK || len(r.Events()) != maxEvents {
			t.Errorf("%d replies, %d events", len(replies), len(r.Events()))
		}
		if got, want := r.room().World.Tick-tick, game.Ticks(time.Since(began)); got+2 < want {
			t.Errorf("%d ticks in the time of %d", got, want)
		}
		if got := r.room().Hooks(); got != (room.Hooks{JoinWait: 3000, Reject: true}) {
			t.Errorf("after the end of its input it still has %+v", got)
		}
		r.leave()
		r.do(`{"command":"stop"}`, "no longer in the room")
	})
}
