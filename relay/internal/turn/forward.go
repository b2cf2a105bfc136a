package turn

import (
	"bytes"
	"net"
	"net/netip"

	"github.com/pion/stun/v3"
)

// serveUDP reads one socket of the server's port until it is closed.
func (s *Server) serveUDP(conn *net.UDPConn) {
	s.readUDP(conn, make(packet, channelHeader+maxMessage+1), func(p packet, from netip.AddrPort, control []byte) {
		c := client{listener: s.udp, addr: from, conn: conn}
		if isSTUN(p.payload()) { // channel data gets no reply
			c.control = replyControl(control)
		}
		s.fromClient(c, p.payload())
	})
}

// fromClient handles one message, which it may overwrite and does not keep. It
// reports whether the message was well formed.
func (s *Server) fromClient(c client, message []byte) bool {
	switch {
	case isChannelData(message):
		number, p, ok := parseChannelData(message)
		if !ok {
			break
		}
		if a := c.allocation(); a != nil {
			if ch, ok := a.channelByNumber(number); ok {
				a.toPeer(p, ch.peer)
			}
		}
		return true
	case isSTUN(message):
		c.listener.enqueue(c, message)
		return true
	}
	s.counters.malformed.Add(1)
	return false
}

// toPeer forwards a packet from the allocation's client: in memory if the peer
// is another allocation, and otherwise through the socket.
func (a *allocation) toPeer(p packet, peer netip.AddrPort) {
	s := a.server
	if !s.withinBandwidth(&a.outbound, len(p.payload())) {
		return
	}
	if other := s.allocationAt(peer); other != nil {
		other.toClient(p, a.addr)
		return
	}
	if a.conn == nil || !a.mayReach(peer) {
		s.counters.forbidden.Add(1)
		return
	}
	a.startWriter.Do(func() {
		a.outgoing = make(chan datagram, sendQueue)
		go a.writeOutgoing()
	})
	select {
	case a.outgoing <- datagram{bytes.Clone(p.payload()), peer}:
		s.counters.sent(p.payload())
		s.counters.relayed(len(p.payload()))
	default:
		s.counters.queueFull.Add(1)
	}
}

// writeOutgoing has its own goroutine because a write can wait for seconds, as
// when the peer is a neighbour that is switched off. Other clients must not wait with it.
func (a *allocation) writeOutgoing() {
	for {
		select {
		case d := <-a.outgoing:
			_, _ = a.conn.WriteToUDPAddrPort(d.payload, d.to) // the network may drop it too
		case <-a.ended.Done():
			return
		}
	}
}

// fromPeer handles what arrives at the allocation's socket.
func (a *allocation) fromPeer(p packet, from netip.AddrPort, _ []byte) {
	if len(p.payload()) > maxPayload || !a.mayReach(from) {
		a.server.counters.forbidden.Add(1)
		return
	}
	a.toClient(p, from)
}

// toClient delivers a peer's packet, on a channel or else in a Data indication.
// Packets without a permission are dropped before they use any bandwidth.
func (a *allocation) toClient(p packet, from netip.AddrPort) {
	s := a.server
	ch, bound := a.channelByPeer(from)
	if !bound && !a.permits(from.Addr()) {
		s.counters.forbidden.Add(1)
		return
	}
	if !s.withinBandwidth(&a.inbound, len(p.payload())) {
		return
	}
	s.counters.relayed(len(p.payload()))
	if bound {
		a.client.send(p.onChannel(ch.number))
		return
	}
	a.client.send(stun.MustBuild(stun.TransactionID, stun.NewType(stun.MethodData, stun.ClassIndication),
		peerAddress(from), stun.RawAttribute{Type: stun.AttrData, Value: p.payload()}).Raw)
}

// peerAddress is the attribute XOR-PEER-ADDRESS.
type peerAddress netip.AddrPort

func (p peerAddress) AddTo(m *stun.Message) error {
	addr := netip.AddrPort(p)
	return stun.XORMappedAddress{IP: addr.Addr().AsSlice(), Port: int(addr.Port())}.AddToAs(m, stun.AttrXORPeerAddress)
}

func (s *Server) allocationAt(addr netip.AddrPort) *allocation {
	s.mu.RLock()
	defer s.mu.RUnlock()
	if a := s.ports[addr.Port()]; a != nil && a.addr == addr {
		return a
	}
	return nil
}
