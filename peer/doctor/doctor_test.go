//go:build !js

package doctor

import (
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/shunt/shunt/relay"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const longTimeout = 20 * time.Second

func startRelay(t *testing.T, cfg relay.Config) *relay.Server {
	t.Helper()
	cfg.Listen = "127.0.0.1:0"
	s, err := relay.Start(cfg)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func runChecks(t *testing.T, cfg Config) (map[string]Check, bool) {
	checks := map[string]Check{}
	healthy := Run(t.Context(), cfg, func(c Check) { checks[c.Name] = c })
	return checks, healthy
}

func expect(t *testing.T, c Check, ok bool, words string) {
	t.Helper()
	if c.OK != ok || c.Skipped || !strings.Contains(c.Message, words) {
		t.Errorf("got %+v, want OK %v and %q", c, ok, words)
	}
}

func TestAHealthyRelayPassesAndIsLeftAsItWas(t *testing.T) {
	s := startRelay(t, relay.Config{HostKey: "sesame"})
	checks, healthy := runChecks(t, Config{Relay: s.URL() + "/j/ACDEFG", HostKey: "sesame", Patience: longTimeout})
	if !healthy || !checks["turn-tls"].Skipped {
		t.Errorf("healthy is %v: %+v", healthy, checks)
	}
	expect(t, checks["stun"], true, "NAT type: open")
	for _, name := range []string{"signaling", "turn-udp", "turn-tcp"} {
		expect(t, checks[name], true, "Round trip")
	}
	s.Drain(t.Context()) // returns once no room is left
}

func TestSignalingFailuresNameTheirFix(t *testing.T) {
	web := httptest.NewServer(http.NotFoundHandler())
	defer web.Close()
	selfSigned := httptest.NewUnstartedServer(http.NotFoundHandler())
	selfSigned.Config.ErrorLog = log.New(io.Discard, "", 0)
	selfSigned.StartTLS()
	defer selfSigned.Close()
	gateway := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) }))
	defer gateway.Close()
	hangsUp := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	defer hangsUp.Close()
	stopped := startRelay(t, relay.Config{})
	keyed := startRelay(t, relay.Config{HostKey: "sesame"})
	_ = stopped.Close()
	for url, words := range map[string]string{
		stopped.URL():  "/tcp in its firewall",
		keyed.URL():    "--host-key",
		gateway.URL:    "no relay behind it",
		hangsUp.URL:    "cannot be reached",
		web.URL:        "Upgrade",
		selfSigned.URL: "not from a trusted authority",
		strings.Replace(selfSigned.URL, "127.0.0.1", "localhost", 1): "not for localhost",
		strings.Replace(web.URL, "http", "https", 1):                 "plain HTTP",
		"ftp://": "",
	} {
		checks, healthy := runChecks(t, Config{Relay: url})
		expect(t, checks["signaling"], false, words)
		if healthy || len(checks) != 1 {
			t.Errorf("%s: healthy is %v: %+v", url, healthy, checks)
		}
	}
}

func TestAProxysFaultIsNotPutOnTheRelay(t *testing.T) {
	proxy := httptest.NewUnstartedServer(http.NotFoundHandler())
	proxy.Config.ErrorLog = log.New(io.Discard, "", 0)
	proxy.StartTLS()
	defer proxy.Close()
	t.Setenv("HTTPS_PROXY", proxy.URL) // its certificate is not trusted
	t.Setenv("NO_PROXY", "none.test")
	checks, _ := runChecks(t, Config{Relay: "https://relay.test"})
	expect(t, checks["signaling"], false, "web proxy does not lead")
}

func TestASilentPortIsNamed(t *testing.T) {
	silent, err := net.ListenPacket("udp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer silent.Close()
	addr := netip.MustParseAddrPort(silent.LocalAddr().String())
	ch := checker{timeout: 100 * time.Millisecond, relayHost: "127.0.0.1", targets: map[string][]target{
		"turn-udp": {{host: "127.0.0.1", port: addr.Port(), network: "udp"}},
	}}
	_, port, _ := net.SplitHostPort(addr.String())
	expect(t, ch.check(t.Context(), "turn-udp"), false, "Open "+port+"/udp")
}

func TestOneWorkingServerOfSeveralIsEnough(t *testing.T) {
	url := func(s *relay.Server) string {
		return "turn:" + netip.AddrPortFrom(s.Ports().RelayIP, s.Ports().UDP).String()
	}
	refusing, working := startRelay(t, relay.Config{}), startRelay(t, relay.Config{TURN: relay.TURN{Secret: "shared"}})
	s := startRelay(t, relay.Config{TURN: relay.TURN{Secret: "shared", Outside: []string{url(refusing), url(working)}}})
	checks, _ := runChecks(t, Config{Relay: s.URL(), Patience: longTimeout})
	expect(t, checks["turn-udp"], true, strings.TrimPrefix(url(working), "turn:"))
}

func TestAWrongSecretForAnOutsideServerIsNamed(t *testing.T) {
	outside := startRelay(t, relay.Config{TURN: relay.TURN{Secret: "one"}}).Ports()
	url := "turn:" + netip.AddrPortFrom(outside.RelayIP, outside.UDP).String()
	s := startRelay(t, relay.Config{TURN: relay.TURN{Secret: "another", Outside: []string{url}}})
	checks, healthy := runChecks(t, Config{Relay: s.URL(), Patience: longTimeout})
	expect(t, checks["stun"], true, "sees this machine")
	expect(t, checks["turn-udp"], false, "--turn-secret")
	if healthy {
		t.Error("the relay is called healthy")
	}
}

func TestAPrivateAddressFromAPublicRelayIsNamedAndNotTried(t *testing.T) {
	ch := checker{timeout: longTimeout, relayHost: "203.0.113.1"}
	_, err := ch.resolve(t.Context(), target{host: "127.0.0.1"})
	if err == nil || !strings.Contains(err.Error(), "private address 127.0.0.1") {
		t.Errorf("the error is %v", err)
	}
}
