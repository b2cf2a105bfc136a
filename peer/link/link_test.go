//go:build !js

package link

import (
	"bytes"
	"encoding/binary"
	"net"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/pion/logging"
	"github.com/pion/turn/v4"
	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// A faultyConn is a TURN server's socket that can drop packets in either direction.
type faultyConn struct {
	net.PacketConn
	dropIn, dropOut atomic.Bool
}

func (conn *faultyConn) ReadFrom(p []byte) (int, net.Addr, error) {
	for {
		n, from, err := conn.PacketConn.ReadFrom(p)
		if err != nil || !conn.dropIn.Load() {
			return n, from, err
		}
	}
}

func (conn *faultyConn) WriteTo(p []byte, to net.Addr) (int, error) {
	if conn.dropOut.Load() {
		return len(p), nil
	}
	return conn.PacketConn.WriteTo(p, to)
}

func (conn *faultyConn) dropAll(drop bool) {
	conn.dropIn.Store(drop)
	conn.dropOut.Store(drop)
}

// startTURN serves TURN on loopback and returns its UDP and its TCP entry.
func startTURN(t *testing.T) (udp, tcp Server, conn *faultyConn) {
	t.Helper()
	packets, err := net.ListenPacket("udp4", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	streams, err := net.Listen("tcp4", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	conn = &faultyConn{PacketConn: packets}
	relays := &turn.RelayAddressGeneratorStatic{RelayAddress: net.IPv4(127, 0, 0, 1), Address: "127.0.0.1"}
	server, err := turn.NewServer(turn.ServerConfig{
		Realm:         "test",
		LoggerFactory: &logging.DefaultLoggerFactory{DefaultLogLevel: logging.LogLevelDisabled},
		AuthHandler: func(user, realm string, _ net.Addr) ([]byte, bool) {
			return turn.GenerateAuthKey(user, realm, "p"), true
		},
		PacketConnConfigs: []turn.PacketConnConfig{{PacketConn: conn, RelayAddressGenerator: relays}},
		ListenerConfigs:   []turn.ListenerConfig{{Listener: streams, RelayAddressGenerator: relays}},
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Close() })
	udp = Server{URLs: []string{"turn:" + packets.LocalAddr().String() + "?transport=udp"}, Username: "u", Password: "p"}
	tcp = Server{URLs: []string{"turn:" + streams.Addr().String() + "?transport=tcp"}, Username: "u", Password: "p"}
	return udp, tcp, conn
}

// A side is one end of a pair, which sends numbered datagrams.
type side struct {
	link    atomic.Pointer[Link]
	mu      sync.Mutex
	signals []string
	got     map[uint32]bool
	newest  uint32
}

func (s *side) start(t *testing.T, config Config, other *side, servers []Server) {
	config.Loopback = true
	config.Servers = func(bool) []Server { return servers }
	config.Signal = func(m []byte) {
		s.mu.Lock()
		s.signals = append(s.signals, string(m))
		s.mu.Unlock()
		other.link.Load().FromSignal(m)
	}
	config.Bridge = func(d []byte) {
		if l := other.link.Load(); l != nil {
			l.FromBridge(bytes.Clone(d))
		}
	}
	config.Receive = func(d []byte) {
		s.mu.Lock()
		defer s.mu.Unlock()
		n := binary.BigEndian.Uint32(d)
		s.got[n], s.newest = true, max(s.newest, n)
	}
	ready := make(chan struct{})
	signal := config.Signal
	config.Signal = func(m []byte) { <-ready; signal(m) }
	l := New(config)
	s.link.Store(l)
	close(ready)
	t.Cleanup(func() { l.Close(); l.Wait() })
}

type pair struct {
	t           *testing.T
	host, guest side
	sent        uint32
}

func newPair(t *testing.T, host, guest Config, hostServers, guestServers []Server) *pair {
	p := &pair{t: t}
	p.host.got, p.guest.got = map[uint32]bool{}, map[uint32]bool{}
	guest.Guest = true
	p.host.start(t, host, &p.guest, hostServers)
	p.guest.start(t, guest, &p.host, guestServers)
	return p
}

// until keeps datagrams flowing both ways until done holds.
func (p *pair) until(what string, done func() bool) {
	p.t.Helper()
	ticker := time.NewTicker(20 * time.Millisecond)
	defer ticker.Stop()
	for deadline := time.Now().Add(40 * time.Second); !done(); <-ticker.C {
		if time.Now().After(deadline) {
			p.t.Fatalf("never saw %s; the guest is on %v", what, p.guest.link.Load().Path())
		}
		p.sent++
		datagram := binary.BigEndian.AppendUint32(nil, p.sent)
		p.host.link.Load().Send(datagram)
		p.guest.link.Load().Send(datagram)
	}
}

// reach waits until both ends are on path and fresh datagrams cross it.
func (p *pair) reach(path Path) {
	p.t.Helper()
	p.until(path.String(), func() bool { return p.guest.link.Load().Path() == path && p.host.link.Load().Path() == path })
	mark := p.sent + 3
	p.until("datagrams on "+path.String(), func() bool { return p.host.has(mark) && p.guest.has(mark) })
}

func (s *side) has(n uint32) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.newest >= n
}

func (s *side) hasAll(n uint32) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	for i := range n {
		if !s.got[i+1] {
			return false
		}
	}
	return true
}

func TestMovesFromBridgeToDirectAndLosesNothing(t *testing.T) {
	t.Parallel()
	p := newPair(t, Config{}, Config{}, nil, nil)
	p.reach(Direct)
	mark := p.sent
	p.until("every datagram", func() bool { return p.host.hasAll(mark) && p.guest.hasAll(mark) })
	if s := p.guest.link.Load().Stats(); s.BytesOut != 4*uint64(p.sent) || s.PacketsIn < uint64(mark) || s.Dropped != 0 {
		t.Errorf("after %d datagrams the counters are %+v", p.sent, s)
	}
}

func TestRelayOnlyNamesNoAddressOfItsOwn(t *testing.T) {
	t.Parallel()
	udp, _, _ := startTURN(t)
	p := newPair(t, Config{}, Config{RelayOnly: true}, []Server{udp}, []Server{udp})
	p.reach(TURNUDP)
	p.guest.mu.Lock()
	defer p.guest.mu.Unlock()
	for _, m := range p.guest.signals {
		relayed := strings.Count(m, "typ relay raddr 0.0.0.0 rport 9")
		if strings.Count(m, "127.0.0.1") != relayed || strings.Count(m, " typ ") != relayed {
			t.Errorf("a signal names more than the relay: %s", m)
		}
	}
}

func TestPathIsTheWorseOfTheTwoLegs(t *testing.T) {
	t.Parallel()
	udp, tcp, _ := startTURN(t)
	newPair(t, Config{RelayOnly: true}, Config{}, []Server{tcp}, []Server{udp}).reach(TURNTCP)
}

func TestFallsBackWhenQuietAndReturns(t *testing.T) {
	t.Parallel()
	udp, _, conn := startTURN(t)
	p := newPair(t, Config{}, Config{RelayOnly: true}, []Server{udp}, []Server{udp})
	p.reach(TURNUDP)
	conn.dropAll(true)
	p.reach(WebSocket)
	conn.dropAll(false)
	p.reach(TURNUDP)
}

func TestFallsBackWhenOnlyTheWayUpDies(t *testing.T) {
	t.Parallel()
	udp, _, conn := startTURN(t)
	p := newPair(t, Config{}, Config{RelayOnly: true}, []Server{udp}, []Server{udp})
	p.reach(TURNUDP)
	conn.dropIn.Store(true)
	p.reach(WebSocket)
}

func TestMovesUpWhenABetterPathAppears(t *testing.T) {
	t.Parallel()
	udp, tcp, conn := startTURN(t)
	conn.dropAll(true)
	p := newPair(t, Config{}, Config{RelayOnly: true}, []Server{udp, tcp}, []Server{udp, tcp})
	p.reach(TURNTCP)
	conn.dropAll(false)
	p.reach(TURNUDP)
}

func TestHostFollowsAGuestThatStartsAfresh(t *testing.T) {
	t.Parallel()
	p := newPair(t, Config{}, Config{}, nil, nil)
	p.reach(Direct)
	p.guest.link.Load().Close()
	p.guest.start(t, Config{Guest: true}, &p.host, nil)
	p.reach(Direct)
}

func TestBadSignalsAndOversizedDatagramsChangeNothing(t *testing.T) {
	t.Parallel()
	p := newPair(t, Config{}, Config{}, nil, nil)
	p.reach(Direct)
	host := p.host.link.Load()
	for _, m := range []string{"", "{", `{"kind":"dance"}`, `{"kind":"offer","beat":5,"text":"v=0"}`, strings.Repeat("x", maxSignal+1)} {
		host.FromSignal([]byte(m))
	}
	host.Send(make([]byte, maxDatagram+1))
	host.FromBridge(make([]byte, maxDatagram+1))
	p.reach(Direct)
	if dropped := host.Stats().Dropped; dropped != 2 {
		t.Errorf("dropped %d datagrams, want 2", dropped)
	}
}
