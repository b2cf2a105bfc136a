//go:build !js

package relay

import (
	"context"
	"crypto/tls"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/pion/logging"
	pion "github.com/pion/turn/v4"

	"github.com/shunt/shunt/signal"
	"github.com/shunt/shunt/signal/hub"
)

// allocate uses the server that a member was given for a transport: udp, tcp or tls.
func allocate(t *testing.T, servers []signal.ICEServer, transport string, secure *tls.Config) net.PacketConn {
	t.Helper()
	server := servers[len(servers)-1]
	url := server.URLs[slices.Index([]string{"udp", "tcp", "tls"}, transport)]
	_, addr, _ := strings.Cut(strings.Split(url, "?")[0], ":")
	var conn net.PacketConn
	if transport == "udp" {
		var err error
		conn, err = net.ListenPacket("udp4", "127.0.0.1:0")
		must(t, err)
	} else {
		stream, err := net.Dial("tcp", addr)
		must(t, err)
		if transport == "tls" {
			stream = tls.Client(stream, secure)
		}
		conn = pion.NewSTUNConn(stream)
	}
	client, err := pion.NewClient(&pion.ClientConfig{
		TURNServerAddr: addr, Conn: conn, Username: server.Username, Password: server.Credential,
		LoggerFactory: &logging.DefaultLoggerFactory{DefaultLogLevel: logging.LogLevelDisabled},
	})
	must(t, err)
	t.Cleanup(func() {
		_ = conn.Close()
		client.Close()
	})
	must(t, client.Listen())
	relayed, err := client.Allocate()
	must(t, err)
	t.Cleanup(func() { _ = relayed.Close() })
	return relayed
}

// exchange sends a packet from a to b, after b has opened the way.
func exchange(t *testing.T, a, b net.PacketConn) {
	t.Helper()
	_, err := b.WriteTo([]byte("open"), a.LocalAddr())
	must(t, err)
	_, err = a.WriteTo([]byte("hello, is this thing on?"), b.LocalAddr())
	must(t, err)
	must(t, b.SetReadDeadline(time.Now().Add(patience)))
	buf := make([]byte, 64)
	n, from, err := b.ReadFrom(buf)
	if err != nil || string(buf[:n]) != "hello, is this thing on?" || from.String() != a.LocalAddr().String() {
		t.Fatalf("received %q from %v (%v)", buf[:n], from, err)
	}
}

func TestMembersMeetThroughTURNWithNothingConfigured(t *testing.T) {
	s := start(t, Config{})
	host := open(t, player(s, "Ada"), signal.Listing{})
	guest := join(t, player(s, "Bo"), host)
	exchange(t, allocate(t, guest.Room().ICE, "udp", nil), allocate(t, host.Room().ICE, "tcp", nil))
	if !s.LANOnly() {
		t.Errorf("%s is said to work from anywhere", s.URL())
	}
}

func TestTheWebPortCarriesTURNToo(t *testing.T) {
	s := start(t, Config{})
	ice := open(t, player(s, "Ada"), signal.Listing{}).Room().ICE
	onWebPort := slices.Clone(ice)
	onWebPort[1].URLs = []string{"", "turn:" + s.webAddr.String()}
	exchange(t, allocate(t, onWebPort, "tcp", nil), allocate(t, ice, "udp", nil))

	s.webAddr = netip.AddrPortFrom(s.webAddr.Addr(), 80)
	if urls := s.iceURLs(hub.Origin{Host: "relay.example"}); urls[2] != "turn:relay.example:80?transport=tcp" {
		t.Errorf("a relay on port 80 offers %q", urls)
	}
}

