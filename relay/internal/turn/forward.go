package turn

import (
	"bytes"
	"net/netip"
)

// fromDatagram takes what arrives at the UDP listener.
func (s *Server) fromDatagram(p packet, from netip.AddrPort, to netip.Addr) {
	s.fromClient(client{door: s.datagrams, addr: from, local: to}, p.payload())
}

// fromClient takes one message, which it may overwrite and does not keep. It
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
		c.door.enqueue(c, message)
		return true
	}
	s.counters.malformed.Add(1)
	return false
}

// toPeer sends a packet from the allocation's client on its way.
func (a *allocation) toPeer(p packet, peer netip.AddrPort) {
	s := a.server
	if !s.afford(&a.outbound, len(p.payload())) {
		return
	}
	if peer.Addr() == s.cfg.RelayIP {
		if other := s.allocationAt(peer.Port()); other != nil {
			other.toClient(p, a.addr)
			return
		}
	}
	if a.socket == nil || !s.reachable(peer) {
		s.counters.forbidden.Add(1)
		return
	}
	a.socket.send(p.payload(), peer, netip.Addr{})
	s.counters.sent(p.payload())
	s.counters.relayed(len(p.payload()))
}

// fromSocket takes what arrives at the allocation's own port.
func (a *allocation) fromSocket(p packet, from netip.AddrPort, _ netip.Addr) {
	if len(p.payload()) > maxPayload || !a.server.reachable(from) {
		a.server.counters.forbidden.Add(1)
		return
	}
	a.toClient(p, from)
}

// toClient delivers a peer's packet: at once on a channel, else through pion,
// which wraps it in a Data indication. A stranger's packets are dropped before
// they can use up the allocation's bandwidth.
func (a *allocation) toClient(p packet, from netip.AddrPort) {
	s := a.server
	ch, bound := a.channelByPeer(from)
	if !bound && !a.permits(from.Addr()) {
		s.counters.forbidden.Add(1)
		return
	}
	if !s.afford(&a.inbound, len(p.payload())) {
		return
	}
	if bound {
		a.client.send(p.onChannel(ch.number))
	} else {
		select {
		case a.unbound <- &datagram{payload: bytes.Clone(p.payload()), from: from}:
		default:
			s.counters.queueFull.Add(1)
			return
		}
	}
	s.counters.relayed(len(p.payload()))
}

func (s *Server) allocationAt(port uint16) *allocation {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.ports[port]
}
