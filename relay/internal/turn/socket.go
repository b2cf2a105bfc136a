package turn

import (
	"errors"
	"net"
	"net/netip"
	"runtime"
	"time"

	"golang.org/x/net/ipv4"
	"golang.org/x/net/ipv6"
)

const (
	// socketBuffer is the kernel's buffer for each socket of the server's port, in bytes.
	// The default loses a tenth of the traffic when hundreds of clients send on the same tick.
	socketBuffer = 4 << 20
	// controlSize holds the control message that gives a datagram's destination, in bytes.
	controlSize = 128
	// readRetry is the pause after a failed read, so that a lasting fault does not use a whole core.
	readRetry = 50 * time.Millisecond
)

func udpNetwork(ip netip.Addr) string {
	if ip.Is4() {
		return "udp4"
	}
	return "udp"
}

func listenUDP(addr netip.AddrPort) (*net.UDPConn, error) {
	return net.ListenUDP(udpNetwork(addr.Addr()), net.UDPAddrFromAddrPort(addr))
}

// listenPort opens the server's UDP port, with one socket for each core if the
// system can divide the clients among them.
func listenPort(addr netip.AddrPort) ([]*net.UDPConn, error) {
	first, err := listenUDP(addr)
	if err != nil {
		return nil, err
	}
	conns := append(sharePort(first, runtime.GOMAXPROCS(0)-1), first)
	for _, conn := range conns {
		// The system may grant less, which only costs packets under load.
		_ = conn.SetReadBuffer(socketBuffer)
		_ = conn.SetWriteBuffer(socketBuffer)
		// Ask for each datagram's destination. Windows refuses, and chooses the reply's source itself.
		if ip := addr.Addr(); ip == netip.IPv4Unspecified() {
			_ = ipv4.NewPacketConn(conn).SetControlMessage(ipv4.FlagDst, true)
		} else if ip.IsUnspecified() {
			_ = ipv6.NewPacketConn(conn).SetControlMessage(ipv6.FlagDst, true)
		}
	}
	return conns, nil
}

// replyControl turns a request's control message into the one for its reply. On a machine with
// several addresses the reply must come from the one that was asked, or a NAT drops it.
func replyControl(received []byte) []byte {
	var v4 ipv4.ControlMessage
	var v6 ipv6.ControlMessage
	switch {
	case v4.Parse(received) == nil && v4.Dst != nil:
		return (&ipv4.ControlMessage{Src: v4.Dst}).Marshal()
	case v6.Parse(received) != nil || v6.Dst == nil:
		return nil
	case v6.Dst.To4() != nil:
		return (&ipv4.ControlMessage{Src: v6.Dst}).Marshal()
	}
	return (&ipv6.ControlMessage{Src: v6.Dst}).Marshal()
}

// readUDP passes each datagram to handle until conn is closed. handle may
// overwrite its arguments, and must not keep them.
func (s *Server) readUDP(conn *net.UDPConn, buf packet, handle func(p packet, from netip.AddrPort, control []byte)) {
	control := make([]byte, controlSize)
	for {
		n, controlLen, _, from, err := conn.ReadMsgUDPAddrPort(buf.payload(), control)
		switch {
		case err == nil:
			handle(buf[:channelHeader+n], unmap(from), control[:controlLen])
		case errors.Is(err, net.ErrClosed):
			return
		case n == len(buf.payload()):
			s.counters.malformed.Add(1) // Windows reports an oversized datagram as an error
		default:
			s.cfg.Logger.Warn("UDP read failed; trying again", "address", conn.LocalAddr(), "error", err)
			time.Sleep(readRetry)
		}
	}
}

func unmap(addr netip.AddrPort) netip.AddrPort {
	return netip.AddrPortFrom(addr.Addr().Unmap(), addr.Port())
}

// addrPort converts the address of a UDP socket. pion passes no other kind to this package.
func addrPort(addr net.Addr) netip.AddrPort {
	udp, _ := addr.(*net.UDPAddr)
	return unmap(udp.AddrPort())
}

func addrOf(ip net.IP) netip.Addr {
	addr, _ := netip.AddrFromSlice(ip)
	return addr.Unmap()
}
