package portmux

import (
	"crypto/tls"
	"errors"
	"io"
	"log/slog"
	"net"
	"net/netip"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// pipes is a listener in memory, which can be made to fail.
type pipes struct {
	conns  chan net.Conn
	faults chan error
	closed chan struct{}
}

func (p *pipes) Accept() (net.Conn, error) {
	select {
	case conn := <-p.conns:
		return conn, nil
	case err := <-p.faults:
		return nil, err
	case <-p.closed:
		return nil, net.ErrClosed
	}
}

func (p *pipes) Close() error   { close(p.closed); return nil }
func (p *pipes) Addr() net.Addr { return &net.TCPAddr{} }

type from struct {
	net.Conn
	addr string
}

func (f from) RemoteAddr() net.Addr {
	return net.TCPAddrFromAddrPort(netip.AddrPortFrom(netip.MustParseAddr(f.addr), 1))
}

func (p *pipes) dial(addr string) net.Conn {
	near, far := net.Pipe()
	p.conns <- from{far, addr}
	synctest.Wait()
	return near
}

func open(t *testing.T, cfg Config, web bool) (*Mux, *pipes, *strings.Builder) {
	log := &strings.Builder{}
	cfg.Logger = slog.New(slog.NewTextHandler(log, nil))
	cfg.TURN = func(conn net.Conn) { _, _ = io.Copy(conn, conn) }
	cfg.Shared = netip.Addr.IsLoopback
	m, p := New(cfg), &pipes{make(chan net.Conn), make(chan error), make(chan struct{})}
	m.Serve(p, web)
	t.Cleanup(func() { _ = m.Close() })
	return m, p, log
}

func expectText(t *testing.T, conn net.Conn, want string) {
	t.Helper()
	got := make([]byte, len(want))
	if _, err := io.ReadFull(conn, got); err != nil || string(got) != want {
		t.Fatalf("read %q (%v), want %q", got, err, want)
	}
}

func say(conn net.Conn, text string) { go func() { _, _ = io.WriteString(conn, text) }() }

func TestTheFirstByteDecidesAndIsKept(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m, p, _ := open(t, Config{}, true)
		turn := p.dial("192.0.2.1")
		say(turn, "\x00\x03turn")
		expectText(t, turn, "\x00\x03turn")

		say(p.dial("192.0.2.1"), "GET /")
		web, err := m.Accept()
		if err != nil || Secure(web) {
			t.Fatalf("accepted %v, %v", web, err)
		}
		expectText(t, web, "GET /")
	})
}

func TestSilenceAndStalledHandshakesAreEnded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m, p, _ := open(t, Config{TLS: &tls.Config{}}, true)
		p.dial("192.0.2.1")
		say(p.dial("192.0.2.1"), "\x16\x03")
		time.Sleep(firstByteTimeout - time.Second)
		if got := m.Stats().Open; got != 2 {
			t.Fatalf("%d connections are open before the deadline", got)
		}
		time.Sleep(2 * time.Second)
		if got := m.Stats().Open; got != 0 {
			t.Fatalf("%d connections are open after it", got)
		}
	})
}

func TestLimitsCountNetworksAndSpareProxies(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m, p, _ := open(t, Config{MaxConns: 4, MaxPerAddress: 1}, false)
		first := p.dial("2001:db8::1")
		for _, addr := range []string{"2001:db8::2", "127.0.0.1", "127.0.0.1", "192.0.2.1", "192.0.2.2"} {
			p.dial(addr)
		}
		if got := m.Stats(); got.Open != 4 || got.Refused != 2 {
			t.Fatalf("the multiplexer counts %+v", got)
		}
		_ = first.Close()
		synctest.Wait()
		p.dial("2001:db8::2")
		if got := m.Stats(); got.Open != 4 || got.Refused != 2 {
			t.Fatalf("after one has left, it counts %+v", got)
		}
	})
}

func TestAFailedAcceptIsLoggedAndSurvived(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, p, log := open(t, Config{}, false)
		p.faults <- errors.New("too many open files")
		turn := p.dial("192.0.2.1")
		say(turn, "\x00\x01")
		expectText(t, turn, "\x00\x01")
		if !strings.Contains(log.String(), "too many open files") {
			t.Errorf("the log says %q", log)
		}
	})
}
