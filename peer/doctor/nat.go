//go:build !js

package doctor

import (
	"context"
	"fmt"
	"net/netip"
	"slices"
	"time"

	"github.com/shunt/shunt/peer/doctor/turnclient"
)

// natTries is how many packets are sent to learn this machine's second mapped address.
const natTries = 3

func (ch checker) checkSTUN(ctx context.Context, t target) (string, error) {
	c, err := ch.dial(ctx, t)
	if err != nil {
		return "", err
	}
	began := time.Now()
	mapped, err := c.Mapped()
	if err != nil {
		return "", err
	}
	trip := time.Since(began)
	local, second := localAddr(c.Conn), mapped
	if mapped != local {
		second = ch.secondMapping(ctx, c, t.ip, mapped.Addr())
	}
	return fmt.Sprintf("The relay sees this machine as %s. Round trip: %s. %s", mapped, milliseconds(trip), describeNAT(local, mapped, second)), nil
}

// secondMapping is the address from which another port of the server sees c's socket,
// or invalid if nothing gets there. That other port is an allocation's.
func (ch checker) secondMapping(ctx context.Context, c *turnclient.Client, server, own netip.Addr) (seen netip.AddrPort) {
	socket, udp := c.Conn.(udpClient)
	if !udp || len(ch.targets["turn-udp"]) == 0 {
		return seen
	}
	resolved, _ := ch.resolve(ctx, ch.targets["turn-udp"][0]) // the TURN check reports the error
	i := slices.IndexFunc(resolved, func(t target) bool { return t.ip.Is4() == server.Is4() })
	if i < 0 {
		return seen
	}
	t := resolved[i]
	observer, err := ch.dial(ctx, t)
	if err != nil {
		return seen
	}
	relayed, err := observer.Allocate()
	if err != nil {
		return seen
	}
	defer observer.Release()
	if observer.Permit(own) != nil {
		return seen
	}
	// Behind a NAT, the server may not know the address that leads to it.
	relayed = netip.AddrPortFrom(t.ip, relayed.Port())
	for range natTries {
		_, _ = socket.WriteToUDPAddrPort([]byte("who am I?"), relayed) // a failure counts as a lost packet
		if _, seen, err = observer.Receive(time.Now().Add(ch.timeout / (2 * natTries))); err == nil {
			break
		}
	}
	return seen
}

func describeNAT(local, mapped, second netip.AddrPort) string {
	switch {
	case mapped == local:
		return "NAT type: open (no NAT on the way to the relay)."
	case second == mapped:
		return "NAT type: cone, so most friends connect directly."
	case second.IsValid():
		return "NAT type: symmetric, so most games go through TURN."
	case mapped.Port() == local.Port():
		return "NAT type: probably cone, as it keeps port numbers. The relay's optional UDP ports, which would tell for sure, are closed."
	}
	return "NAT type: possibly symmetric, as it changes port numbers. The relay's optional UDP ports, which would tell for sure, are closed."
}