func TestEachPlayerIsSentToATURNHostTheyCanReach(t *testing.T) {
	// Only the choice is under test: nothing is sent to these addresses.
	behindNAT := Config{PublicIP: netip.MustParseAddr("203.0.113.1")}
	behindProxy := Config{PublicURL: "https://play.example"}
	const stranger, stranger6, here = "198.51.100.7:1", "[2001:db8::7]:1", "127.0.0.1:1"
	for _, c := range []struct {
		name, host, from string
		cfg              Config
		proxied, secure  bool
		want             string
	}{
		{"by name", "play.example:9293", stranger, Config{}, false, false, "play.example"},
		{"by IPv6", "[2001:db8::1]:9293", stranger6, behindNAT, false, false, "2001:db8::1"},
		{"on this machine", "localhost:9293", here, behindNAT, false, false, ""},
		{"through a NAT", "play.example", stranger, behindNAT, false, false, "play.example"},
		{"at a new address", "203.0.113.2:9293", stranger, behindNAT, false, false, "203.0.113.2"},
		{"by the public URL, with no proxy", "play.example", stranger, Config{PublicURL: "http://play.example", PublicIP: behindNAT.PublicIP}, false, false, "play.example"},
		{"through a tunnel that adds no headers", "tunnel.example", here, behindNAT, false, false, "203.0.113.1"},
		{"inside that NAT", "10.0.0.5:9293", "10.0.0.6:1", behindNAT, false, false, "10.0.0.5"},
		{"by HTTPS", "play.example", stranger, behindNAT, false, true, "play.example"},
		{"through a CDN", "play.example", stranger, behindNAT, true, false, "203.0.113.1"},
		{"through a proxy", "play.example", here, behindProxy, true, false, "play.example"},
		{"through a proxy that hides all", "127.0.0.1:9293", here, behindProxy, false, false, "play.example"},
		{"through a tunnel to a home", "play.example", here, Config{PublicURL: "https://play.example", Embedded: true}, true, false, "10.0.0.5"},
	} {
		r := httptest.NewRequest(http.MethodGet, "/ws", nil)
		r.Host, r.RemoteAddr = c.host, c.from
		if c.proxied {
			r.Header.Set("X-Forwarded-For", "198.51.100.9")
		}
		if c.secure {
			r = r.WithContext(context.WithValue(r.Context(), secureKey{}, true))
		}
		other := &Server{cfg: c.cfg, machine: machine{addrs: []netip.Addr{netip.MustParseAddr("10.0.0.5")}}, webAddr: netip.MustParseAddrPort("[::]:9293")}
		if got := other.turnHost(r, netip.IPv6Unspecified()); got != c.want {
			t.Errorf("%s: TURN is at %s, want %s", c.name, got, c.want)
		}
	}
}

func TestThePublicIPAndTheWebPortAreOfferedAsWell(t *testing.T) {
	running := start(t, Config{})
	s := &Server{cfg: Config{PublicIP: netip.MustParseAddr("203.0.113.1")}, turn: running.turn, machine: machine{addrs: []netip.Addr{parseIP("10.0.0.5")}}, webAddr: netip.MustParseAddrPort("[::]:9293")}
	for host, want := range map[string]string{
		"":            "stun:10.0.0.5:P turn:10.0.0.5:P?transport=udp turn:10.0.0.5:P?transport=tcp turn:10.0.0.5:9293?transport=tcp",
		"203.0.113.1": "stun:203.0.113.1:P turn:203.0.113.1:P?transport=udp turn:203.0.113.1:P?transport=tcp turn:203.0.113.1:9293?transport=tcp",
		"play.example": "stun:play.example:P turn:play.example:P?transport=udp turn:play.example:P?transport=tcp turn:play.example:9293?transport=tcp " +
			"stun:203.0.113.1:P turn:203.0.113.1:P?transport=udp turn:203.0.113.1:P?transport=tcp",
	} {
		want = strings.ReplaceAll(want, "P", strconv.Itoa(int(running.Ports().UDP)))
		if got := strings.Join(s.iceURLs(hub.Origin{Host: host}), " "); got != want {
			t.Errorf("a player who dialled %s is given %s", host, got)
		}
	}
}

func TestAllocationsFollowTheMachinesAddress(t *testing.T) {
	s := &Server{}
	for _, step := range []struct{ own, domain, want string }{
		{"127.0.0.1", "", "127.0.0.1"}, // before DHCP has answered
		{"10.0.0.5", "", "10.0.0.5"},
		{"10.0.0.5", "203.0.113.1", "203.0.113.1"},
		{"203.0.113.2", "203.0.113.1", "203.0.113.2"},
	} {
		s.machine.addrs, s.machine.domain = []netip.Addr{parseIP(step.own)}, parseIP(step.domain)
		if got := s.relayIP(netip.IPv6Unspecified()); got.String() != step.want {
			t.Errorf("%+v: allocations are at %s", step, got)
		}
	}
}

func TestAnOutsideServerIsHandedOutInstead(t *testing.T) {
	urls := []string{"stun:turn.example:3478", "turns:turn.example:443?transport=tcp"}
	s := start(t, Config{TURN: TURN{Outside: urls, Username: "hosted", Password: "service"}})
	ice := open(t, player(s, "Ada"), signal.Listing{}).Room().ICE
	if len(ice) != 2 || ice[0].URLs[0] != urls[0] || ice[1].URLs[0] != urls[1] || ice[1].Username != "hosted" || ice[1].Credential != "service" {
		t.Errorf("members are given %+v", ice)
	}
	if ports := s.Ports(); ports.UDP != 0 {
		t.Errorf("the relay runs its own TURN too: %+v", ports)
	}
}
