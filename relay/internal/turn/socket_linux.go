package turn

import (
	"encoding/binary"
	"errors"
	"net"
	"net/netip"
	"strconv"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"
)

// socket is a non-blocking UDP socket outside Go's poller, so its system calls
// never wait and need not tell the scheduler.
type socket struct {
	poller *poller
	addr   netip.AddrPort
	handle handler

	mu sync.RWMutex // keeps fd from being closed, and its number reused, during a call
	fd int          // -1 once closed
}

// open binds a socket. A shared one is the listener, which all clients send to.
func (p *poller) open(addr netip.AddrPort, shared bool) (*socket, error) {
	conn, err := listenUDP(addr, shared)
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	s := &socket{poller: p, addr: addrPort(conn.LocalAddr())}
	if s.fd, err = duplicate(conn); err != nil {
		return nil, err
	}
	// On a machine with several addresses, an answer must come from the one that was asked.
	if ip := s.addr.Addr(); shared && ip.IsUnspecified() {
		if ip.Is4() {
			err = unix.SetsockoptInt(s.fd, unix.IPPROTO_IP, unix.IP_PKTINFO, 1)
		} else {
			err = unix.SetsockoptInt(s.fd, unix.IPPROTO_IPV6, unix.IPV6_RECVPKTINFO, 1)
		}
	}
	if shared {
		// With CAP_NET_ADMIN this passes the ceiling of net.core.rmem_max; without, it fails.
		_ = unix.SetsockoptInt(s.fd, unix.SOL_SOCKET, unix.SO_RCVBUFFORCE, listenerBuffer)
	}
	if err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

func duplicate(conn *net.UDPConn) (fd int, err error) {
	raw, err := conn.SyscallConn()
	if err != nil {
		return 0, err
	}
	failed := raw.Control(func(original uintptr) { fd, err = unix.FcntlInt(original, unix.F_DUPFD_CLOEXEC, 0) })
	return fd, errors.Join(failed, err)
}

func (s *socket) serve(handle handler) {
	p := s.poller
	p.mu.Lock()
	defer p.mu.Unlock()
	s.handle, p.sockets[int32(s.fd)] = handle, s
	if err := p.watch(s.fd); err != nil {
		p.log.Error("cannot read a UDP socket", "address", s.addr, "error", err)
	}
}

func (s *socket) close() {
	p := s.poller
	s.mu.Lock()
	defer s.mu.Unlock()
	p.mu.Lock()
	delete(p.sockets, int32(s.fd))
	p.mu.Unlock()
	// A child process about to exec may hold the socket too, so closing is not enough.
	_ = unix.EpollCtl(p.epoll, unix.EPOLL_CTL_DEL, s.fd, nil)
	_ = unix.Close(s.fd)
	s.fd = -1
}

func (s *socket) receive(in *inbox) (int, error) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	if s.fd < 0 {
		return 0, nil
	}
	n, _, errno := unix.RawSyscall6(unix.SYS_RECVMMSG, uintptr(s.fd), uintptr(unsafe.Pointer(&in.headers)), batch, 0, 0, 0)
	if errno != 0 {
		return 0, errno
	}
	return int(n), nil
}

// send drops what cannot be sent, as the network would. from may be unset.
func (s *socket) send(message []byte, to netip.AddrPort, from netip.Addr) {
	four := s.addr.Addr().Is4()
	if four && !to.Addr().Is4() {
		return
	}
	var (
		name   unix.RawSockaddrInet6
		source control
	)
	vector := unix.Iovec{Base: unsafe.SliceData(message)}
	vector.SetLen(len(message))
	header := unix.Msghdr{Name: (*byte)(unsafe.Pointer(&name)), Namelen: encodeAddr(&name, to, four), Iov: &vector}
	header.SetIovlen(1)
	if from.IsValid() {
		header.Control = (*byte)(unsafe.Pointer(&source))
		header.SetControllen(source.setSource(from, four))
	}
	s.mu.RLock()
	_, _, _ = unix.RawSyscall(unix.SYS_SENDMSG, uintptr(s.fd), uintptr(unsafe.Pointer(&header)), 0)
	s.mu.RUnlock()
}

// portBytes is an address's port field, which holds network byte order.
func portBytes(name *unix.RawSockaddrInet6) []byte { return (*[2]byte)(unsafe.Pointer(&name.Port))[:] }

func encodeAddr(name *unix.RawSockaddrInet6, addr netip.AddrPort, four bool) (length uint32) {
	binary.BigEndian.PutUint16(portBytes(name), addr.Port())
	if four {
		name.Family = unix.AF_INET
		(*unix.RawSockaddrInet4)(unsafe.Pointer(name)).Addr = addr.Addr().As4()
		return unix.SizeofSockaddrInet4
	}
	name.Family, name.Addr = unix.AF_INET6, addr.Addr().As16()
	if zone := addr.Addr().Zone(); zone != "" {
		scope, _ := strconv.Atoi(zone) // as decodeAddr wrote it
		name.Scope_id = uint32(scope)
	}
	return unix.SizeofSockaddrInet6
}

func decodeAddr(name *unix.RawSockaddrInet6) netip.AddrPort {
	ip := netip.AddrFrom16(name.Addr).Unmap()
	if name.Family == unix.AF_INET {
		ip = netip.AddrFrom4((*unix.RawSockaddrInet4)(unsafe.Pointer(name)).Addr)
	} else if name.Scope_id != 0 {
		ip = ip.WithZone(strconv.Itoa(int(name.Scope_id)))
	}
	return netip.AddrPortFrom(ip, binary.BigEndian.Uint16(portBytes(name)))
}

// control is one control message, with room for the packet information of either family.
type control struct {
	unix.Cmsghdr
	info unix.Inet6Pktinfo
}

func (c *control) info4() *unix.Inet4Pktinfo { return (*unix.Inet4Pktinfo)(unsafe.Pointer(&c.info)) }

func (c *control) destination(length int) netip.Addr {
	switch {
	case length < unix.SizeofCmsghdr:
		return netip.Addr{}
	case c.Level == unix.IPPROTO_IP:
		return netip.AddrFrom4(c.info4().Addr)
	}
	return netip.AddrFrom16(c.info.Addr).Unmap()
}

func (c *control) setSource(ip netip.Addr, four bool) (length int) {
	if four {
		c.Level, c.Type, c.info4().Spec_dst = unix.IPPROTO_IP, unix.IP_PKTINFO, ip.As4()
		length = unix.CmsgLen(unix.SizeofInet4Pktinfo)
	} else {
		c.Level, c.Type, c.info.Addr = unix.IPPROTO_IPV6, unix.IPV6_PKTINFO, ip.As16()
		length = unix.CmsgLen(unix.SizeofInet6Pktinfo)
	}
	c.SetLen(length)
	return length
}
