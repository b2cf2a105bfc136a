//go:build !js

package cluster_test

import (
	"net"
	"net/http"
	"strings"
	"testing"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/shunt/shunt/relay"
	"github.com/shunt/shunt/signal"
)

// restartEmpty replaces a NATS server with one on the same port that has no data.
func restartEmpty(t *testing.T, old *server.Server) *server.Server {
	port := old.Addr().(*net.TCPAddr).Port
	old.Shutdown()
	old.WaitForShutdown()
	return startNATS(t, server.Options{JetStream: true, StoreDir: t.TempDir(), Port: port})
}

func connect(t *testing.T, url string) jetstream.JetStream {
	nc, err := nats.Connect(url)
	must(t, err)
	t.Cleanup(nc.Close)
	js, err := jetstream.New(nc)
	must(t, err)
	return js
}

// awaitHealth waits until /healthz and the metric both say that a relay works, or both that it does not.
func awaitHealth(t *testing.T, s *relay.Server, healthy bool) {
	t.Helper()
	eventually(t, "the relay reports its health", func() bool {
		status, _, _ := fetch(t, s.URL()+"/healthz")
		_, _, metrics := fetch(t, s.URL()+"/metrics")
		return (status == http.StatusOK) == healthy && strings.Contains(metrics, "\nshunt_nats_connected 1") == healthy
	})
}

func reserveName(t *testing.T, cfg signal.Config, name string) signal.Reason {
	_, err := signal.ReserveName(t.Context(), cfg, name)
	return signal.ReasonOf(err)
}

func TestRelaysRestoreAnEmptyNATS(t *testing.T) {
	t.Parallel()
	first, ctx, dir := oneNATS(t), t.Context(), dataDir(t)
	cfg := relay.Config{NATS: first.ClientURL()}
	a, b := startRelay(t, relay.Config{NATS: cfg.NATS, DataDir: dir}), startRelay(t, cfg)
	awaitPeers(t, a, b)
	ada, eve := player(a, "Ada"), player(a, "Eve")
	reserveName(t, ada, "Ada")
	order(t, dir, "ban", keyOf(eve))
	host := enter(t)(signal.Open(ctx, ada, signal.Listing{}))
	guest := enter(t)(signal.Join(ctx, player(a, "Bob"), host.code()))
	eventually(t, "the joins are counted", func() bool { return summary(t, b).Totals.Joins == 2 })

	restartEmpty(t, first)
	awaitHealth(t, a, false)
	awaitHealth(t, a, true)
	awaitHealth(t, b, true)
	if _, dropped := last[signal.Offline](host); dropped {
		t.Error("the host was disturbed")
	}

	// A relay that starts now knows only what the others have put back.
	c := startRelay(t, cfg)
	awaitPeers(t, a, b, c)
	if got := [...]signal.Reason{reserveName(t, player(c, ""), "ADA"), opening(t, c, eve)}; got != [...]signal.Reason{signal.NameReserved, signal.Banned} {
		t.Errorf("the taken name and the banned player got %q", got)
	}
	late := enter(t)(signal.Join(ctx, player(c, "Cy"), host.code()))
	reaches(t, late, host)
	eventually(t, "statistics go on", func() bool { return summary(t, a).Totals.Joins == 3 && summary(t, b).Totals.Joins == 3 })
	reserveName(t, player(c, ""), "Di")
	eventually(t, "new names spread", func() bool { return opening(t, a, player(a, "Di")) == signal.NameReserved })

	// Tickets from before the loss open the room on that relay, and the room can change host.
	must(t, b.Close())
	must(t, a.Close())
	await[signal.Online](t, host)
	await[signal.Online](t, guest)
	reaches(t, host, guest)
	host.Leave()
	await[signal.HostChanged](t, guest)
}

func TestABucketThatIsDeletedIsRestored(t *testing.T) {
	t.Parallel()
	url := oneNATS(t).ClientURL()
	a := startRelay(t, relay.Config{NATS: url})
	ada, bob := player(a, ""), player(a, "")
	reserveName(t, ada, "Ada")
	reserveName(t, bob, "Bob")
	reserveName(t, bob, "")
	reserveName(t, player(a, ""), "Cy")

	must(t, connect(t, url).DeleteKeyValue(t.Context(), "shunt-v1-names"))
	awaitHealth(t, a, false)
	awaitHealth(t, a, true)
	b := startRelay(t, relay.Config{NATS: url})
	if taken, freed := reserveName(t, player(b, ""), "Ada"), reserveName(t, player(b, ""), "Bob"); taken != signal.NameReserved || freed != "" {
		t.Errorf("the taken name gave %q, and the freed one %q", taken, freed)
	}
}

func TestTicketsOutliveTheLossOfNATSAndEveryRelay(t *testing.T) {
	t.Parallel()
	first, ctx := oneNATS(t), t.Context()
	cfg := relay.Config{NATS: first.ClientURL(), DataDir: dataDir(t)}
	a := startRelay(t, cfg)
	host := enter(t)(signal.Open(ctx, player(a, "Ada"), signal.Listing{}))
	guest := enter(t)(signal.Join(ctx, player(a, "Bob"), host.code()))

	must(t, a.Close())
	restartEmpty(t, first)
	cfg.Listen = strings.TrimPrefix(a.URL(), "http://")
	startRelay(t, cfg)
	await[signal.Online](t, host)
	await[signal.Online](t, guest)
	reaches(t, host, guest)
}

func TestTheRunningRelaysSecretWinsOverANewcomers(t *testing.T) {
	t.Parallel()
	first := oneNATS(t)
	line := newProxy(t, first)
	old := startRelay(t, relay.Config{NATS: line.url()})
	line.plug(false)
	newcomer := startRelay(t, relay.Config{NATS: restartEmpty(t, first).ClientURL()})
	line.plug(true)
	awaitHealth(t, newcomer, false)
	awaitHealth(t, old, true)
	if _, _, body := fetch(t, newcomer.URL()+"/healthz"); !strings.Contains(body, "restart") {
		t.Errorf("the newcomer says %q", body)
	}
}
