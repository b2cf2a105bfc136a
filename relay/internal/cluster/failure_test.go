//go:build !js

package cluster_test

import (
	"context"
	"net"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/nats-io/nats-server/v2/server"

	"github.com/shunt/shunt/relay"
	"github.com/shunt/shunt/relay/internal/cluster"
	"github.com/shunt/shunt/signal"
	"github.com/shunt/shunt/signal/hub"
)

// awaitPeers waits until a relay has heard of the others.
func awaitPeers(t *testing.T, relays ...*relay.Server) {
	for _, s := range relays {
		eventually(t, "the relays know each other", func() bool {
			_, policy, _ := fetch(t, s.URL()+"/stats")
			return strings.Count(policy, " ws://") >= len(relays)
		})
	}
}

func TestARoomMovesWhenItsRelayStops(t *testing.T) {
	t.Parallel()
	cfg, ctx := relay.Config{NATS: oneNATS(t).ClientURL()}, t.Context()
	first := relay.Config{NATS: cfg.NATS, DataDir: t.TempDir()}
	a := startRelay(t, first)
	ada := player(a, "Ada")
	ada.Password = "pw"
	host := enter(t)(signal.Open(ctx, ada, signal.Listing{}))
	b, c := startRelay(t, cfg), startRelay(t, cfg) // which the host learns of only now
	awaitPeers(t, a, b, c)
	bob, cy := player(b, "Bob"), player(c, "Cy")
	bob.Password, cy.Password = "pw", "a guess"
	guest := enter(t)(signal.Join(ctx, bob, host.code()))
	refusal(signal.Join(ctx, cy, "222222"))
	eventually(t, "the first relay has counted", func() bool { return summary(t, a).FailedJoins["no_such_room"] == 1 })

	must(t, a.Close())
	await[signal.Online](t, host)
	reaches(t, host, guest)
	if room := host.Room(); room.Epoch != 1 || room.Invite.Relay == a.URL() || refusal(signal.Join(ctx, cy, host.code())) != signal.WrongPassword {
		t.Errorf("the room is now %+v", room)
	}

	// Back again, it catches up with the statistics and counts nothing twice.
	a = startRelay(t, first)
	eventually(t, "it catches up", func() bool { return summary(t, a).FailedJoins["wrong_password"] == 1 })
	if sum := summary(t, a); sum.Totals.Joins != 2 || sum.Totals.Rooms != 1 || sum.FailedJoins["no_such_room"] != 1 {
		t.Errorf("got %+v, %v", sum.Totals, sum.FailedJoins)
	}
}

func TestACodeIsUnknownOnceItsRelayAndPlayersAreGone(t *testing.T) {
	t.Parallel()
	cfg, ctx := relay.Config{NATS: oneNATS(t).ClientURL()}, t.Context()
	a, b := startRelay(t, cfg), startRelay(t, cfg)
	host := enter(t)(signal.Open(ctx, player(a, "Ada"), signal.Listing{}))
	host.Close()
	must(t, a.Close())
	for _, s := range []*relay.Server{b, startRelay(t, cfg)} {
		eventually(t, "the code is unknown", func() bool { return refusal(signal.Join(ctx, player(s, "Bob"), host.code())) == signal.NoSuchRoom })
	}
}

