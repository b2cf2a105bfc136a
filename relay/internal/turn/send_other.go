//go:build !unix

package turn

import (
	"net"
	"net/netip"
	"time"
)

const sendWait = 5 * time.Millisecond

// sendOrDrop gives up after sendWait, since a write that waits holds up other clients.
func sendOrDrop(conn *net.UDPConn, payload []byte, to netip.AddrPort) error {
	if err := conn.SetWriteDeadline(time.Now().Add(sendWait)); err != nil {
		return err
	}
	_, err := conn.WriteToUDPAddrPort(payload, to)
	return err
}
