package turn

import (
	"context"
	"net"
	"syscall"

	"golang.org/x/sys/unix"
)

// sharePort opens up to n more sockets on conn's port. Linux sends all of one
// client's datagrams to the same socket, so they stay in order.
//
// conn was bound without SO_REUSEPORT, so that a port in use is still an error.
func sharePort(conn *net.UDPConn, n int) (more []*net.UDPConn) {
	if raw, err := conn.SyscallConn(); err != nil || setReusePort("", "", raw) != nil {
		return nil
	}
	config, addr := net.ListenConfig{Control: setReusePort}, addrPort(conn.LocalAddr())
	for range n {
		if next, err := config.ListenPacket(context.Background(), udpNetwork(addr.Addr()), addr.String()); err == nil {
			more = append(more, next.(*net.UDPConn))
		}
	}
	return more
}

func setReusePort(_, _ string, raw syscall.RawConn) error {
	// If this fails, so does the next bind.
	return raw.Control(func(fd uintptr) { _ = unix.SetsockoptInt(int(fd), unix.SOL_SOCKET, unix.SO_REUSEPORT, 1) })
}
