//go:build !js

package internet

import (
	"cmp"
	"net"
	"net/netip"
	"regexp"
	"slices"

	"github.com/jackpal/gateway"

	"github.com/shunt/shunt/cmd/internal/internet/portmap"
)

// A network is one of this machine's addresses, with what tells a home from a VPN.
type network struct {
	prefix netip.Prefix // with this machine's address in it
	name   string       // of the interface
	// ethernet is set for an interface with a hardware address and broadcast, as Wi-Fi has too.
	ethernet bool
	router   netip.Addr // a default gateway on it, if there is one
}

// readNetworks lists the addresses that another machine could use, the likeliest home network first.
func readNetworks() []network {
	var networks []network
	interfaces, _ := net.Interfaces()         // without any, the link is for this machine only
	gateways, _ := gateway.DiscoverGateways() // a network can do without one
	for _, iface := range interfaces {
		addrs, _ := iface.Addrs()
		for _, addr := range addrs {
			prefix, err := netip.ParsePrefix(addr.String())
			ip := prefix.Addr()
			usable := ip.IsGlobalUnicast() || ip.Is4() && ip.IsLinkLocalUnicast()
			if err != nil || iface.Flags&net.FlagRunning == 0 || !usable {
				continue
			}
			n := network{prefix: prefix, name: iface.Name, ethernet: len(iface.HardwareAddr) > 0 && iface.Flags&net.FlagBroadcast != 0}
			for _, g := range gateways {
				if router, _ := netip.AddrFromSlice(g.To4()); prefix.Contains(router) {
					n.router = router
				}
			}
			networks = append(networks, n)
		}
	}
	sortNetworks(networks)
	return networks
}

var virtualName = regexp.MustCompile(`(?i)vpn|radmin|hamachi|zerotier|tailscale|wireguard|nordlynx|mullvad|proton|warp|virtual|vmware|wsl|default switch|` +
	`^(tun|tap|utun|wg|zt|ham|ipsec|feth|docker|br-|virbr|vmnet|vboxnet|lxcbr|lxdbr|podman|cni)`)

// virtual reports a VPN's adapter, or a bridge to containers and virtual machines.
func (n network) virtual() bool {
	// Hamachi and Radmin VPN use 25/8 and 26/8, which look public.
	return !n.ethernet || virtualName.MatchString(n.name) ||
		netip.MustParsePrefix("25.0.0.0/8").Contains(n.prefix.Addr()) || netip.MustParsePrefix("26.0.0.0/8").Contains(n.prefix.Addr())
}

// public reports an address that needs no router's help.
func (n network) public() bool {
	return portmap.Public(n.prefix.Addr()) && (!n.ethernet || !n.virtual())
}

func sortNetworks(networks []network) {
	homeRouters := netip.MustParsePrefix("192.168.0.0/16")
	// In order of weight. At home, the router's firewall hides a public IPv6 address too.
	tests := []func(network) bool{
		func(n network) bool { return !n.virtual() },
		func(n network) bool { return n.prefix.Addr().IsGlobalUnicast() },
		func(n network) bool { return n.prefix.Addr().Is4() },
		func(n network) bool { return n.public() },
		func(n network) bool { return homeRouters.Contains(n.prefix.Addr()) && n.router.IsValid() },
		func(n network) bool { return n.router.IsValid() },
		func(n network) bool { return homeRouters.Contains(n.prefix.Addr()) },
	}
	score := func(n network) (points int) {
		for _, passes := range tests {
			if points *= 2; passes(n) {
				points++
			}
		}
		return points
	}
	slices.SortStableFunc(networks, func(a, b network) int { return cmp.Compare(score(b), score(a)) })
}
