package turn

import (
	"net"
	"net/netip"

	"github.com/shunt/shunt/relay/internal/limit"
)

// withinQuota reports whether a client may have one more allocation.
func (s *Server) withinQuota(username, _ string, from net.Addr) bool {
	under := func(count, most int) bool { return most == 0 || count < most }
	s.mu.RLock()
	ok := !s.suspended.Load() &&
		under(len(s.ports), s.cfg.MaxAllocations) &&
		under(s.perNetwork[limit.Network(addrPort(from).Addr())], s.cfg.MaxPerClient) &&
		under(s.perUser[userOf(username)], s.cfg.MaxPerClient)
	s.mu.RUnlock()
	if !ok {
		s.counters.refused.Add(1)
	}
	return ok
}

// register gives an allocation to its client, and counts it, once pion has accepted it.
func (s *Server) register(relayed netip.AddrPort, username string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	a := s.ports[relayed.Port()]
	if a == nil {
		return
	}
	a.username = username
	a.client.listener.allocations[a.client.addr] = a
	s.perNetwork[limit.Network(a.client.addr.Addr())]++
	s.perUser[userOf(username)]++
	if a.client.stream != nil {
		a.client.stream.setAllocated(true)
	}
}

// unregister undoes allocate, and register if that was called.
func (s *Server) unregister(a *allocation) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.ports, a.addr.Port())
	decrement(s.perRelayIP, a.addr.Addr())
	if a.client.listener.allocations[a.client.addr] != a {
		return
	}
	delete(a.client.listener.allocations, a.client.addr)
	decrement(s.perNetwork, limit.Network(a.client.addr.Addr()))
	decrement(s.perUser, userOf(a.username))
	if a.client.stream != nil {
		a.client.stream.setAllocated(false)
	}
}

func decrement[K comparable](counts map[K]int, key K) {
	if counts[key]--; counts[key] <= 0 {
		delete(counts, key)
	}
}
