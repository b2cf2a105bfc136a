package portmap

import (
	"context"
	"fmt"
	"net/netip"
	"time"

	natpmp "github.com/jackpal/go-nat-pmp"
)

type natPMP struct{ client *natpmp.Client }

func newNATPMP(cfg Config) natPMP {
	return natPMP{natpmp.NewClientWithLocalAndTimeout(cfg.Router.AsSlice(), cfg.Local.AsSlice(), answerWithin)}
}

func (natPMP) name() string { return "NAT-PMP" }

func (c natPMP) add(_ context.Context, p *port) error {
	address, err := c.client.GetExternalAddress()
	if err != nil {
		return errSilent
	}
	granted, err := c.client.AddPortMappingWithDuration(string(p.transport), int(p.inside), int(p.outside.Port()), lease)
	if err != nil {
		return fmt.Errorf("it refused NAT-PMP: %w", err)
	}
	p.outside = netip.AddrPortFrom(netip.AddrFrom4(address.ExternalIPAddress), granted.MappedExternalPort)
	p.lease = time.Duration(granted.PortMappingLifetimeInSeconds) * time.Second
	return nil
}

func (c natPMP) remove(_ context.Context, p port) {
	_, _ = c.client.AddPortMapping(string(p.transport), int(p.inside), 0, 0) // if this is lost, the lease ends
}