func TestGamesGoOnWhileNATSIsAway(t *testing.T) {
	t.Parallel()
	options, ctx := server.Options{JetStream: true, StoreDir: t.TempDir()}, t.Context()
	nats := startNATS(t, options)
	options.Port = nats.Addr().(*net.TCPAddr).Port
	cfg := relay.Config{NATS: nats.ClientURL()}
	a, b := startRelay(t, cfg), startRelay(t, cfg)
	awaitPeers(t, a, b)
	host := enter(t)(signal.Open(ctx, player(a, "Ada"), signal.Listing{}))
	bob := player(b, "Bob")
	guest := enter(t)(signal.Join(ctx, bob, host.code()))

	nats.Shutdown()
	nats.WaitForShutdown()
	await[signal.Online](t, guest) // at the room's own relay
	reaches(t, host, guest)
	eventually(t, "the room's own relay refuses a newcomer", func() bool {
		return refusal(signal.Join(ctx, player(a, "Cy"), host.code())) == signal.RelayUnavailable
	})
	guest.Close()
	bob.Relay = a.URL()
	guest = enter(t)(signal.Join(ctx, bob, host.code())) // a member who restarts is no newcomer
	host.Report(signal.Report{Knockout: &signal.Knockout{Victim: signal.Actor{Player: guest.Self()}}})
	_, reserving := signal.ReserveName(ctx, player(b, ""), "Cy")
	for what, got := range map[string]signal.Reason{
		"joining": refusal(signal.Join(ctx, player(b, "Cy"), host.code())), "reserving": signal.ReasonOf(reserving),
		"opening": refusal(signal.Open(ctx, player(b, "Cy"), signal.Listing{})),
	} {
		if got != signal.RelayUnavailable {
			t.Errorf("%s gave %q", what, got)
		}
	}

	startNATS(t, options)
	eventually(t, "the code works again", func() bool { return refusal(signal.Join(ctx, player(b, "Cy"), host.code())) == "" })
	eventually(t, "what was reported meanwhile is counted", func() bool { return summary(t, b).Totals.Falls == 1 })
	eventually(t, "a name can be reserved", func() bool { _, err := signal.ReserveName(ctx, player(a, ""), "Di"); return err == nil })
	eventually(t, "names spread again", func() bool { return refusal(signal.Join(ctx, player(b, "Di"), host.code())) == signal.NameReserved })
	if _, dropped := last[signal.Offline](host); dropped || guest.Room().Epoch != 1 {
		t.Error("the host was disturbed")
	}
}

func TestARelayThatIsCutOffNamesNoSecondHost(t *testing.T) {
	t.Parallel()
	nats, ctx := oneNATS(t), t.Context()
	line := newProxy(t, nats)
	a, b := startRelay(t, relay.Config{NATS: line.url()}), startRelay(t, relay.Config{NATS: nats.ClientURL()})
	awaitPeers(t, a, b)
	host := enter(t)(signal.Open(ctx, player(a, "Ada"), signal.Listing{}))
	near := enter(t)(signal.Join(ctx, player(a, "Near"), host.code()))
	var split atomic.Bool
	cfg := player(b, "Far")
	cfg.Dial = func(ctx context.Context, url string) (signal.Conn, error) {
		if split.Load() && strings.HasPrefix(url, "ws"+strings.TrimPrefix(a.URL(), "http")+"/") {
			return nil, net.ErrClosed
		}
		return signal.Dial(ctx, url)
	}
	far := enter(t)(signal.Join(ctx, cfg, host.code()))

	// Each side of the split loses the host, and would like to name its own guest.
	split.Store(true)
	line.plug(false)
	host.Close()
	eventually(t, "the side with NATS has a host", func() bool {
		near.ReportSilence()
		far.ReportSilence()
		return far.Room().Host == far.Self()
	})
	if _, polled := last[signal.Poll](near); !polled || near.Room().Epoch != 1 {
		t.Errorf("the side that is cut off is at %+v", near.Room())
	}
	line.plug(true)
	if got := await[signal.HostChanged](t, near); got.Host != far.Self() || got.Epoch != far.Room().Epoch {
		t.Errorf("once healed, it was told %+v", got)
	}
	reaches(t, far, near)
}

func TestARelayKnowsWhenItCannotHearTheOthers(t *testing.T) {
	t.Parallel()
	line, h := newProxy(t, oneNATS(t)), hub.New(hub.Config{})
	node, err := cluster.Join(line.url(), "", nil)
	must(t, err)
	defer node.Close()
	defer h.Close()
	must(t, node.Serve(h, "http://relay.test"))
	eventually(t, "it hears", node.HearsAll)
	line.plug(false)
	eventually(t, "it knows that it is deaf", func() bool { return !node.HearsAll() })
}

func TestAnUnusableNATSIsNamedAtTheStart(t *testing.T) {
	t.Parallel()
	for url, want := range map[string]string{
		startNATS(t, server.Options{}).ClientURL(): "JetStream", "nats://ada:secret@127.0.0.1:1": "cannot reach", "nats://ada:secret@127.0.0.1:x y": "not a URL",
	} {
		if _, err := relay.Start(relay.Config{Listen: "127.0.0.1:0", NATS: url}); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s gave %v", url, err)
		}
	}
}
