//go:build unix

package turn

import (
	"cmp"
	"net"
	"net/netip"
	"syscall"
)

// sendOrDrop times out at once where conn's own methods would wait for room in the socket's buffer. That wait can
// last seconds, as when the peer is a neighbour that is switched off, and would hold up other clients.
func sendOrDrop(conn *net.UDPConn, payload []byte, to netip.AddrPort) error {
	raw, err := conn.SyscallConn()
	if err != nil {
		return err
	}
	var addr syscall.Sockaddr = &syscall.SockaddrInet6{Addr: to.Addr().As16(), Port: int(to.Port())}
	if addrPort(conn.LocalAddr()).Addr().Is4() && to.Addr().Is4() {
		addr = &syscall.SockaddrInet4{Addr: to.Addr().As4(), Port: int(to.Port())}
	}
	var sendErr error
	err = raw.Control(func(fd uintptr) { sendErr = syscall.Sendto(int(fd), payload, 0, addr) })
	return cmp.Or(err, sendErr)
}
