//go:build !js

package cluster_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/shunt/shunt/relay"
	"github.com/shunt/shunt/signal"
)

// dataDir is short enough for the socket that orders come through, which t.TempDir may not be.
func dataDir(t *testing.T) string {
	dir, err := os.MkdirTemp("", "relay")
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}

func order(t *testing.T, dir, what, argument string) string {
	t.Helper()
	answer, err := relay.Order(t.Context(), dir, what, argument)
	must(t, err)
	return answer
}

func keyOf(cfg signal.Config) string { return cfg.Identity.Player().Key.String() }

func opening(t *testing.T, s *relay.Server, cfg signal.Config) signal.Reason {
	cfg.Relay = s.URL()
	return refusal(signal.Open(t.Context(), cfg, signal.Listing{}))
}

func TestOrdersCoverTheCluster(t *testing.T) {
	t.Parallel()
	nats, ctx, dir, otherDir := oneNATS(t), t.Context(), dataDir(t), dataDir(t)
	a, b := startRelay(t, relay.Config{NATS: nats.ClientURL(), DataDir: dir}), startRelay(t, relay.Config{NATS: nats.ClientURL(), DataDir: otherDir})
	host, eve := enter(t)(signal.Open(ctx, player(b, "Ada"), signal.Listing{})), player(b, "Eve")
	pest := enter(t)(signal.Join(ctx, eve, host.code()))
	eventually(t, "the other relay's private room is listed", func() bool {
		rooms := order(t, dir, "rooms", "")
		return strings.Contains(rooms, string(host.code())) && strings.Contains(rooms, keyOf(eve))
	})
	if answer := order(t, dir, "ban", "eve"); !strings.Contains(answer, "removed: 1") {
		t.Errorf("the answer is %q", answer)
	}
	if got := [...]signal.Reason{await[signal.Closed](t, pest).Err.Reason, opening(t, a, eve), opening(t, b, eve)}; got != [...]signal.Reason{signal.Banned, signal.Banned, signal.Banned} {
		t.Errorf("the banned player got %v", got)
	}
	if here, there := order(t, dir, "bans", "text"), order(t, otherDir, "bans", "text"); here != there || !strings.Contains(there, `UTC  "Eve"`) {
		t.Errorf("the relays list %q and %q", here, there)
	}
	order(t, dir, "close", string(host.code()))
	if got := await[signal.Closed](t, host).Err.Reason; got != signal.RoomClosed {
		t.Errorf("the host got %s", got)
	}
	order(t, dir, "unban", keyOf(eve))
	eventually(t, "the ban is lifted everywhere", func() bool { return opening(t, b, eve) == "" })

	nats.Shutdown()
	nats.WaitForShutdown()
	if _, err := relay.Order(ctx, dir, "ban", keyOf(eve)); err == nil || !strings.Contains(err.Error(), "NATS") {
		t.Errorf("without NATS, a ban gave %v", err)
	}
}

func TestARelayBringsItsNamesAndBansToTheCluster(t *testing.T) {
	t.Parallel()
	ctx, url := t.Context(), oneNATS(t).ClientURL()
	joining, first := relay.Config{DataDir: dataDir(t)}, relay.Config{DataDir: dataDir(t), NATS: url}
	a, b := startRelay(t, joining), startRelay(t, first)
	reserve := func(s *relay.Server, cfg signal.Config, name string) signal.Config {
		cfg.Relay = s.URL()
		_, err := signal.ReserveName(ctx, cfg, name)
		must(t, err)
		return cfg
	}
	holds := func(s *relay.Server, cfg signal.Config) string {
		cfg.Relay = s.URL()
		account, err := signal.LookUpAccount(ctx, cfg)
		must(t, err)
		return account.Name
	}
	ada, late := reserve(a, player(a, ""), "Ada"), reserve(a, player(a, ""), "Bob")
	bob, cy := reserve(b, player(b, ""), "BOB"), reserve(a, reserve(b, player(b, ""), "Cy"), "Cyril")
	eve := player(a, "Eve")
	order(t, joining.DataDir, "ban", keyOf(eve))
	must(t, a.Close())

	joining.NATS = url
	a = startRelay(t, joining)
	for _, s := range []*relay.Server{a, b} {
		eventually(t, "names and bans are shared, and the cluster's stand", func() bool {
			return [...]string{holds(s, ada), holds(s, late), holds(s, bob), holds(s, cy)} == [...]string{"Ada", "", "BOB", "Cy"} && opening(t, s, eve) == signal.Banned
		})
	}
	if kept, _ := filepath.Glob(filepath.Join(joining.DataDir, "accounts.db.carried-*")); len(kept) != 1 {
		t.Errorf("the old file is kept as %v", kept)
	}

	// What is undone while it is down, it does not bring back.
	must(t, a.Close())
	reserve(b, ada, "")
	order(t, first.DataDir, "unban", keyOf(eve))
	a = startRelay(t, joining)
	if name, got := holds(a, ada), opening(t, a, eve); name != "" || got != "" {
		t.Errorf("the name is %q, and the pardoned player got %q", name, got)
	}
}
