package turn

import (
	"errors"
	"math/rand/v2"
	"net"
	"net/netip"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/shunt/shunt/relay/internal/limit"
)

const (
	// unboundQueue is how many packets without a channel may wait for pion.
	unboundQueue = 64
	// portTries bounds the search for a free port.
	portTries = 256
)

var errNoPort = errors.New("no port is free")

// allocation is what pion takes for an allocation's socket. It mirrors the
// permissions and channels that pion reports, for the fast path to read.
type allocation struct {
	noDeadlines
	server *Server
	client client
	addr   netip.AddrPort
	socket *socket // nil when the port range is used up

	username string        // set before the door's map holds the allocation
	expires  time.Duration // used by the door's goroutine alone

	inbound, outbound, requests limit.Bucket

	peersMu sync.Mutex // held to replace peers, not to read it
	peers   atomic.Pointer[peers]

	unbound   chan *datagram
	ended     chan struct{} // closed to have pion delete the allocation
	forgotten chan struct{} // closed when pion has done so
	endOnce   sync.Once
	closeOnce sync.Once
}

type peers struct {
	permitted []netip.Addr
	channels  []channel
}

type channel struct {
	number uint16
	peer   netip.AddrPort
}

type datagram struct {
	payload []byte
	from    netip.AddrPort
}

// allocate takes a port for a client: the one wanted, or any if that is zero.
func (s *Server) allocate(c client, want uint16) (*allocation, error) {
	a := &allocation{
		server:    s,
		client:    c,
		unbound:   make(chan *datagram, unboundQueue),
		ended:     make(chan struct{}),
		forgotten: make(chan struct{}),
	}
	a.peers.Store(&peers{})

	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.enter(); err != nil {
		return nil, err
	}
	socket, port, err := s.takePort(want)
	if err != nil {
		s.running.Done()
		return nil, err
	}
	a.socket, a.addr = socket, netip.AddrPortFrom(s.cfg.RelayIP, port)
	s.ports[port] = a
	if socket != nil {
		socket.serve(a.fromSocket)
	}
	return a, nil
}

// takePort opens a socket, or picks a number alone when the operator's range is
// full. The caller holds mu.
func (s *Server) takePort(want uint16) (*socket, uint16, error) {
	low, high := s.cfg.MinPort, s.cfg.MaxPort
	inRange := func(port uint16) bool { return high == 0 || low <= port && port <= high }
	switch {
	case want != 0 && s.ports[want] != nil:
		return nil, 0, errNoPort
	case want != 0 && !inRange(want):
		return nil, want, nil
	case want != 0 || high == 0:
		return s.openPort(want)
	}
	size := int(high-low) + 1
	first := rand.IntN(size)
	for i := range min(size, portTries) {
		if port := low + uint16((first+i)%size); s.ports[port] == nil {
			if socket, _, err := s.openPort(port); err == nil {
				return socket, port, nil
			}
		}
	}
	for range portTries {
		// Browsers ignore candidates on ports below 1024.
		port := uint16(1024 + rand.IntN(1<<16-1024))
		if !inRange(port) && s.ports[port] == nil && port != s.listener.addr.Port() {
			return nil, port, nil
		}
	}
	return nil, 0, errNoPort
}

func (s *Server) openPort(port uint16) (*socket, uint16, error) {
	ip := s.cfg.Listen.Addr()
	if ip.IsUnspecified() || ip.Is4() != s.cfg.RelayIP.Is4() {
		if ip = netip.IPv6Unspecified(); s.cfg.RelayIP.Is4() {
			ip = netip.IPv4Unspecified()
		}
	}
	socket, err := s.poller.open(netip.AddrPortFrom(ip, port), false)
	if err != nil {
		return nil, 0, err
	}
	return socket, socket.addr.Port(), nil
}

func (a *allocation) permits(ip netip.Addr) bool {
	return slices.Contains(a.peers.Load().permitted, ip)
}

func (a *allocation) channelByNumber(number uint16) (channel, bool) {
	for _, ch := range a.peers.Load().channels {
		if ch.number == number {
			return ch, true
		}
	}
	return channel{}, false
}

func (a *allocation) channelByPeer(peer netip.AddrPort) (channel, bool) {
	for _, ch := range a.peers.Load().channels {
		if ch.peer == peer {
			return ch, true
		}
	}
	return channel{}, false
}

// changePeers edits a copy, so that readers need no lock.
func (a *allocation) changePeers(edit func(*peers)) {
	a.peersMu.Lock()
	defer a.peersMu.Unlock()
	old := a.peers.Load()
	next := &peers{permitted: slices.Clone(old.permitted), channels: slices.Clone(old.channels)}
	edit(next)
	a.peers.Store(next)
}

// ReadFrom hands pion the packets that have no channel.
func (a *allocation) ReadFrom(buf []byte) (int, net.Addr, error) {
	select {
	case d := <-a.unbound:
		return copy(buf, d.payload), net.UDPAddrFromAddrPort(d.from), nil
	case <-a.ended:
		return 0, nil, net.ErrClosed
	}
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

// end fails pion's read, at which pion deletes the allocation and calls Close.
func (a *allocation) end() { a.endOnce.Do(func() { close(a.ended) }) }

// Close frees the port and the client's share of the limits.
func (a *allocation) Close() error {
	a.closeOnce.Do(func() {
		a.server.forget(a)
		if a.socket != nil {
			a.socket.close()
		}
		a.end()
		close(a.forgotten)
		a.server.running.Done()
	})
	return nil
}

type noDeadlines struct{}

func (noDeadlines) SetDeadline(time.Time) error      { return errors.ErrUnsupported }
func (noDeadlines) SetReadDeadline(time.Time) error  { return errors.ErrUnsupported }
func (noDeadlines) SetWriteDeadline(time.Time) error { return errors.ErrUnsupported }

// addrPort reads one of the addresses that pion passes round, all of them UDP.
func addrPort(addr net.Addr) netip.AddrPort {
	udp, _ := addr.(*net.UDPAddr)
	ap := udp.AddrPort()
	return netip.AddrPortFrom(ap.Addr().Unmap(), ap.Port())
}

func addrOf(ip net.IP) netip.Addr {
	addr, _ := netip.AddrFromSlice(ip)
	return addr.Unmap()
}
