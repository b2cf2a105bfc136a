//go:build !js

package lan

import (
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"log"
	"net"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/mdns"
	"github.com/miekg/dns"
)

const (
	service = "_shunt._tcp"
	// listenFor is how long Find waits for answers, which take milliseconds.
	listenFor = 700 * time.Millisecond
	// maxRooms bounds one search.
	maxRooms = 64
)

// Announce answers searches with whatever describe returns at that moment,
// until ctx ends. A room with no invite is not announced.
func Announce(ctx context.Context, describe func() Room) error {
	instance := strings.ToLower(rand.Text()[:12])
	// DNS-SD wants a host and a port, but it is the invite that says where to go.
	base, err := mdns.NewMDNSService(instance, service, "", instance+".local.", 9, []net.IP{net.IPv4zero}, nil)
	if err != nil {
		return fmt.Errorf("announcing the room on this network: %w", err)
	}
	server, err := mdns.NewServer(&mdns.Config{Zone: zone{*base, describe}, Logger: log.New(io.Discard, "", 0)})
	if err != nil {
		return fmt.Errorf("announcing the room on this network: %w", err)
	}
	<-ctx.Done()
	return server.Shutdown()
}

type zone struct {
	base     mdns.MDNSService
	describe func() Room
}

func (z zone) Records(q dns.Question) []dns.RR {
	room := z.describe()
	if room.Invite == "" {
		return nil
	}
	z.base.TXT = room.txtStrings()
	return z.base.Records(q)
}

// Find asks the local network for its rooms. It takes under a second.
func Find(ctx context.Context) ([]Room, error) {
	entries := make(chan *mdns.ServiceEntry, maxRooms)
	// Asking over IPv6 as well fails the whole search on a network without it.
	err := mdns.QueryContext(ctx, &mdns.QueryParam{
		Service: service, Timeout: listenFor, Entries: entries, DisableIPv6: true, Logger: log.New(io.Discard, "", 0),
	})
	if err != nil {
		return nil, fmt.Errorf("searching this network for rooms: %w", err)
	}
	close(entries)
	var rooms []Room
	for entry := range entries {
		if room, ok := parseRoom(entry.InfoFields); ok && strings.Contains(entry.Name, service) {
			rooms = append(rooms, room)
		}
	}
	slices.SortFunc(rooms, func(a, b Room) int { return strings.Compare(a.Invite, b.Invite) })
	return slices.CompactFunc(rooms, func(a, b Room) bool { return a.Invite == b.Invite }), nil
}
