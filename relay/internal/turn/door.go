package turn

import (
	"bytes"
	"crypto/sha1"
	"encoding/binary"
	"errors"
	"net"
	"net/netip"
	"slices"
	"time"

	"github.com/pion/stun/v3"
	pion "github.com/pion/turn/v4"
)

const (
	// doorQueue is how many messages of each kind may wait for pion.
	doorQueue = 1024
	// lastMoment is how long before its expiry an allocation takes no more
	// requests. pion can panic if its timer deletes one while a permission is
	// being added.
	lastMoment = 250 * time.Millisecond
	// streamZone marks the address of a client on a stream, since pion's
	// handlers are told nothing but the address.
	streamZone = "stream"
)

// client is one end that talks to the server, and the way back to it.
type client struct {
	door   *door
	addr   netip.AddrPort
	local  netip.Addr // the address it sent to, where the system tells
	stream *stream    // nil on UDP
}

func (c client) allocation() *allocation {
	c.door.server.mu.RLock()
	defer c.door.server.mu.RUnlock()
	return c.door.allocations[c.addr]
}

func (c client) send(message []byte) {
	if c.stream == nil {
		c.door.server.listener.send(message, c.addr, c.local)
		c.door.server.counters.sent(message)
	} else if !c.stream.send(message) {
		c.door.server.counters.queueFull.Add(1)
	}
}

// clientOf is the client whose request pion is answering, in one of its handlers.
func (s *Server) clientOf(from net.Addr) client {
	if udp, ok := from.(*net.UDPAddr); ok && udp.Zone == streamZone {
		return s.streams.exchange.client
	}
	return s.datagrams.exchange.client
}

// door is what pion takes for a listening socket. There is one for UDP and one
// for all streams. pion reads each on one goroutine and answers a request before
// it reads the next, so its handlers can share the exchange in progress.
type door struct {
	noDeadlines
	server *Server

	// Clients with an allocation have their own queue, so that a flood from
	// strangers cannot keep them from refreshing it.
	members, strangers chan *request

	allocations map[netip.AddrPort]*allocation // guarded by server.mu
	exchange    exchange
}

// request is a message for pion, or with no message the end of a stream.
type request struct {
	client  client
	message []byte
}

type exchange struct {
	client  client
	key     []byte
	refusal stun.ErrorCode // why a peer was refused, which pion does not tell the client
}

func newDoor(s *Server) *door {
	return &door{
		server:      s,
		members:     make(chan *request, doorQueue),
		strangers:   make(chan *request, doorQueue),
		allocations: map[netip.AddrPort]*allocation{},
	}
}

func (d *door) config() pion.PacketConnConfig {
	return pion.PacketConnConfig{PacketConn: d, RelayAddressGenerator: d, PermissionHandler: d.permit}
}

// enqueue queues a copy of a STUN message, within the sender's allowance.
func (d *door) enqueue(c client, message []byte) {
	s := d.server
	queue := d.members
	var allowed bool
	switch a := c.allocation(); {
	case a == nil && bytes.HasSuffix(message, s.probeID[:]):
		allowed = true
	case a == nil:
		queue, allowed = d.strangers, s.strangers.Allow(c.addr.Addr())
	case typeOf(message).Class == stun.ClassIndication:
		allowed = a.requests.Take(s.now(), requestCost/10, burst)
	default:
		allowed = a.requests.Take(s.now(), requestCost, burst)
	}
	if !allowed {
		s.counters.overRate.Add(1)
		return
	}
	select {
	case queue <- &request{client: c, message: bytes.Clone(message)}:
	default:
		s.counters.queueFull.Add(1)
	}
}

func typeOf(message []byte) (t stun.MessageType) {
	t.ReadValue(binary.BigEndian.Uint16(message))
	return t
}

// ReadFrom hands pion its next message.
func (d *door) ReadFrom(buf []byte) (int, net.Addr, error) {
	for {
		var r *request
		select {
		case r = <-d.members:
		case r = <-d.strangers:
		case <-d.server.stopped.Done():
			return 0, nil, net.ErrClosed
		}
		if r.message == nil {
			d.hangUp(r.client)
			continue
		}
		if !d.admit(r) {
			continue
		}
		d.exchange = exchange{client: r.client}
		from := net.UDPAddrFromAddrPort(r.client.addr)
		if r.client.stream != nil {
			from.Zone = streamZone
		}
		return copy(buf, r.message), from, nil
	}
}

// hangUp deletes a closed stream's allocation while pion is handling no request for it.
func (d *door) hangUp(c client) {
	if a := c.allocation(); a != nil && a.client.stream == c.stream {
		a.end()
		select {
		case <-a.forgotten:
		case <-d.server.stopped.Done():
		}
	}
}

