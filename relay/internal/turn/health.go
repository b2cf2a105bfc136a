package turn

import (
	"fmt"
	"net"
	"net/netip"
	"time"

	"github.com/pion/stun/v3"
)

const (
	probeTries   = 4
	probeTimeout = 500 * time.Millisecond
)

// Probe asks the server for a binding as a client would, through its own socket.
func (s *Server) Probe() error {
	addr := s.Addr()
	if addr.Addr().IsUnspecified() {
		addr = netip.AddrPortFrom(netip.AddrFrom4([4]byte{127, 0, 0, 1}), addr.Port())
	}
	conn, err := net.DialUDP("udp", nil, net.UDPAddrFromAddrPort(addr))
	if err != nil {
		return fmt.Errorf("reach TURN: %w", err)
	}
	defer conn.Close()
	request, answer := stun.MustBuild(stun.NewTransactionIDSetter(s.probeID), stun.BindingRequest), make([]byte, maxMessage)
	for range probeTries {
		_ = conn.SetDeadline(time.Now().Add(probeTimeout)) // fails only once closed
		if _, err = conn.Write(request.Raw); err == nil {
			if _, err = conn.Read(answer); err == nil {
				return nil
			}
		}
	}
	return fmt.Errorf("TURN does not answer: %w", err)
}
