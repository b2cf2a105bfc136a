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
	// requestQueue is how many messages may wait for pion in each of a listener's queues.
	requestQueue = 1024
	// expiryMargin is how long before its expiry an allocation takes no more
	// requests. pion can panic if its timer deletes one while a permission is
	// being added.
	expiryMargin = 250 * time.Millisecond
)

// listener passes STUN messages to pion, which sees it as a net.PacketConn. There is one
// for UDP and one for all streams. pion reads each on one goroutine and answers a request
// before it reads the next, so its handlers can use current without a lock.
type listener struct {
	noDeadlines
	server *Server

	// Clients with an allocation have their own queue, so that a flood from
	// other clients cannot keep them from refreshing it.
	allocated, unallocated chan *request

	allocations map[netip.AddrPort]*allocation // by client address; guarded by server.mu
	current     transaction
}

// request is a message for pion. A nil message means that the client's stream has ended.
type request struct {
	client  client
	message []byte
}

// transaction is what is known about the request that pion is answering.
type transaction struct {
	client  client
	key     []byte
	refusal stun.ErrorCode // why a peer was refused, which pion does not tell the client
}

func newListener(s *Server) *listener {
	return &listener{
		server:      s,
		allocated:   make(chan *request, requestQueue),
		unallocated: make(chan *request, requestQueue),
		allocations: map[netip.AddrPort]*allocation{},
	}
}

func (l *listener) config() pion.PacketConnConfig {
	return pion.PacketConnConfig{PacketConn: l, RelayAddressGenerator: l, PermissionHandler: l.permit}
}

// enqueue queues a copy of a STUN message, unless its sender is over the rate limit.
func (l *listener) enqueue(c client, message []byte) {
	s := l.server
	queue := l.allocated
	var allowed bool
	switch a := c.allocation(); {
	case a == nil && bytes.HasSuffix(message, s.probeID[:]):
		allowed = true
	case a == nil:
		queue, allowed = l.unallocated, s.unallocatedRate.Allow(c.addr.Addr())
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
func (l *listener) ReadFrom(buf []byte) (int, net.Addr, error) {
	for {
		var r *request
		select {
		case r = <-l.allocated:
		case r = <-l.unallocated:
		case <-l.server.stopped.Done():
			return 0, nil, net.ErrClosed
		}
		if r.message == nil {
			l.endStream(r.client)
			continue
		}
		if !l.screen(r) {
			continue
		}
		l.current = transaction{client: r.client}
		return copy(buf, r.message), r.client.pionAddr(), nil
	}
}

// endStream deletes a closed stream's allocation while pion is handling no request for it.
func (l *listener) endStream(c client) {
	if a := c.allocation(); a != nil && a.client.stream == c.stream {
		a.end()
		select {
		case <-a.closed:
		case <-l.server.stopped.Done():
		}
	}
}

// screen reports whether pion should get a message. It drops those that would crash pion,
// and itself refuses requests that pion would ignore or has no limit for.
func (l *listener) screen(r *request) bool {
	a := r.client.allocation()
	if c := r.client.stream; c != nil && (c.closed() || a != nil && a.client.stream != c) {
		return false
	}
	m := &stun.Message{Raw: r.message}
	if m.Decode() != nil || slices.ContainsFunc(m.Attributes, hasBadLength) {
		l.server.counters.malformed.Add(1)
		return false
	}
	if t := m.Type; t.Class != stun.ClassRequest || t.Method == stun.MethodBinding || t.Method == stun.MethodAllocate {
		return true
	}
	if a == nil || l.server.now() > a.expires-expiryMargin {
		r.client.send(errorResponse(m, stun.CodeAllocMismatch, nil))
		return false
	}
	if number, err := m.Get(stun.AttrChannelNumber); err == nil && len(number) >= 2 {
		_, bound := a.channelByNumber(binary.BigEndian.Uint16(number))
		if !bound && len(a.peers.Load().channels) >= maxPeers {
			r.client.send(errorResponse(m, stun.CodeInsufficientCapacity, nil))
			return false
		}
	}
	return true
}

// hasBadLength checks the attributes whose length pion does not check. An empty peer address makes it panic.
func hasBadLength(attr stun.RawAttribute) bool {
	switch attr.Type {
	case stun.AttrXORPeerAddress:
		return attr.Length != 4+net.IPv4len && attr.Length != 4+net.IPv6len
	case stun.AttrMessageIntegrity:
		return attr.Length != sha1.Size
	}
	return false
}

// errorResponse builds a response with m's method and transaction, signed if there is a key.
func errorResponse(m *stun.Message, code stun.ErrorCode, key []byte) []byte {
	parts := []stun.Setter{stun.NewTransactionIDSetter(m.TransactionID), stun.NewType(m.Type.Method, stun.ClassErrorResponse), stun.ErrorCodeAttribute{Code: code}}
	if key != nil {
		parts = append(parts, stun.MessageIntegrity(key))
	}
	return stun.MustBuild(parts...).Raw
}

// WriteTo sends pion's answer to the current request.
func (l *listener) WriteTo(message []byte, _ net.Addr) (int, error) {
	n, x := len(message), &l.current
	if m := (&stun.Message{Raw: message}); m.Decode() == nil {
		if x.refusal != 0 {
			message = errorResponse(m, x.refusal, x.key)
		} else if lifetime, err := m.Get(stun.AttrLifetime); err == nil {
			if a := x.client.allocation(); a != nil {
				a.expires = l.server.now() + time.Duration(binary.BigEndian.Uint32(lifetime))*time.Second
			}
		}
	}
	x.client.send(message)
	return n, nil
}

// permit reports whether the client may have a permission for peer. The address of
// allocations is always granted, so that they can reach each other; toPeer checks the port.
func (l *listener) permit(_ net.Addr, peer net.IP) bool {
	ip, a := addrOf(peer), l.current.client.allocation()
	switch {
	case a == nil || !l.server.isRelayIP(ip) && !l.server.policy.allows(ip):
		l.current.refusal = stun.CodeForbidden
	case !a.permits(ip) && len(a.peers.Load().permitted) >= maxPeers:
		l.current.refusal = stun.CodeInsufficientCapacity
	}
	return l.current.refusal == 0
}

// AllocatePacketConn gives pion the socket of a new allocation.
func (l *listener) AllocatePacketConn(_ string, port int) (net.PacketConn, net.Addr, error) {
	a, err := l.server.allocate(l.current.client, uint16(port))
	if err != nil {
		l.server.counters.refused.Add(1)
		return nil, nil, err
	}
	return a, a.LocalAddr(), nil
}

// AllocateConn refuses TCP towards peers, which WebRTC does not use.
func (l *listener) AllocateConn(string, int) (net.Conn, net.Addr, error) {
	return nil, nil, errors.ErrUnsupported
}

func (l *listener) Validate() error { return nil }

// LocalAddr is part of pion's key for an allocation, and the same for all of a listener's.
func (l *listener) LocalAddr() net.Addr { return &net.UDPAddr{} }

// Close has nothing to do: stopping the server ends ReadFrom.
func (l *listener) Close() error { return nil }
