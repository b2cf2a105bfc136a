package portmap

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/binary"
	"fmt"
	"net"
	"net/netip"
	"time"
)

const (
	pcpPort    = 5351
	pcpVersion = 2
	pcpMap     = 1    // the opcode
	pcpAnswer  = 0x80 // is set in an answer's opcode
	pcpMaxSize = 1100 // bytes
)

// pcpMessage is a MAP request or answer of RFC 6887.
type pcpMessage struct {
	Version, Opcode, _, Result uint8
	Lifetime                   uint32   // seconds
	Client                     [16]byte // in a request
	Nonce                      [12]byte
	Protocol                   uint8
	_                          [3]byte
	InsidePort, OutsidePort    uint16
	Outside                    [16]byte
}

// pcp speaks the one request of PCP that is needed, which no small library does.
type pcp struct {
	router netip.AddrPort
	local  netip.Addr
	// nonce proves that a renewal or a removal comes from the mapping's owner.
	nonce [12]byte
}

func newPCP(cfg Config) *pcp {
	c := &pcp{router: netip.AddrPortFrom(cfg.Router, pcpPort), local: cfg.Local}
	rand.Read(c.nonce[:])
	return c
}

func (*pcp) name() string { return "PCP" }

func (c *pcp) add(_ context.Context, p *port) error {
	answer, err := c.ask(*p, lease)
	if err != nil {
		return err
	}
	if answer.Result != 0 {
		return fmt.Errorf("it refused, with PCP result %d", answer.Result)
	}
	p.outside = netip.AddrPortFrom(netip.AddrFrom16(answer.Outside).Unmap(), answer.OutsidePort)
	p.lease = time.Duration(answer.Lifetime) * time.Second
	return nil
}

func (c *pcp) remove(_ context.Context, p port) {
	p.outside = netip.AddrPort{}
	_, _ = c.ask(p, 0) // if this is lost, the lease ends
}

func (c *pcp) ask(p port, lifetime time.Duration) (pcpMessage, error) {
	request := pcpMessage{
		Version: pcpVersion, Opcode: pcpMap, Lifetime: uint32(lifetime.Seconds()), Client: c.local.As16(), Nonce: c.nonce,
		Protocol:   map[transport]uint8{tcp: 6, udp: 17}[p.transport],
		InsidePort: p.inside, OutsidePort: p.outside.Port(), Outside: netip.IPv4Unspecified().As16(),
	}
	conn, err := net.DialUDP("udp4", &net.UDPAddr{IP: c.local.AsSlice()}, net.UDPAddrFromAddrPort(c.router))
	if err != nil {
		return pcpMessage{}, err
	}
	defer conn.Close()
	datagram := make([]byte, pcpMaxSize)
	for range 2 {
		// A failure to send shows as silence.
		_ = binary.Write(conn, binary.BigEndian, request)
		_ = conn.SetReadDeadline(time.Now().Add(answerWithin / 2))
		n, _ := conn.Read(datagram)
		if answer, ok := parsePCP(datagram[:n], request); ok {
			return answer, nil
		}
	}
	return pcpMessage{}, errSilent
}

// parsePCP reads the answer to a request. A router with only NAT-PMP sends a shorter one.
func parsePCP(datagram []byte, request pcpMessage) (answer pcpMessage, ok bool) {
	err := binary.Read(bytes.NewReader(datagram), binary.BigEndian, &answer)
	return answer, err == nil && answer.Version == pcpVersion && answer.Opcode == pcpMap|pcpAnswer &&
		answer.Nonce == request.Nonce && answer.Protocol == request.Protocol && answer.InsidePort == request.InsidePort
}
