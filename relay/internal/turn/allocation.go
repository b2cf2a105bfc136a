package turn

import (
	"context"
	"errors"
	"math/rand/v2"
	"net"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"

	"github.com/shunt/shunt/relay/internal/limit"
)

const (
	// portTries bounds the search for a free port.
	portTries = 256
	// sendQueue is how many packets may wait for an allocation's socket.
	sendQueue = 64
)

var errNoPort = errors.New("no port is free")

// allocation is one client's relayed address. To pion it is a net.PacketConn.
type allocation struct {
	noDeadlines
	server *Server
	client client
	addr   netip.AddrPort
	conn   *net.UDPConn // nil if it can reach only other allocations

	outgoing    chan datagram // made with its goroutine by the first packet for conn
	startWriter sync.Once

	username string        // set before the listener's map holds the allocation
	expires  time.Duration // used only by pion's goroutine for the listener

	inbound, outbound, requests limit.Bucket

	peersMu sync.Mutex // held to replace peers, not to read it
	peers   atomic.Pointer[peers]

	ended     context.Context // when it is done, pion deletes the allocation and calls Close
	end       context.CancelFunc
	closed    chan struct{}
	closeOnce sync.Once
}

type datagram struct {
	payload []byte
	to      netip.AddrPort
}

// allocate gives a client the port that it wants, or any port if that is zero.
func (s *Server) allocate(c client, want uint16) (*allocation, error) {
	ip := s.cfg.RelayIP()
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.addTask(); err != nil {
		return nil, err
	}
	conn, port, err := s.takePort(ip, want)
	if err != nil {
		s.tasks.Done()
		return nil, err
	}
	a := &allocation{server: s, client: c, addr: netip.AddrPortFrom(ip, port), conn: conn, closed: make(chan struct{})}
	a.peers.Store(&peers{})
	a.ended, a.end = context.WithCancel(context.Background())
	if conn != nil {
		context.AfterFunc(a.ended, func() { _ = conn.Close() })
	}
	s.ports[port] = a
	s.perRelayIP[ip]++
	return a, nil
}

// takePort opens a socket for an allocation at ip. If the operator's range is full, or no
// outside peer is allowed, it picks a port number without a socket. The caller holds mu.
func (s *Server) takePort(ip netip.Addr, want uint16) (*net.UDPConn, uint16, error) {
	low, high := s.cfg.MinPort, s.cfg.MaxPort
	useSockets := !s.cfg.NoPublicPeers || len(s.cfg.AllowPeers) > 0
	hasSocket := func(port uint16) bool { return useSockets && (high == 0 || low <= port && port <= high) }
	switch {
	case want != 0 && s.ports[want] != nil:
		return nil, 0, errNoPort
	case want != 0 && !hasSocket(want):
		return nil, want, nil
	case useSockets && (want != 0 || high == 0):
		return s.openPort(ip, want)
	}
	size := int(high-low) + 1
	first := rand.IntN(size)
	for i := range min(size, portTries) {
		if port := low + uint16((first+i)%size); useSockets && s.ports[port] == nil {
			if conn, _, err := s.openPort(ip, port); err == nil {
				return conn, port, nil
			}
		}
	}
	for range portTries {
		// Browsers ignore candidates on ports below 1024.
		port := uint16(1024 + rand.IntN(1<<16-1024))
		if !hasSocket(port) && s.ports[port] == nil && port != s.addr.Port() {
			return nil, port, nil
		}
	}
	return nil, 0, errNoPort
}

func (s *Server) openPort(relayIP netip.Addr, port uint16) (*net.UDPConn, uint16, error) {
	ip := s.cfg.Listen.Addr()
	if ip.IsUnspecified() || ip.Is4() != relayIP.Is4() {
		if ip = netip.IPv6Unspecified(); relayIP.Is4() {
			ip = netip.IPv4Unspecified()
		}
	}
	conn, err := listenUDP(netip.AddrPortFrom(ip, port))
	if err != nil {
		return nil, 0, err
	}
	return conn, addrPort(conn.LocalAddr()).Port(), nil
}

// ReadFrom is called on the goroutine that pion starts for each allocation. It
// forwards the socket's packets itself, and returns only when the allocation ends.
func (a *allocation) ReadFrom(buf []byte) (int, net.Addr, error) {
	if a.conn != nil {
		a.server.readUDP(a.conn, buf, a.fromPeer)
	}
	<-a.ended.Done()
	return 0, nil, net.ErrClosed
}

// WriteTo sends the payload of a Send indication.
func (a *allocation) WriteTo(payload []byte, to net.Addr) (int, error) {
	if len(payload) > maxPayload {
		return 0, errFrame
	}
	a.toPeer(append(make(packet, channelHeader, channelHeader+len(payload)), payload...), addrPort(to))
	return len(payload), nil
}

func (a *allocation) LocalAddr() net.Addr { return net.UDPAddrFromAddrPort(a.addr) }

// Close frees the port and the client's quota.
func (a *allocation) Close() error {
	a.closeOnce.Do(func() {
		a.server.unregister(a)
		if a.conn != nil {
			_ = a.conn.Close()
		}
		a.end()
		close(a.closed)
		a.server.tasks.Done()
	})
	return nil
}

// noDeadlines has the methods of net.PacketConn that pion never calls.
type noDeadlines struct{}

func (noDeadlines) SetDeadline(time.Time) error      { return errors.ErrUnsupported }
func (noDeadlines) SetReadDeadline(time.Time) error  { return errors.ErrUnsupported }
func (noDeadlines) SetWriteDeadline(time.Time) error { return errors.ErrUnsupported }
