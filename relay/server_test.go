//go:build !js

package relay

import (
	"context"
	"io"
	"net"
	"net/http"
	"net/netip"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/shunt/shunt/signal"
)

const patience = 20 * time.Second

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func start(t *testing.T, cfg Config) *Server {
	t.Helper()
	if cfg.Listen == "" {
		cfg.Listen = "127.0.0.1:0"
	}
	s, err := Start(cfg)
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	return s
}

func player(s *Server, name string) signal.Config {
	return signal.Config{Relay: s.LocalURL(), Identity: signal.NewIdentity(), Name: name}
}

func open(t *testing.T, cfg signal.Config, listing signal.Listing) *signal.Client {
	t.Helper()
	c, err := signal.Open(t.Context(), cfg, listing)
	must(t, err)
	t.Cleanup(c.Close)
	return c
}

func join(t *testing.T, cfg signal.Config, host *signal.Client) *signal.Client {
	t.Helper()
	c, err := signal.Join(t.Context(), cfg, host.Room().Invite.Code)
	must(t, err)
	t.Cleanup(c.Close)
	return c
}

func refused(t *testing.T, want signal.Reason, c *signal.Client, err error) {
	t.Helper()
	if err == nil {
		c.Close()
	}
	if got := signal.ReasonOf(err); got != want {
		t.Fatalf("the relay answered %q (%v), want %q", got, err, want)
	}
}

// get fetches a path; headers alternate between names and values.
func get(t *testing.T, url string, headers ...string) (status int, body string) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
	must(t, err)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host, request.Close = request.Header.Get("Host"), true
	response, err := http.DefaultClient.Do(request)
	must(t, err)
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	must(t, err)
	return response.StatusCode, string(data)
}

// eventually polls for a state of the relay that no message announces.
func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	tick, deadline := time.NewTicker(5*time.Millisecond), time.After(patience)
	defer tick.Stop()
	for !holds() {
		select {
		case <-tick.C:
		case <-deadline:
			t.Fatalf("still waiting until %s", what)
		}
	}
}

func TestARestartKeepsRoomsAndCredentialsValid(t *testing.T) {
	t.Parallel()
	cfg := Config{DataDir: t.TempDir()}
	first := start(t, cfg)
	host := open(t, player(first, "Ada"), signal.Listing{})
	before := host.Room().ICE
	must(t, first.Close())

	cfg.Listen, cfg.TURNListen = first.webAddr.String(), first.turn.Addr().String()
	second := start(t, cfg)
	eventually(t, "the room is back", func() bool { return second.hub.Counts().Rooms == 1 })
	join(t, player(second, "Bo"), host)
	exchange(t, allocate(t, before, "udp", nil), allocate(t, before, "tcp", nil))
}

func TestATakenPortIsAnErrorThatNamesItsFlag(t *testing.T) {
	taken := start(t, Config{})
	for flag, cfg := range map[string]Config{
		"--listen":      {Listen: taken.webAddr.String()},
		"--turn-listen": {Listen: "127.0.0.1:0", TURNListen: taken.turn.Addr().String()},
	} {
		if _, err := Start(cfg); err == nil || !strings.Contains(err.Error(), flag) {
			t.Errorf("the error for %s is %v", flag, err)
		}
	}
}

func TestHealthFailsWhenTURNIsDown(t *testing.T) {
	t.Parallel()
	s := start(t, Config{})
	if status, body := get(t, s.URL()+"/healthz"); status != http.StatusOK {
		t.Fatalf("a healthy relay answers %d %s", status, body)
	}
	s.turn.Close()
	if status, body := get(t, s.URL()+"/healthz"); status != http.StatusServiceUnavailable || !strings.Contains(body, "TURN") {
		t.Fatalf("without TURN it answers %d %s", status, body)
	}
}

func TestDrainServesRunningRoomsUntilTheyEnd(t *testing.T) {
	s := start(t, Config{})
	host := open(t, player(s, "Ada"), signal.Listing{})
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	s.Drain(ctx)

	if status, _ := get(t, s.URL()+"/healthz"); status != http.StatusServiceUnavailable {
		t.Errorf("a draining relay's health is %d", status)
	}
	c, err := signal.Open(t.Context(), player(s, "Cy"), signal.Listing{})
	refused(t, signal.RelayUnavailable, c, err)
	guest := join(t, player(s, "Bo"), host)
	exchange(t, allocate(t, host.Room().ICE, "udp", nil), allocate(t, guest.Room().ICE, "udp", nil))

	host.End()
	s.Drain(t.Context())
}

// slowReader holds back what arrives, while it is told to.
type slowReader struct {
	signal.Conn
	slow *atomic.Bool
}

func (c slowReader) Read() ([]byte, error) {
	if c.slow.Load() {
		time.Sleep(100 * time.Millisecond)
	}
	return c.Conn.Read()
}

