//go:build !js

package relay

import (
	"os"
	"strings"
	"testing"

	"github.com/shunt/shunt/signal"
)

func TestTheOperatorClosesRoomsAndBansKeys(t *testing.T) {
	// A socket's path is limited to about a hundred bytes, which t.TempDir may exceed.
	dir, err := os.MkdirTemp("", "relay")
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	order := func(order, argument, want string) {
		t.Helper()
		answer, err := Order(t.Context(), dir, order, argument)
		if err != nil {
			answer = "error: " + err.Error()
		}
		if !strings.Contains(answer, want) {
			t.Fatalf("%s %s: the answer is %q, want %q", order, argument, answer, want)
		}
	}
	order("rooms", "", "error: no relay answers")

	s := start(t, Config{DataDir: dir})
	host, pest := open(t, player(s, "Ada"), signal.Listing{}), player(s, "Eve")
	join(t, pest, host)
	code, key := string(host.Room().Invite.Code), pest.Identity.Player().Key.String()
	order("rooms", "", key+`  guest      "Eve"`)
	order("ban", "Eve", "error: \"Eve\" is not a key")
	order("ban", key, "Players removed: 1")
	order("close", strings.ToLower(code), "Closed "+code)
	order("close", code, "error: no room")
	order("rooms", "", "No rooms")
	must(t, s.Close())

	s = start(t, Config{DataDir: dir})
	pest.Relay = s.LocalURL()
	c, err := signal.Open(t.Context(), pest, signal.Listing{})
	refused(t, signal.Banned, c, err)
	order("bans", "", key)
	order("unban", key, "lifted")
	order("unban", key, "error: that key is not banned")
	open(t, pest, signal.Listing{})
}
