//go:build !js

package relay

import (
	"os"
	"strings"
	"testing"

	"github.com/shunt/shunt/signal"
)

func TestTheOperatorsCommandsReachTheRunningRelay(t *testing.T) {
	dir, err := os.MkdirTemp("", "relay") // t.TempDir can be too long for a socket's path
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	relay, url := launchRelay(t, relayCommand(t, "--data", dir))
	eve, err := signal.Open(t.Context(), signal.Config{Relay: url, Identity: signal.NewIdentity(), Name: "Eve"}, signal.Listing{})
	must(t, err)
	defer eve.Close()
	key := eve.Self().Key.String()

	for _, c := range []struct{ command, want string }{
		{"rooms", key + `  host       "Eve"`},
		{"rooms --json", `"key": "` + key},
		{"ban eve", "Players removed: 1"},
		{"bans", `UTC  "Eve"`},
		{"bans --json", `"name": "Eve"`},
		{"unban " + key[:8], "lifted"},
	} {
		out, err := relayCommand(t, append(strings.Fields(c.command), "--data", dir)...).CombinedOutput()
		if err != nil || !strings.Contains(string(out), c.want) {
			t.Errorf("%s: %v, %q", c.command, err, out)
		}
	}
	_, err = relay.AwaitText("a room opened")
	must(t, err)
}
