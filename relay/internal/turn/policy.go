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
	relayIP  netip.Addr
	allowed  []netip.Prefix
	reserved []netip.Prefix
	own      atomic.Pointer[[]netip.Addr]
}

func newPolicy(relayIP netip.Addr, allowed []netip.Prefix) *policy {
	p := &policy{relayIP: relayIP, allowed: allowed}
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
	p.own.Store(new([]netip.Addr))
	p.readOwnAddresses()
	return p
}

// readOwnAddresses keeps the last list if the system will not give a new one.
func (p *policy) readOwnAddresses() {
	addrs, err := net.InterfaceAddrs()
	if err != nil {
		return
	}
	var own []netip.Addr
	for _, addr := range addrs {
		if prefix, err := netip.ParsePrefix(addr.String()); err == nil {
			own = append(own, prefix.Addr().Unmap())
		}
	}
	p.own.Store(&own)
}

// reachable reports whether ip is another machine's public address, or one
// that the operator has allowed.
func (p *policy) reachable(ip netip.Addr) bool {
	ip = ip.Unmap().WithZone("")
	holds := func(block netip.Prefix) bool { return block.Contains(ip) }
	if slices.ContainsFunc(p.allowed, holds) {
		return true
	}
	return ip.IsGlobalUnicast() && !ip.IsPrivate() && !slices.ContainsFunc(p.reserved, holds) && !p.isOwn(ip)
}

func (p *policy) isOwn(ip netip.Addr) bool {
	return ip == p.relayIP || ip.IsLoopback() || ip.IsUnspecified() || slices.Contains(*p.own.Load(), ip)
}

// reachable adds one rule to the policy: the server's own port is never a
// peer, or a client could send packets round in a circle.
func (s *Server) reachable(peer netip.AddrPort) bool {
	if peer.Port() == s.listener.addr.Port() && s.policy.isOwn(peer.Addr()) {
		return false
	}
	return s.policy.reachable(peer.Addr())
}
