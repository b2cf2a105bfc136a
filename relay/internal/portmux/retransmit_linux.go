package portmux

import (
	"net"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// retransmitMargin is the least that a retransmission timeout adds to the round trip.
// It is just over the 40 ms for which an acknowledgement is usually delayed. Linux's own is 200 ms.
const retransmitMargin = 50 * time.Millisecond

// retransmitSoon suits a connection to lone small messages, such as the news of a new host.
// No later segment shows that one was lost, so it waits for a timeout, which would double each time.
func retransmitSoon(conn net.Conn) {
	socket, ok := conn.(syscall.Conn)
	if !ok {
		return
	}
	if raw, err := socket.SyscallConn(); err == nil {
		// A refusal only costs time on a lossy line. Linux has the second option since 6.15.
		_ = raw.Control(func(fd uintptr) {
			_ = unix.SetsockoptInt(int(fd), unix.IPPROTO_TCP, unix.TCP_THIN_LINEAR_TIMEOUTS, 1)
			_ = unix.SetsockoptInt(int(fd), unix.IPPROTO_TCP, unix.TCP_RTO_MIN_US, int(retransmitMargin.Microseconds()))
		})
	}
}
