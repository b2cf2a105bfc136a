// Package portmux is a port multiplexer. It accepts TCP connections, limits them, and routes
// them by their first byte, so that HTTP, HTTPS, TURN and TURN over TLS can share one port.
package portmux

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"log/slog"
	"net"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"

	"github.com/shunt/shunt/relay/internal/limit"
	"github.com/shunt/shunt/relay/internal/turn"
)

const (
	// firstByteTimeout is how long a client has to finish any handshake and send its first byte.
	firstByteTimeout = 10 * time.Second
	// acceptRetry is the pause after a failed accept, such as when descriptors run out.
	acceptRetry = 100 * time.Millisecond
	// connectBurst and connectInterval bound one address's new connections, and so its TLS handshakes.
	connectBurst    = 1000
	connectInterval = 5 * time.Millisecond
	// tlsHandshake is the first byte of a TLS connection.
	tlsHandshake = 0x16

	tooManyResponse = "HTTP/1.1 429 Too Many Requests\r\nConnection: close\r\nRetry-After: 5\r\nContent-Length: 51\r\n\r\n" +
		"Too many connections. Close some and try it again.\n"
)

// Config describes a multiplexer. A limit of zero is no limit.
type Config struct {
	// TLS, if set, is used for clients that open with a handshake.
	TLS *tls.Config
	// TURN serves a TURN connection until it ends.
	TURN func(net.Conn)
	// MaxConns bounds all connections, and MaxPerAddress those from one address.
	MaxConns, MaxPerAddress int
	// Shared reports whether many clients use an address, as with a proxy. MaxPerAddress does not apply to it.
	Shared func(netip.Addr) bool
	Logger *slog.Logger
}

// Mux passes TURN connections to Config.TURN, and is the net.Listener for the others.
type Mux struct {
	cfg           Config
	web           chan net.Conn
	connectRate   *limit.ByAddress
	refused, sent atomic.Uint64

	stopped context.Context
	stop    context.CancelFunc
	running sync.WaitGroup

	mu         sync.Mutex
	conns      map[*countedConn]struct{}
	perNetwork map[netip.Prefix]int
}

// New returns a multiplexer with no listeners.
func New(cfg Config) *Mux {
	m := &Mux{cfg: cfg, web: make(chan net.Conn), conns: map[*countedConn]struct{}{}, perNetwork: map[netip.Prefix]int{}}
	m.stopped, m.stop = context.WithCancel(context.Background())
	if cfg.MaxPerAddress != 0 {
		m.connectRate = limit.NewByAddress(connectBurst, connectInterval)
	}
	return m
}

// Serve takes over a listener. Unless web is set, it carries only TURN.
func (m *Mux) Serve(l net.Listener, web bool) {
	m.running.Go(func() {
		<-m.stopped.Done()
		_ = l.Close()
	})
	m.running.Go(func() {
		for {
			conn, err := l.Accept()
			if err == nil {
				m.admit(conn, web)
				continue
			}
			if m.stopped.Err() != nil {
				return
			}
			m.cfg.Logger.Warn("cannot accept a connection; trying again", "address", l.Addr(), "error", err)
			time.Sleep(acceptRetry)
		}
	})
}

func (m *Mux) admit(conn net.Conn, web bool) {
	c := m.track(conn)
	if c != nil {
		retransmitSoon(conn)
		m.running.Go(func() { m.route(c, web) })
		return
	}
	m.refused.Add(1)
	if web {
		// A new connection's send buffer is empty, so this does not block.
		_, _ = io.WriteString(conn, tooManyResponse)
	}
	_ = conn.Close()
}

func (m *Mux) route(raw net.Conn, web bool) {
	conn, err := m.sniff(raw)
	switch {
	case err == nil && turn.StartsSTUN(conn.first):
		m.cfg.TURN(conn)
	case err == nil && web:
		select {
		case m.web <- conn:
			return
		case <-m.stopped.Done():
		}
	case err != nil && !errors.Is(err, io.EOF):
		m.cfg.Logger.Debug("a connection ended before its first byte", "error", err)
	}
	_ = raw.Close()
}

// sniff reads the first byte, from inside TLS if the client starts with that.
func (m *Mux) sniff(raw net.Conn) (*peekedConn, error) {
	if err := raw.SetDeadline(time.Now().Add(firstByteTimeout)); err != nil {
		return nil, err
	}
	conn, err := peek(raw)
	if err == nil && conn.first == tlsHandshake {
		if m.cfg.TLS == nil {
			return nil, errors.New("the client wants TLS, and there is no certificate")
		}
		conn, err = peek(tls.Server(conn, m.cfg.TLS))
	}
	if err != nil {
		return nil, err
	}
	return conn, raw.SetDeadline(time.Time{})
}

// Accept returns the next HTTP connection.
func (m *Mux) Accept() (net.Conn, error) {
	select {
	case conn := <-m.web:
		return conn, nil
	case <-m.stopped.Done():
		return nil, net.ErrClosed
	}
}

// Addr is no address in particular, since a multiplexer has several.
func (m *Mux) Addr() net.Addr { return &net.TCPAddr{} }

// Close closes the listeners and every connection.
func (m *Mux) Close() error {
	m.mu.Lock()
	m.stop()
	for c := range m.conns {
		_ = c.Conn.Close()
	}
	m.mu.Unlock()
	m.running.Wait()
	return nil
}

// Stats is what a multiplexer has done since it was made.
type Stats struct {
	// Open is the number of connections now.
	Open int
	// Refused counts connections turned down by a limit, and Sent the bytes written to the others.
	Refused, Sent uint64
}

// Stats reads the counters.
func (m *Mux) Stats() Stats {
	m.mu.Lock()
	defer m.mu.Unlock()
	return Stats{Open: len(m.conns), Refused: m.refused.Load(), Sent: m.sent.Load()}
}
