package portmux

import (
	"crypto/tls"
	"io"
	"net"
	"net/netip"

	"github.com/shunt/shunt/relay/internal/limit"
)

// countedConn is a connection that counts against the limits until it is closed.
type countedConn struct {
	net.Conn
	mux     *Mux
	network netip.Prefix
}

// track starts to count conn, or returns nil if a limit is reached.
func (m *Mux) track(conn net.Conn) *countedConn {
	from, _ := netip.ParseAddrPort(conn.RemoteAddr().String()) // a TCP address always parses
	ip := from.Addr().Unmap()
	c := &countedConn{Conn: conn, mux: m, network: limit.Network(ip)}
	full := func(count, most int) bool { return most != 0 && count >= most }

	m.mu.Lock()
	defer m.mu.Unlock()
	if m.stopped.Err() != nil || full(len(m.conns), m.cfg.MaxConns) ||
		!m.cfg.Shared(ip) && (full(m.perNetwork[c.network], m.cfg.MaxPerAddress) || !m.connectRate.Allow(ip)) {
		return nil
	}
	m.conns[c] = struct{}{}
	m.perNetwork[c.network]++
	return c
}

func (c *countedConn) Write(data []byte) (int, error) {
	n, err := c.Conn.Write(data)
	c.mux.sent.Add(uint64(n))
	return n, err
}

func (c *countedConn) Close() error {
	m := c.mux
	m.mu.Lock()
	if _, open := m.conns[c]; open {
		delete(m.conns, c)
		if m.perNetwork[c.network]--; m.perNetwork[c.network] == 0 {
			delete(m.perNetwork, c.network)
		}
	}
	m.mu.Unlock()
	return c.Conn.Close()
}

// peekedConn is a connection whose first byte has been looked at and is still to be read.
type peekedConn struct {
	net.Conn
	first  byte
	unread bool
}

func peek(conn net.Conn) (*peekedConn, error) {
	var first [1]byte
	if _, err := io.ReadFull(conn, first[:]); err != nil {
		return nil, err
	}
	return &peekedConn{Conn: conn, first: first[0], unread: true}, nil
}

func (c *peekedConn) Read(buf []byte) (int, error) {
	if !c.unread || len(buf) == 0 {
		return c.Conn.Read(buf)
	}
	c.unread, buf[0] = false, c.first
	return 1, nil
}

// Secure reports whether a connection from Accept runs inside TLS.
func Secure(conn net.Conn) bool {
	c, ok := conn.(*peekedConn)
	if ok {
		_, ok = c.Conn.(*tls.Conn)
	}
	return ok
}
