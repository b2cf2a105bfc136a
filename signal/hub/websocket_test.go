package hub

import (
	"context"
	"net/http/httptest"
	"runtime"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/shunt/shunt/signal"
	"github.com/shunt/shunt/signal/internal/frame"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func serve(tb testing.TB, cfg Config) (*Hub, string) {
	h := New(cfg)
	server := httptest.NewServer(h)
	tb.Cleanup(func() { server.Close(); h.Close() })
	return h, server.URL
}

func next[E signal.Event](tb testing.TB, c *signal.Client) E {
	tb.Helper()
	deadline := time.After(20 * time.Second)
	for {
		for e, ok := c.Next(); ok; e, ok = c.Next() {
			if want, ok := e.(E); ok {
				return want
			}
		}
		select {
		case <-c.Ready():
		case <-deadline:
			tb.Fatalf("no %T came", *new(E))
		}
	}
}

func TestARoomOverRealWebSockets(t *testing.T) {
	_, url := serve(t, Config{})
	host, err := signal.Open(t.Context(), signal.Config{Relay: url, Identity: signal.NewIdentity()}, signal.Listing{})
	if err != nil {
		t.Fatal(err)
	}
	defer host.Close()
	invite, err := signal.ParseInvite("come and play: " + host.Room().Invite.String() + "!")
	if err != nil {
		t.Fatal(err)
	}
	guest, err := signal.Join(t.Context(), signal.Config{Relay: invite.Relay, Identity: signal.NewIdentity()}, invite.Code)
	if err != nil {
		t.Fatal(err)
	}
	defer guest.Close()
	guest.Send(host.Self(), []byte("input"))
	if d := next[signal.Datagram](t, host); string(d.Data) != "input" {
		t.Errorf("got %q", d.Data)
	}
	host.Leave()
	guest.Answer(next[signal.Poll](t, guest), signal.Standing{HasWorld: true})
	if got := next[signal.HostChanged](t, guest); got.Host != guest.Self() {
		t.Errorf("got %+v", got)
	}
}

func TestAnOversizedMessageEndsItsConnection(t *testing.T) {
	_, url := serve(t, Config{})
	conn, err := signal.Dial(t.Context(), "ws"+strings.TrimPrefix(url, "http"))
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	if _, err := conn.Read(); err != nil {
		t.Fatal(err)
	}
	_ = conn.Write(frame.New(frame.Signal, 0, make([]byte, signal.MaxFrame)))
	if reply, err := conn.Read(); err == nil {
		t.Errorf("the hub read it, and said %s", reply)
	}
}

// BenchmarkConnections reports the memory of rooms of five. Both ends are in
// this process, so the hub's own share is less.
func BenchmarkConnections(b *testing.B) {
	const rooms, size = 400, 5
	inUse := func() float64 {
		var m runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&m)
		return float64(m.HeapInuse + m.StackInuse)
	}
	for b.Loop() {
		h, url := serve(b, Config{Limits: Limits{PerAddress: -1}})
		before := inUse()
		var clients []*signal.Client
		for i := range rooms * size {
			cfg := signal.Config{Relay: url, Identity: signal.NewIdentity()}
			enter := func() (*signal.Client, error) { return signal.Open(context.Background(), cfg, signal.Listing{}) }
			if i%size != 0 {
				enter = func() (*signal.Client, error) {
					return signal.Join(context.Background(), cfg, clients[i-1].Room().Invite.Code)
				}
			}
			c, err := enter()
			if err != nil {
				b.Fatal(err)
			}
			clients = append(clients, c)
		}
		b.ReportMetric((inUse()-before)/rooms/size/1000, "kB/both-ends")
		for _, c := range clients {
			c.Close()
		}
		h.Close()
	}
}
