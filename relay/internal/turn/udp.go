package turn

import (
	"net"
	"net/netip"
	"time"
)

const (
	// listenerBuffer is the listener's kernel buffer in bytes. The default loses
	// a tenth of the traffic when hundreds of clients send on the same tick.
	listenerBuffer = 4 << 20
	// retryRead is the pause after a failed read, so that a lasting fault does not spin.
	retryRead = 50 * time.Millisecond
)

// handler takes a datagram, with its source and, if known, its destination. It
// may overwrite the packet, must not keep it, and must not block.
type handler func(p packet, from netip.AddrPort, to netip.Addr)

func listenUDP(addr netip.AddrPort, shared bool) (*net.UDPConn, error) {
	network := "udp"
	if addr.Addr().Is4() {
		network = "udp4"
	}
	conn, err := net.ListenUDP(network, net.UDPAddrFromAddrPort(addr))
	if err == nil && shared {
		// The system may grant less, which only costs packets under load.
		_ = conn.SetReadBuffer(listenerBuffer)
		_ = conn.SetWriteBuffer(listenerBuffer)
	}
	return conn, err
}
