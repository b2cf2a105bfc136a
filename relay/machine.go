//go:build !js

package relay

import (
	"context"
	"net"
	"net/netip"
	"slices"
	"sync"
	"time"
)

const (
	// addressRefresh is how often the relay reads its addresses again, since a provider or DHCP may change them.
	addressRefresh = 30 * time.Second
	lookupTimeout  = 2 * time.Second
)

// machine holds this computer's current addresses.
type machine struct {
	mu     sync.RWMutex
	addrs  []netip.Addr // of interfaces that are up
	route  netip.Addr   // the source of IPv4 packets to the internet, if there is a route
	domain netip.Addr   // the public address of the relay's domain, if it was looked up
}

func (m *machine) readInterfaces() {
	var own []netip.Addr
	interfaces, _ := net.Interfaces() // without any, the relay serves loopback
	for _, iface := range interfaces {
		addrs, _ := iface.Addrs()
		for _, addr := range addrs {
			if prefix, err := netip.ParsePrefix(addr.String()); err == nil && iface.Flags&net.FlagUp != 0 {
				own = append(own, prefix.Addr().Unmap())
			}
		}
	}
	var route netip.Addr
	// Connecting a UDP socket only reads the routing table: no packet is sent.
	if conn, err := net.Dial("udp4", "192.0.2.1:9"); err == nil {
		route = parseIP(conn.LocalAddr().String())
		_ = conn.Close()
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.addrs, m.route = own, route
}

// best is the address most likely to be reachable. A public IPv6 address ranks
// below a private IPv4 one, since at home the router's firewall hides it too.
func (m *machine) best() netip.Addr {
	m.mu.RLock()
	defer m.mu.RUnlock()
	candidates := append([]netip.Addr{m.route}, m.addrs...)
	for _, fits := range []func(netip.Addr) bool{
		func(ip netip.Addr) bool { return ip.Is4() && public(ip) },
		func(ip netip.Addr) bool { return ip.Is4() && ip.IsGlobalUnicast() },
		netip.Addr.IsGlobalUnicast,
		func(ip netip.Addr) bool { return ip.Is4() && ip.IsLinkLocalUnicast() },
	} {
		if i := slices.IndexFunc(candidates, fits); i >= 0 {
			return candidates[i]
		}
	}
	return netip.AddrFrom4([4]byte{127, 0, 0, 1})
}

func (m *machine) has(ip netip.Addr) bool {
	m.mu.RLock()
	defer m.mu.RUnlock()
	return ip.IsLoopback() || slices.Contains(m.addrs, ip)
}

func public(ip netip.Addr) bool {
	return ip.IsGlobalUnicast() && !ip.IsPrivate() && !netip.MustParsePrefix("100.64.0.0/10").Contains(ip)
}

// lookUpDomain finds the address of a relay behind a NAT from its own domain.
// If that fails, the last answer stays.
func (s *Server) lookUpDomain(ctx context.Context, listen netip.Addr) {
	if ip := s.reachableAt(listen); s.cfg.TLS.Domain == "" || s.cfg.PublicIP.IsValid() || public(ip) || ip.IsLoopback() {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	if found, _ := net.DefaultResolver.LookupNetIP(ctx, "ip4", s.cfg.TLS.Domain); len(found) == 1 && public(found[0].Unmap()) {
		s.machine.mu.Lock()
		defer s.machine.mu.Unlock()
		s.machine.domain = found[0].Unmap()
	}
}

// relayIP is the address of new allocations. Only another relay of a cluster sends packets to it.
func (s *Server) relayIP(listen netip.Addr) netip.Addr {
	ip := s.reachableAt(listen)
	s.machine.mu.RLock()
	defer s.machine.mu.RUnlock()
	if !public(ip) && s.machine.domain.IsValid() {
		return s.machine.domain
	}
	return ip
}

// watchAddresses keeps the machine's addresses current until the relay closes.
func (s *Server) watchAddresses() {
	ctx, cancel := context.WithCancel(context.Background())
	var watching sync.WaitGroup
	s.onClose(func() {
		cancel()
		watching.Wait()
	})
	watching.Go(func() {
		for tick := time.Tick(addressRefresh); ; {
			select {
			case <-tick:
			case <-ctx.Done():
				return
			}
			s.machine.readInterfaces()
			if s.turn != nil {
				s.lookUpDomain(ctx, s.turn.Addr().Addr())
			}
		}
	})
}
