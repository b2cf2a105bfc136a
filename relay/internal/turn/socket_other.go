//go:build !linux

package turn

import (
	"errors"
	"log/slog"
	"net"
	"net/netip"
	"sync"
	"time"
)

// poller reads UDP sockets, each on its own goroutine.
type poller struct {
	log     *slog.Logger
	readers sync.WaitGroup
}

type socket struct {
	poller *poller
	conn   *net.UDPConn
	addr   netip.AddrPort
}

func newPoller(log *slog.Logger) (*poller, error) { return &poller{log: log}, nil }

// close waits for the readers, once every socket has been closed.
func (p *poller) close() { p.readers.Wait() }

// open binds a socket. A shared one is the listener, which all clients send to.
func (p *poller) open(addr netip.AddrPort, shared bool) (*socket, error) {
	conn, err := listenUDP(addr, shared)
	if err != nil {
		return nil, err
	}
	return &socket{poller: p, conn: conn, addr: addrPort(conn.LocalAddr())}, nil
}

func (s *socket) serve(handle handler) {
	s.poller.readers.Go(func() {
		buf := make(packet, channelHeader+maxMessage+1)
		for {
			n, from, err := s.conn.ReadFromUDPAddrPort(buf.payload())
			switch {
			case errors.Is(err, net.ErrClosed):
				return
			case err == nil:
				handle(buf[:channelHeader+n], netip.AddrPortFrom(from.Addr().Unmap(), from.Port()), netip.Addr{})
			case n == 0:
				// Windows fails the read of an oversized datagram, with n set; that is no cause to pause.
				s.poller.log.Warn("UDP read failed; trying again", "address", s.addr, "error", err)
				time.Sleep(retryRead)
			}
		}
	})
}

// send drops what cannot be sent, as the network would.
func (s *socket) send(message []byte, to netip.AddrPort, _ netip.Addr) {
	_, _ = s.conn.WriteToUDPAddrPort(message, to)
}

func (s *socket) close() { _ = s.conn.Close() }
