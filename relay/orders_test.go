//go:build !js

package relay

import (
	"bytes"
	"encoding/json"
	"log/slog"
	"os"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/shunt/shunt/signal"
)

// operator gives orders to the relay that runs on its data folder.
type operator struct {
	*testing.T
	dir string
}

func newOperator(t *testing.T) operator {
	// A socket's path is limited to about a hundred bytes, which t.TempDir may exceed.
	dir, err := os.MkdirTemp("", "relay")
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return operator{t, dir}
}

// order returns the answer, which must contain want.
func (o operator) order(order, argument, want string) string {
	o.Helper()
	answer, err := Order(o.Context(), o.dir, order, argument)
	if err != nil {
		answer = "error: " + err.Error()
	}
	if !strings.Contains(answer, want) {
		o.Fatalf("%s %s: the answer is %q, want %q", order, argument, answer, want)
	}
	return answer
}

func keyText(cfg signal.Config) string { return cfg.Identity.Player().Key.String() }

func TestTheOperatorClosesRoomsAndBansKeys(t *testing.T) {
	o := newOperator(t)
	o.order("rooms", "", "error: no relay answers")

	s := start(t, Config{DataDir: o.dir})
	host, pest := open(t, player(s, "Ada"), signal.Listing{}), player(s, "Eve")
	join(t, pest, host)
	code, key := string(host.Room().Invite.Code), keyText(pest)
	o.order("rooms", "", key+`  guest      "Eve"`)
	o.order("ban", key, "Players removed: 1")
	o.order("close", strings.ToLower(code), "Closed "+code)
	o.order("close", code, "error: no room")
	o.order("rooms", "", "No rooms")
	must(t, s.Close())

	s = start(t, Config{DataDir: o.dir})
	pest.Relay = s.LocalURL()
	c, err := signal.Open(t.Context(), pest, signal.Listing{})
	refused(t, signal.Banned, c, err)
	if got := o.order("bans", "", key); got != key+"\n" {
		t.Errorf("the plain list is %q", got)
	}
	o.order("bans", "text", ` UTC  "Eve"`)
	var bans []listedBan
	must(t, json.Unmarshal([]byte(o.order("bans", "json", key)), &bans))
	if len(bans) != 1 || bans[0].Name != "Eve" || time.Since(bans[0].Since).Abs() > time.Hour {
		t.Errorf("the bans are %+v", bans)
	}
	o.order("unban", key, "lifted")
	o.order("unban", key, "error: that key is not banned")
	o.order("bans", "json", "[]")
	open(t, pest, signal.Listing{})
}

func TestABanTakesANameOrAPrefixThatFitsOneKey(t *testing.T) {
	o := newOperator(t)
	s := start(t, Config{DataDir: o.dir})
	host, eve, twin, absent := open(t, player(s, "Ada"), signal.Listing{}), player(s, "Eve"), player(s, "EVE"), player(s, "")
	join(t, eve, host)
	join(t, twin, host)
	_, err := signal.ReserveName(t.Context(), absent, "Mallory")
	must(t, err)

	if answer := o.order("ban", "eve", `error: "eve" fits 2 keys`); !strings.Contains(answer, keyText(eve)) || !strings.Contains(answer, keyText(twin)) {
		t.Errorf("the answer is %q", answer)
	}
	for _, unknown := range []string{"", "Ev", "Mal", "Nobody", keyText(eve)[:2]} {
		o.order("ban", unknown, "nobody in a room has that name")
	}
	o.order("bans", "json", "[]")

	o.order("ban", strings.ToUpper(keyText(twin)[:12]), keyText(twin))
	o.order("ban", "eve", keyText(eve))
	o.order("ban", "mallory", keyText(absent))
	o.order("unban", "Eve", "error: \"Eve\" fits 2 keys")
	o.order("unban", "Ada", "error: no ban has the name")
	o.order("unban", "Mallory", keyText(absent))
	o.order("unban", keyText(eve)[:12], keyText(eve))
	if got := o.order("bans", "", ""); got != keyText(twin)+"\n" {
		t.Errorf("the bans left are %q", got)
	}
}

func TestNoNameCanTurnABanOnAnotherKey(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		victim := signal.Key(rapid.SliceOfN(rapid.Byte(), 32, 32).Draw(t, "key"))
		pest := victim
		pest[0]++
		name := victim.String()[:rapid.IntRange(1, signal.MaxName).Draw(t, "digits")]
		if key, found, _ := (playerNames{victim: {"Victim"}, pest: {name}}).find(name); found && key != pest {
			t.Fatalf("banning %q hits the victim", name)
		}
	})
}

func FuzzFindPlayer(f *testing.F) {
	f.Add("0100", "Eve")
	f.Fuzz(func(t *testing.T, typed, name string) {
		key, found, _ := playerNames{{1}: {name}}.find(typed)
		if found && !strings.EqualFold(typed, name) && !strings.HasPrefix(key.String(), strings.ToLower(typed)) {
			t.Fatalf("%q found %s, named %q", typed, key, name)
		}
	})
}

func TestRoomsAreListedAsJSONAndLogged(t *testing.T) {
	var log bytes.Buffer
	o := newOperator(t)
	s := start(t, Config{DataDir: o.dir, Logger: slog.New(slog.NewTextHandler(&log, nil))})
	o.order("rooms", "json", "[]")
	ada := player(s, "Ada")
	private := string(open(t, ada, signal.Listing{}).Room().Invite.Code)
	public := string(open(t, player(s, "Bob"), signal.Listing{Public: true, Name: `"Friday"`}).Room().Invite.Code)

	var rooms []struct {
		ID, Code, Name string
		Public         bool
		Members        []struct {
			Key, Name string
			Host      bool
		}
	}
	must(t, json.Unmarshal([]byte(o.order("rooms", "json", "")), &rooms))
	if len(rooms) != 2 || rooms[0].Code != private || rooms[0].Public || rooms[1].Name != `"Friday"` || !rooms[1].Public {
		t.Fatalf("the rooms are %+v", rooms)
	}
	if m := rooms[0].Members; len(m) != 1 || m[0].Key != keyText(ada) || m[0].Name != "Ada" || !m[0].Host {
		t.Errorf("the members are %+v", m)
	}

	o.order("close", private, "Closed")
	must(t, s.Close())
	for _, want := range []string{`"a room opened" room=` + rooms[0].ID, "public=true code=" + public, `"a room closed" open_for=`} {
		if !strings.Contains(log.String(), want) {
			t.Errorf("the log lacks %s:\n%s", want, &log)
		}
	}
	if strings.Contains(log.String(), private) {
		t.Errorf("the log has a private code:\n%s", &log)
	}
}
