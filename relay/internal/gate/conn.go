package gate

import (
	"crypto/tls"
	"io"
	"net"
	"net/netip"

	"github.com/shunt/shunt/relay/internal/limit"
)

// counted is a connection that holds a place under the limits until it is closed.
type counted struct {
	net.Conn
	gate    *Gate
	network netip.Prefix
}

// count returns nil if there is no place for conn.
func (g *Gate) count(conn net.Conn) *counted {
	from, _ := netip.ParseAddrPort(conn.RemoteAddr().String()) // a TCP address always parses
	ip := from.Addr().Unmap()
	c := &counted{Conn: conn, gate: g, network: limit.Network(ip)}
	full := func(count, most int) bool { return most != 0 && count >= most }

	g.mu.Lock()
	defer g.mu.Unlock()
	if g.stopped.Err() != nil || full(len(g.conns), g.cfg.MaxConns) ||
		!g.cfg.Shared(ip) && (full(g.perNetwork[c.network], g.cfg.MaxPerAddress) || !g.arrivals.Allow(ip)) {
		return nil
	}
	g.conns[c] = struct{}{}
	g.perNetwork[c.network]++
	return c
}

func (c *counted) Write(data []byte) (int, error) {
	n, err := c.Conn.Write(data)
	c.gate.sent.Add(uint64(n))
	return n, err
}

func (c *counted) Close() error {
	g := c.gate
	g.mu.Lock()
	if _, open := g.conns[c]; open {
		delete(g.conns, c)
		if g.perNetwork[c.network]--; g.perNetwork[c.network] == 0 {
			delete(g.perNetwork, c.network)
		}
	}
	g.mu.Unlock()
	return c.Conn.Close()
}

// peeked is a connection whose first byte has been looked at and is still to be read.
type peeked struct {
	net.Conn
	first  byte
	unread bool
}

func peek(conn net.Conn) (*peeked, error) {
	var first [1]byte
	if _, err := io.ReadFull(conn, first[:]); err != nil {
		return nil, err
	}
	return &peeked{Conn: conn, first: first[0], unread: true}, nil
}

func (c *peeked) Read(buf []byte) (int, error) {
	if !c.unread || len(buf) == 0 {
		return c.Conn.Read(buf)
	}
	c.unread, buf[0] = false, c.first
	return 1, nil
}

// Secure reports whether a connection from Accept runs inside TLS.
func Secure(conn net.Conn) bool {
	c, ok := conn.(*peeked)
	if ok {
		_, ok = c.Conn.(*tls.Conn)
	}
	return ok
}
