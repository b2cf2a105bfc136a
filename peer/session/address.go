package session

import (
	"net/netip"
	"net/url"

	"github.com/shunt/shunt/signal"
)

func relayAddress(relay string) netip.Addr {
	base, _ := signal.ParseRelay(relay) // a bad one has no address
	u, err := url.Parse(base)
	if err != nil {
		return netip.Addr{}
	}
	if u.Hostname() == "localhost" {
		return netip.IPv6Loopback()
	}
	address, _ := netip.ParseAddr(u.Hostname()) // nor has a name
	return address
}

func onLoopback(relay string) bool { return relayAddress(relay).IsLoopback() }

func onLocalNetwork(relay string) bool {
	address := relayAddress(relay)
	return address.IsLoopback() || address.IsPrivate() || address.IsLinkLocalUnicast()
}
