package turn

import (
	"net"
	"slices"

	pion "github.com/pion/turn/v4"

	"github.com/shunt/shunt/relay/internal/limit"
)

// hasRoom says whether a client may have one more allocation.
func (s *Server) hasRoom(username, _ string, from net.Addr) bool {
	under := func(count, most int) bool { return most == 0 || count < most }
	s.mu.RLock()
	ok := !s.suspended.Load() &&
		under(len(s.ports), s.cfg.MaxAllocations) &&
		under(s.perNetwork[limit.Network(addrPort(from).Addr())], s.cfg.MaxPerClient) &&
		under(s.perUser[holder(username)], s.cfg.MaxPerClient)
	s.mu.RUnlock()
	if !ok {
		s.counters.refused.Add(1)
	}
	return ok
}

// record enters an allocation that pion has accepted.
func (s *Server) record(a *allocation, username string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ports[a.addr.Port()] != a {
		return
	}
	a.username = username
	a.client.door.allocations[a.client.addr] = a
	s.perNetwork[limit.Network(a.client.addr.Addr())]++
	s.perUser[holder(username)]++
	if a.client.stream != nil {
		a.client.stream.allocated(true)
	}
}

// forget undoes allocate, and record if it came to that.
func (s *Server) forget(a *allocation) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.ports, a.addr.Port())
	if a.client.door.allocations[a.client.addr] != a {
		return
	}
	delete(a.client.door.allocations, a.client.addr)
	countDown(s.perNetwork, limit.Network(a.client.addr.Addr()))
	countDown(s.perUser, holder(a.username))
	if a.client.stream != nil {
		a.client.stream.allocated(false)
	}
}

func countDown[K comparable](counts map[K]int, key K) {
	if counts[key]--; counts[key] <= 0 {
		delete(counts, key)
	}
}

// events keeps the fast path's tables equal to pion's.
func (s *Server) events() pion.EventHandler {
	change := func(relayed net.Addr, edit func(*peers)) {
		if a := s.allocationAt(addrPort(relayed).Port()); a != nil {
			a.changePeers(edit)
		}
	}
	return pion.EventHandler{
		OnAllocationCreated: func(_, _ net.Addr, _, username, _ string, relayed net.Addr, _ int) {
			if a := s.allocationAt(addrPort(relayed).Port()); a != nil {
				s.record(a, username)
			}
		},
		OnPermissionCreated: func(_, _ net.Addr, _, _, _ string, relayed net.Addr, ip net.IP) {
			change(relayed, func(p *peers) { p.permitted = append(p.permitted, addrOf(ip)) })
		},
		OnPermissionDeleted: func(_, _ net.Addr, _, _, _ string, relayed net.Addr, ip net.IP) {
			change(relayed, func(p *peers) {
				if i := slices.Index(p.permitted, addrOf(ip)); i >= 0 {
					p.permitted = slices.Delete(p.permitted, i, i+1)
				}
			})
		},
		OnChannelCreated: func(_, _ net.Addr, _, _, _ string, relayed, peer net.Addr, number uint16) {
			change(relayed, func(p *peers) { p.channels = append(p.channels, channel{number, addrPort(peer)}) })
		},
		OnChannelDeleted: func(_, _ net.Addr, _, _, _ string, relayed, _ net.Addr, number uint16) {
			change(relayed, func(p *peers) {
				p.channels = slices.DeleteFunc(p.channels, func(ch channel) bool { return ch.number == number })
			})
		},
	}
}
