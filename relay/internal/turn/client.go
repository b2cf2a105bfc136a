package turn

import (
	"net"
	"net/netip"
)

// streamZone is the IPv6 zone that marks the address of a client on a stream.
// pion's handlers get only the address, and must know the transport.
const streamZone = "stream"

// client is the sender of a message, with all that is needed to reply.
type client struct {
	listener *listener
	addr     netip.AddrPort

	stream  *stream      // set on TCP and TLS
	conn    *net.UDPConn // set on UDP
	control []byte       // from replyControl
}

// allocation returns the client's allocation, or nil.
func (c client) allocation() *allocation {
	c.listener.server.mu.RLock()
	defer c.listener.server.mu.RUnlock()
	return c.listener.allocations[c.addr]
}

func (c client) send(message []byte) {
	if c.stream == nil {
		_, _, _ = c.conn.WriteMsgUDPAddrPort(message, c.control, c.addr) // the network may drop it too
		c.listener.server.counters.sent(message)
	} else if !c.stream.send(message) {
		c.listener.server.counters.queueFull.Add(1)
	}
}

// pionAddr is the client's address as pion knows it.
func (c client) pionAddr() net.Addr {
	addr := net.UDPAddrFromAddrPort(c.addr)
	if c.stream != nil {
		addr.Zone = streamZone
	}
	return addr
}

// currentClient is the client whose request pion is answering. Only pion's handlers may call it.
func (s *Server) currentClient(from net.Addr) client {
	if udp, ok := from.(*net.UDPAddr); ok && udp.Zone == streamZone {
		return s.streams.current.client
	}
	return s.udp.current.client
}
