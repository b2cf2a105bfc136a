//go:build !js

package cluster_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/shunt/shunt/relay"
	"github.com/shunt/shunt/signal"
)

func at(s *relay.Server, cfg signal.Config) signal.Config {
	cfg.Relay = s.URL()
	return cfg
}

func TestALastingRoomFollowsItsKeeperAroundTheCluster(t *testing.T) {
	t.Parallel()
	ctx, dir := t.Context(), dataDir(t)
	alone := startRelay(t, relay.Config{DataDir: dir})
	ada := player(alone, "Ada")
	first := enter(t)(signal.OpenLasting(ctx, ada, "", signal.Listing{}))
	code := first.code()
	first.Leave()
	must(t, alone.Close())

	url := oneNATS(t).ClientURL()
	a, b := startRelay(t, relay.Config{NATS: url, DataDir: dir}), startRelay(t, relay.Config{NATS: url})
	awaitPeers(t, a, b)
	says := func(s *relay.Server, want signal.Reason) {
		t.Helper()
		eventually(t, "joining gives "+string(want), func() bool { return refusal(signal.Join(ctx, player(s, "Cy"), code)) == want })
	}
	says(b, signal.RoomShut)
	if status, _, page := fetch(t, b.URL()+"/j/"+string(code)); status != http.StatusOK || !strings.Contains(page, "The room is shut") {
		t.Errorf("the link gives %d: %s", status, page)
	}
	if got := refusal(signal.OpenLasting(ctx, player(b, "Eve"), code, signal.Listing{})); got != signal.CodeTaken {
		t.Errorf("a stranger got %q", got)
	}
	for _, s := range []*relay.Server{a, a, b} {
		enter(t)(signal.OpenLasting(ctx, at(s, ada), code, signal.Listing{})).Leave()
	}

	// The keeper comes back through another relay than the one that has the room.
	host := enter(t)(signal.OpenLasting(ctx, at(a, ada), code, signal.Listing{}))
	guest := enter(t)(signal.Join(ctx, player(a, "Bob"), code))
	host.Leave()
	await[signal.HostChanged](t, guest)
	host = enter(t)(signal.OpenLasting(ctx, at(b, ada), code, signal.Listing{}))
	host.TakeOver()
	eventually(t, "the keeper hosts", func() bool { return guest.Room().Host == host.Self() })
	reaches(t, host, guest)
	host.End()

	must(t, signal.DeleteAccount(ctx, at(b, ada)))
	says(a, signal.NoSuchRoom)
}