// admit keeps from pion what would harm it, and answers the requests that it would ignore or has no limit for.
func (d *door) admit(r *request) bool {
	a := r.client.allocation()
	if c := r.client.stream; c != nil && (c.closed() || a != nil && a.client.stream != c) {
		return false
	}
	m := &stun.Message{Raw: r.message}
	if m.Decode() != nil || slices.ContainsFunc(m.Attributes, misshapen) {
		d.server.counters.malformed.Add(1)
		return false
	}
	if t := m.Type; t.Class != stun.ClassRequest || t.Method == stun.MethodBinding || t.Method == stun.MethodAllocate {
		return true
	}
	if a == nil || d.server.now() > a.expires-lastMoment {
		r.client.send(refusal(m, stun.CodeAllocMismatch, nil))
		return false
	}
	if number, err := m.Get(stun.AttrChannelNumber); err == nil && len(number) >= 2 {
		_, bound := a.channelByNumber(binary.BigEndian.Uint16(number))
		if !bound && len(a.peers.Load().channels) >= maxPeers {
			r.client.send(refusal(m, stun.CodeInsufficientCapacity, nil))
			return false
		}
	}
	return true
}

// misshapen reports an attribute whose length pion takes on trust. An empty peer address makes it panic.
func misshapen(attr stun.RawAttribute) bool {
	switch attr.Type {
	case stun.AttrXORPeerAddress:
		return attr.Length != 4+net.IPv4len && attr.Length != 4+net.IPv6len
	case stun.AttrMessageIntegrity:
		return attr.Length != sha1.Size
	}
	return false
}

// refusal is the error response with m's method and transaction, signed if there is a key.
func refusal(m *stun.Message, code stun.ErrorCode, key []byte) []byte {
	parts := []stun.Setter{stun.NewTransactionIDSetter(m.TransactionID), stun.NewType(m.Type.Method, stun.ClassErrorResponse), stun.ErrorCodeAttribute{Code: code}}
	if key != nil {
		parts = append(parts, stun.MessageIntegrity(key))
	}
	return stun.MustBuild(parts...).Raw
}

// WriteTo sends pion's answer to the exchange in progress, or, from an
// allocation's own goroutine, a peer's data.
func (d *door) WriteTo(message []byte, to net.Addr) (int, error) {
	if !isChannelData(message) && typeOf(message).Class != stun.ClassIndication {
		d.answer(message)
		return len(message), nil
	}
	addr := addrPort(to)
	if d == d.server.streams {
		addr = netip.AddrPortFrom(addr.Addr().WithZone(""), addr.Port())
	}
	if a := (client{door: d, addr: addr}).allocation(); a != nil {
		a.client.send(message)
	}
	return len(message), nil
}

func (d *door) answer(message []byte) {
	x := &d.exchange
	if m := (&stun.Message{Raw: message}); m.Decode() == nil {
		if x.refusal != 0 {
			message = refusal(m, x.refusal, x.key)
		} else if lifetime, err := m.Get(stun.AttrLifetime); err == nil {
			if a := x.client.allocation(); a != nil {
				a.expires = d.server.now() + time.Duration(binary.BigEndian.Uint32(lifetime))*time.Second
			}
		}
	}
	x.client.send(message)
}

// permit says whether the client may have a permission for ip. The relay's own
// address is granted, so that allocations can meet; toPeer checks the port.
func (d *door) permit(_ net.Addr, peer net.IP) bool {
	ip, a := addrOf(peer), d.exchange.client.allocation()
	switch {
	case a == nil || ip != d.server.cfg.RelayIP && !d.server.policy.reachable(ip):
		d.exchange.refusal = stun.CodeForbidden
	case !a.permits(ip) && len(a.peers.Load().permitted) >= maxPeers:
		d.exchange.refusal = stun.CodeInsufficientCapacity
	}
	return d.exchange.refusal == 0
}

// AllocatePacketConn gives pion the socket of a new allocation.
func (d *door) AllocatePacketConn(_ string, port int) (net.PacketConn, net.Addr, error) {
	a, err := d.server.allocate(d.exchange.client, uint16(port))
	if err != nil {
		d.server.counters.refused.Add(1)
		return nil, nil, err
	}
	return a, a.LocalAddr(), nil
}

// AllocateConn refuses TCP towards peers, which WebRTC does not use.
func (d *door) AllocateConn(string, int) (net.Conn, net.Addr, error) {
	return nil, nil, errors.ErrUnsupported
}

func (d *door) Validate() error { return nil }

// LocalAddr is part of pion's key for an allocation, and the same for all of a door's.
func (d *door) LocalAddr() net.Addr { return &net.UDPAddr{} }

// Close has nothing to do: stopping the server ends ReadFrom.
func (d *door) Close() error { return nil }
