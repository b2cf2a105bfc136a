package turn

import (
	"net"
	"net/netip"
	"slices"
	"sync/atomic"
)

// policy says which addresses TURN may exchange packets with through a socket.
// Allocations reach each other in memory, whatever it says.
type policy struct {
	relayIP  func() netip.Addr
	noPublic bool
	allowed  []netip.Prefix
	reserved []netip.Prefix
	own      atomic.Pointer[[]netip.Addr]
}

func newPolicy(cfg Config) *policy {
	p := &policy{relayIP: cfg.RelayIP, noPublic: cfg.NoPublicPeers, allowed: cfg.AllowPeers}
	for _, block := range []string{
		"0.0.0.0/8",        // "this network", which Linux delivers locally
		"100.64.0.0/10",    // carrier NAT, and overlay networks
		"168.63.129.16/32", // Azure's host services
		"192.0.0.0/24",     // protocol assignments
		"198.18.0.0/15",    // benchmarking, used as private space
		"240.0.0.0/4",      // reserved
		"::/8",             // forms that embed an IPv4 address, NAT64 among them
		"2001::/32",        // Teredo
		"2002::/16",        // 6to4
		"fec0::/10",        // site-local
	} {
		p.reserved = append(p.reserved, netip.MustParsePrefix(block))
	}
	p.own.Store(&[]netip.Addr{cfg.RelayIP()})
	p.readOwnAddresses()
	return p
}

// readOwnAddresses keeps the last list if the system will not give a new one.
func (p *policy) readOwnAddresses() {
	addrs, err := net.InterfaceAddrs()
	if err != nil {
		return
	}
	own := []netip.Addr{p.relayIP()}
	for _, addr := range addrs {
		if prefix, err := netip.ParsePrefix(addr.String()); err == nil {
			own = append(own, prefix.Addr().Unmap())
		}
	}
	p.own.Store(&own)
}

// allows reports whether ip is another machine's public address, or one
// that the operator has allowed.
func (p *policy) allows(ip netip.Addr) bool {
	ip = ip.Unmap().WithZone("")
	public := ip.IsGlobalUnicast() && !ip.IsPrivate() && !inAny(p.reserved, ip)
	return inAny(p.allowed, ip) || !p.noPublic && public && !p.isOwn(ip)
}

func inAny(blocks []netip.Prefix, ip netip.Addr) bool {
	return slices.ContainsFunc(blocks, func(block netip.Prefix) bool { return block.Contains(ip) })
}

func (p *policy) isOwn(ip netip.Addr) bool {
	return ip.IsLoopback() || ip.IsUnspecified() || slices.Contains(*p.own.Load(), ip)
}

// mayReach adds two rules to the policy. The server's own port is never a peer, or a client could
// send packets round in a circle. And the allocation's address is the server's, even if it is new.
func (a *allocation) mayReach(peer netip.AddrPort) bool {
	s, ip := a.server, peer.Addr()
	if ip == a.addr.Addr() || s.policy.isOwn(ip) {
		return peer.Port() != s.addr.Port() && inAny(s.policy.allowed, ip)
	}
	return s.policy.allows(ip)
}

// isRelayIP reports whether some allocation has the address ip.
func (s *Server) isRelayIP(ip netip.Addr) bool {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.perRelayIP[ip] > 0
}