func TestGuestsHearThatTheRoomHasEndedThoughTheRelayClosesAtOnce(t *testing.T) {
	s := start(t, Config{Embedded: true})
	host, cfg := open(t, player(s, "Ada"), signal.Listing{}), player(s, "Bo")
	var slow atomic.Bool
	cfg.Dial = func(ctx context.Context, url string) (signal.Conn, error) {
		conn, err := signal.Dial(ctx, url)
		return slowReader{conn, &slow}, err
	}
	guest := join(t, cfg, host)
	slow.Store(true)
	host.Signal(guest.Self(), []byte("for the read that is under way"))
	go func() {
		host.End()
		_ = s.Close()
	}()
	for playing := time.Tick(time.Millisecond); ; <-playing {
		guest.Send(host.Self(), []byte("keys"))
		switch event, _ := guest.Next(); e := event.(type) {
		case signal.Offline:
			t.Fatal("the guest lost the relay before it was told")
		case signal.Closed:
			if e.Err.Reason != signal.RoomClosed {
				t.Errorf("the guest was told %v", e.Err)
			}
			return
		}
	}
}

func TestMetricsAreForThisMachineAndThoseNamed(t *testing.T) {
	s := start(t, Config{
		TrustedProxies: []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")},
		MetricsFrom:    []netip.Prefix{netip.MustParsePrefix("198.51.100.0/24")},
	})
	ice := open(t, player(s, "Ada"), signal.Listing{}).Room().ICE
	exchange(t, allocate(t, ice, "udp", nil), allocate(t, ice, "udp", nil))
	_, body := get(t, s.URL()+"/metrics")
	for _, line := range []string{"\nshunt_rooms 1\n", "\nshunt_turn_allocations 2\n", "\ngo_goroutines "} {
		if !strings.Contains(body, line) {
			t.Errorf("the metrics lack %q", line)
		}
	}
	for want, cases := range map[int][][]string{
		http.StatusOK: {{"X-Forwarded-For", "198.51.100.7"}},
		http.StatusForbidden: {
			{"X-Forwarded-For", "203.0.113.7"}, {"X-Forwarded-For", "198.51.100.7, 203.0.113.7"},
			{"X-Forwarded-For", "127.0.0.1"}, {"Host", "tunnel.example"},
		},
	} {
		for _, headers := range cases {
			if status, _ := get(t, s.URL()+"/metrics", headers...); status != want {
				t.Errorf("with %q the status is %d, want %d", headers, status, want)
			}
		}
	}
}

func TestLimitsRefuseWithAReason(t *testing.T) {
	s := start(t, Config{MaxRooms: 1, MaxPerIP: 2, HostKey: "sesame"})
	c, err := signal.Open(t.Context(), player(s, "Eve"), signal.Listing{})
	refused(t, signal.WrongHostKey, c, err)

	idle := func(n int) {
		eventually(t, "the refused player has gone", func() bool { return s.hub.Counts().Connections == n })
	}
	idle(0)
	keyed := player(s, "Ada")
	keyed.HostKey = "sesame"
	host := open(t, keyed, signal.Listing{})
	keyed.Identity = signal.NewIdentity()
	c, err = signal.Open(t.Context(), keyed, signal.Listing{})
	refused(t, signal.RelayFull, c, err)

	idle(1)
	join(t, player(s, "Bo"), host)
	c, err = signal.Join(t.Context(), player(s, "Cy"), host.Room().Invite.Code)
	refused(t, signal.RateLimited, c, err)

	idle(2)
	var last net.Conn
	for range 2*2 + spareConns {
		last, err = net.Dial("tcp", s.webAddr.String())
		must(t, err)
		defer last.Close()
	}
	must(t, last.SetDeadline(time.Now().Add(patience)))
	if answer, _ := io.ReadAll(last); !strings.HasPrefix(string(answer), "HTTP/1.1 429") {
		t.Fatalf("one connection too many is told %q", answer)
	}
}

func TestInvitePagesFollowTheRoom(t *testing.T) {
	s := start(t, Config{PublicURL: "https://tunnel.example/"})
	host := open(t, player(s, "Ada"), signal.Listing{})
	invite := host.Room().Invite
	if invite.Relay != "https://tunnel.example" || s.LANOnly() {
		t.Errorf("the invite is %v", invite)
	}
	link := s.LocalURL() + "/j/" + string(invite.Code)
	if status, body := get(t, link); status != http.StatusOK || !strings.Contains(body, "Join room "+string(invite.Code)) {
		t.Errorf("an open room's page: %d %s", status, body)
	}
	host.End()
	eventually(t, "the room has closed", func() bool { return s.hub.Counts().Rooms == 0 })
	if status, body := get(t, link); status != http.StatusNotFound || !strings.Contains(body, "has closed") {
		t.Errorf("a closed room's page: %d %s", status, body)
	}
}
