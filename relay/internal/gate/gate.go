// Package gate accepts TCP connections, limits them, and sorts them by their
// first bytes, so that HTTP, HTTPS, TURN and TURN over TLS can share one port.
package gate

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
	// speakWithin is how long a client has to finish any handshake and send its first byte.
	speakWithin = 10 * time.Second
	// retryAccept is the pause after a failed accept, such as when descriptors run out.
	retryAccept = 100 * time.Millisecond
	// arriveBurst and arriveEvery bound one address's new connections, and so its TLS handshakes.
	arriveBurst = 1000
	arriveEvery = 5 * time.Millisecond
	// tlsHandshake is the first byte of a TLS connection.
	tlsHandshake = 0x16

	tooMany = "HTTP/1.1 429 Too Many Requests\r\nConnection: close\r\nRetry-After: 5\r\nContent-Length: 51\r\n\r\n" +
		"Too many connections. Close some and try it again.\n"
)

// Config describes a gate. A limit of zero is no limit.
type Config struct {
	// TLS, if set, is used for clients that open with a handshake.
	TLS *tls.Config
	// TURN serves a TURN connection until it ends.
	TURN func(net.Conn)
	// MaxConns bounds all connections, and MaxPerAddress those from one address.
	MaxConns, MaxPerAddress int
	// Shared reports an address that speaks for many, to which MaxPerAddress does not apply.
	Shared func(netip.Addr) bool
	Logger *slog.Logger
}

// Gate is the net.Listener of the HTTP connections among all that it accepts.
type Gate struct {
	cfg           Config
	web           chan net.Conn
	arrivals      *limit.ByAddress
	refused, sent atomic.Uint64

	stopped context.Context
	stop    context.CancelFunc
	running sync.WaitGroup

	mu         sync.Mutex
	conns      map[*counted]struct{}
	perNetwork map[netip.Prefix]int
}

// New returns a gate with no listeners.
func New(cfg Config) *Gate {
	g := &Gate{cfg: cfg, web: make(chan net.Conn), conns: map[*counted]struct{}{}, perNetwork: map[netip.Prefix]int{}}
	g.stopped, g.stop = context.WithCancel(context.Background())
	if cfg.MaxPerAddress != 0 {
		g.arrivals = limit.NewByAddress(arriveBurst, arriveEvery)
	}
	return g
}

// Serve takes over a listener. Unless web is set, it carries only TURN.
func (g *Gate) Serve(l net.Listener, web bool) {
	g.running.Go(func() {
		<-g.stopped.Done()
		_ = l.Close()
	})
	g.running.Go(func() {
		for {
			conn, err := l.Accept()
			if err == nil {
				g.admit(conn, web)
				continue
			}
			if g.stopped.Err() != nil {
				return
			}
			g.cfg.Logger.Warn("cannot accept a connection; trying again", "address", l.Addr(), "error", err)
			time.Sleep(retryAccept)
		}
	})
}

func (g *Gate) admit(conn net.Conn, web bool) {
	c := g.count(conn)
	if c != nil {
		g.running.Go(func() { g.sort(c, web) })
		return
	}
	g.refused.Add(1)
	if web {
		// A new connection's send buffer is empty, so this does not block.
		_, _ = io.WriteString(conn, tooMany)
	}
	_ = conn.Close()
}

func (g *Gate) sort(raw net.Conn, web bool) {
	conn, err := g.open(raw)
	switch {
	case err == nil && turn.StartsSTUN(conn.first):
		g.cfg.TURN(conn)
	case err == nil && web:
		select {
		case g.web <- conn:
			return
		case <-g.stopped.Done():
		}
	case err != nil && !errors.Is(err, io.EOF):
		g.cfg.Logger.Debug("connection ended before it spoke", "error", err)
	}
	_ = raw.Close()
}

// open reads the first byte, from inside TLS if the client starts with that.
func (g *Gate) open(raw net.Conn) (*peeked, error) {
	if err := raw.SetDeadline(time.Now().Add(speakWithin)); err != nil {
		return nil, err
	}
	conn, err := peek(raw)
	if err == nil && conn.first == tlsHandshake {
		if g.cfg.TLS == nil {
			return nil, errors.New("the client wants TLS, and there is no certificate")
		}
		conn, err = peek(tls.Server(conn, g.cfg.TLS))
	}
	if err != nil {
		return nil, err
	}
	return conn, raw.SetDeadline(time.Time{})
}

// Accept returns the next HTTP connection.
func (g *Gate) Accept() (net.Conn, error) {
	select {
	case conn := <-g.web:
		return conn, nil
	case <-g.stopped.Done():
		return nil, net.ErrClosed
	}
}

// Addr is no address in particular, since a gate has several.
func (g *Gate) Addr() net.Addr { return &net.TCPAddr{} }

// Close closes the listeners and every connection.
func (g *Gate) Close() error {
	g.mu.Lock()
	g.stop()
	for c := range g.conns {
		_ = c.Conn.Close()
	}
	g.mu.Unlock()
	g.running.Wait()
	return nil
}

// Stats is what a gate has done since it was made.
type Stats struct {
	// Open is the number of connections now.
	Open int
	// Refused counts connections turned down by a limit, and Sent the bytes written to the others.
	Refused, Sent uint64
}

// Stats reads the counters.
func (g *Gate) Stats() Stats {
	g.mu.Lock()
	defer g.mu.Unlock()
	return Stats{Open: len(g.conns), Refused: g.refused.Load(), Sent: g.sent.Load()}
}
