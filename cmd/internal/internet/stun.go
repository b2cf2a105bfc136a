//go:build !js

package internet

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"github.com/shunt/shunt/peer/doctor/turnclient"
	"github.com/shunt/shunt/signal"
)

const (
	// MaxSTUN bounds the STUN servers. Every player asks each one for every channel.
	MaxSTUN    = 4
	stunWithin = 2 * time.Second
)

func defaultSTUN() []string { return []string{"stun.cloudflare.com:3478", "stun.l.google.com:19302"} }

// ParseSTUN reads HOST:PORT. The port defaults to 3478, and "stun:" may stand in front.
func ParseSTUN(text string) (string, error) {
	address := strings.TrimPrefix(strings.TrimPrefix(strings.ToLower(strings.TrimSpace(text)), "stun:"), "//")
	base, err := signal.ParseRelay("http://" + address)
	if err != nil || base != "http://"+address {
		return "", fmt.Errorf("%.100q is not a server such as stun.example.org:3478", text)
	}
	u, _ := url.Parse(base) // ParseRelay has parsed it
	if u.Path != "" {
		return "", fmt.Errorf("%.100q has a path, which a STUN server does not", text)
	}
	return net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), "3478")), nil
}

// askSTUN returns this machine's address as a server sees it, and the server's own.
func askSTUN(ctx context.Context, server string) (seen netip.AddrPort, resolved string, err error) {
	ctx, cancel := context.WithTimeout(ctx, stunWithin)
	defer cancel()
	var dialer net.Dialer
	conn, err := dialer.DialContext(ctx, "udp", server)
	if err != nil {
		return seen, "", err
	}
	defer conn.Close()
	context.AfterFunc(ctx, func() { _ = conn.Close() })
	seen, err = (&turnclient.Client{Conn: conn, Patience: stunWithin}).Mapped()
	return seen, conn.RemoteAddr().String(), err
}

// A probe times round trips to the internet.
type probe struct {
	roundTrip func(context.Context) error
	idle      time.Duration
}

// measure returns a probe with the shortest of a few round trips, or none if one fails.
func measure(ctx context.Context, roundTrip func(context.Context) error) probe {
	ctx, cancel := context.WithTimeout(ctx, 2*stunWithin)
	defer cancel()
	p := probe{roundTrip: roundTrip, idle: time.Hour}
	for range 3 {
		began := time.Now()
		if roundTrip(ctx) != nil {
			return probe{}
		}
		p.idle = min(p.idle, time.Since(began))
	}
	return p
}

// measureSTUN returns a probe of the first server that answers.
func measureSTUN(ctx context.Context, servers []string) probe {
	for _, server := range servers {
		if _, resolved, err := askSTUN(ctx, server); err == nil {
			return measure(ctx, func(ctx context.Context) error {
				_, _, err := askSTUN(ctx, resolved)
				return err
			})
		}
	}
	return probe{}
}
