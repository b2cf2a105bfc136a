package turn

import (
	"net"
	"net/netip"
	"slices"

	pion "github.com/pion/turn/v4"
)

// peers is a copy of the permissions and channels that pion keeps for an allocation.
// It is never changed, only replaced, so forwarding reads it without a lock.
type peers struct {
	permitted []netip.Addr
	channels  []channel
}

type channel struct {
	number uint16
	peer   netip.AddrPort
}

func (a *allocation) permits(ip netip.Addr) bool {
	return slices.Contains(a.peers.Load().permitted, ip)
}

func (a *allocation) channelByNumber(number uint16) (channel, bool) {
	for _, ch := range a.peers.Load().channels {
		if ch.number == number {
			return ch, true
		}
	}
	return channel{}, false
}

func (a *allocation) channelByPeer(peer netip.AddrPort) (channel, bool) {
	for _, ch := range a.peers.Load().channels {
		if ch.peer == peer {
			return ch, true
		}
	}
	return channel{}, false
}

func (s *Server) changePeers(relayed net.Addr, edit func(*peers)) {
	a := s.allocationAt(addrPort(relayed))
	if a == nil {
		return
	}
	a.peersMu.Lock()
	defer a.peersMu.Unlock()
	old := a.peers.Load()
	next := &peers{permitted: slices.Clone(old.permitted), channels: slices.Clone(old.channels)}
	edit(next)
	a.peers.Store(next)
}

// events keeps this package's tables equal to pion's.
func (s *Server) events() pion.EventHandler {
	return pion.EventHandler{
		OnAllocationCreated: func(_, _ net.Addr, _, username, _ string, relayed net.Addr, _ int) {
			s.register(addrPort(relayed), username)
		},
		OnPermissionCreated: func(_, _ net.Addr, _, _, _ string, relayed net.Addr, ip net.IP) {
			s.changePeers(relayed, func(p *peers) { p.permitted = append(p.permitted, addrOf(ip)) })
		},
		OnPermissionDeleted: func(_, _ net.Addr, _, _, _ string, relayed net.Addr, ip net.IP) {
			s.changePeers(relayed, func(p *peers) {
				if i := slices.Index(p.permitted, addrOf(ip)); i >= 0 {
					p.permitted = slices.Delete(p.permitted, i, i+1)
				}
			})
		},
		OnChannelCreated: func(_, _ net.Addr, _, _, _ string, relayed, peer net.Addr, number uint16) {
			s.changePeers(relayed, func(p *peers) { p.channels = append(p.channels, channel{number, addrPort(peer)}) })
		},
		OnChannelDeleted: func(_, _ net.Addr, _, _, _ string, relayed, _ net.Addr, number uint16) {
			s.changePeers(relayed, func(p *peers) {
				p.channels = slices.DeleteFunc(p.channels, func(ch channel) bool { return ch.number == number })
			})
		},
	}
}
