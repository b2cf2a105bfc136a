//go:build !js

package doctor

import (
	"context"
	"fmt"
	"net/netip"
	"time"

	"github.com/shunt/shunt/peer/doctor/turnclient"
)

// natTries is how many packets are sent for the second view of this machine's address.
const natTries = 3

func (e examiner) checkSTUN(ctx context.Context, t target) (string, error) {
	c, err := e.dial(ctx, t)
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
		second = e.secondView(ctx, c, mapped.Addr())
	}
	return fmt.Sprintf("The relay sees this machine as %s. Round trip: %s. %s", mapped, milliseconds(trip), describeNAT(local, mapped, second)), nil
}

// secondView is the address from which another port of the relay sees c's socket,
// or invalid if nothing gets there. That other port is an allocation's.
func (e examiner) secondView(ctx context.Context, c *turnclient.Client, own netip.Addr) (seen netip.AddrPort) {
	t, offered := e.targets["turn-udp"]
	socket, udp := c.Conn.(aimed)
	if !offered || !udp || e.resolve(ctx, &t) != nil {
		return seen
	}
	witness, err := e.dial(ctx, t)
	if err != nil {
		return seen
	}
	relayed, err := witness.Allocate()
	if err != nil {
		return seen
	}
	defer witness.Release()
	if relayed.Addr() != t.ip || witness.Permit(own) != nil {
		return seen
	}
	for range natTries {
		_, _ = socket.WriteToUDPAddrPort([]byte("who am I?"), relayed) // as good as lost
		if _, seen, err = witness.Receive(time.Now().Add(e.patience / (2 * natTries))); err == nil {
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
		return "NAT type: probably cone, as it keeps port numbers. The relay's optional UDP ports, which would tell for sure, are shut."
	}
	return "NAT type: possibly symmetric, as it changes port numbers. The relay's optional UDP ports, which would tell for sure, are shut."
}
