// Package doctor sends real data through each path of a relay and says what to
// fix. It opens a private room there for a moment, and talks only to that relay
// and to the STUN and TURN servers which it names.
package doctor

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/shunt/shunt/signal"
)

const (
	// defaultTimeout covers several resends across an ocean.
	defaultTimeout = 3 * time.Second
	// echoes is how many packets make the round trip on each path.
	echoes = 5
	// echoSize is the largest datagram of a game, in bytes.
	echoSize   = 1100
	maxMessage = 400 // characters
)

// Config names the relay to check.
type Config struct {
	// Relay is its URL, or an invite to one of its rooms.
	Relay string
	// HostKey is needed on a relay that restricts hosting.
	HostKey string
	// Patience is how long each step may take. Zero means three seconds.
	Patience time.Duration
}

// Check is the result for one path.
type Check struct {
	// Name is signaling, stun, turn-udp, turn-tcp or turn-tls.
	Name string
	OK   bool
	// Skipped means that there was nothing to try, which is no failure.
	Skipped bool
	Message string
}

// Run reports each check in turn, and returns whether none has failed.
func Run(ctx context.Context, cfg Config, report func(Check)) (healthy bool) {
	if cfg.Patience == 0 {
		cfg.Patience = defaultTimeout
	}
	healthy = true
	record := func(c Check) {
		healthy = healthy && (c.OK || c.Skipped)
		c.Message = signal.CleanText(c.Message, maxMessage)
		report(c)
	}
	relay, err := signal.ParseRelay(cfg.Relay)
	if invite, bad := signal.ParseInvite(cfg.Relay); bad == nil && invite.Relay != "" {
		relay, err = invite.Relay, nil
	}
	if err != nil {
		record(newCheck("signaling", "", err))
		return false
	}
	cfg.Relay = relay
	servers, message, err := checkSignaling(ctx, cfg)
	record(newCheck("signaling", message, err))
	if err == nil {
		checkPaths(ctx, cfg, servers, record)
	}
	return healthy
}

func newCheck(name, message string, err error) Check {
	if err != nil {
		return Check{Name: name, Message: err.Error()}
	}
	return Check{Name: name, OK: true, Message: message}
}

// checkSignaling passes datagrams between a host and a guest.
func checkSignaling(ctx context.Context, cfg Config) ([]signal.ICEServer, string, error) {
	player := func() signal.Config {
		return signal.Config{Relay: cfg.Relay, HostKey: cfg.HostKey, Identity: signal.NewIdentity(), Pinned: true, Trial: true}
	}
	host, err := signal.Open(ctx, player(), signal.Listing{})
	if err != nil {
		return nil, "", explainSignaling(cfg.Relay, err)
	}
	defer host.End()
	guest, err := signal.Join(ctx, player(), host.Room().Invite.Code)
	if err != nil {
		return nil, "", explainSignaling(cfg.Relay, err)
	}
	defer guest.Leave()

	ctx, cancel := context.WithTimeout(ctx, 2*cfg.Patience)
	defer cancel()
	trip, err := roundTrip(func(data []byte) bool {
		guest.Send(host.Self(), data)
		if !awaitDatagram(ctx, host, data) {
			return false
		}
		host.Send(guest.Self(), data)
		return awaitDatagram(ctx, guest, data)
	})
	if err != nil {
		return nil, "", advice("A room opens, but no data passes between its players. A proxy may be buffering the WebSocket, or the relay's monthly traffic is used up.")
	}
	return host.Room().ICE, "A room opens and its WebSocket carries data. " + trip, nil
}

func awaitDatagram(ctx context.Context, c *signal.Client, want []byte) bool {
	for {
		for event, ok := c.Next(); ok; event, ok = c.Next() {
			if d, ok := event.(signal.Datagram); ok && bytes.Equal(d.Data, want) {
				return true
			}
		}
		select {
		case <-c.Ready():
		case <-ctx.Done():
			return false
		}
	}
}

// roundTrip times echo, which sends a packet from one player to another and back.
func roundTrip(echo func(data []byte) bool) (string, error) {
	var times []time.Duration
	for range echoes {
		data := make([]byte, echoSize)
		rand.Read(data)
		if began := time.Now(); echo(data) {
			times = append(times, time.Since(began))
		}
	}
	if len(times) == 0 {
		return "", errors.New("no packet came back")
	}
	slices.Sort(times)
	// Both players are here, so an echo goes to the relay and back twice.
	text := fmt.Sprintf("Round trip to the relay: %s.", milliseconds(times[len(times)/2]/2))
	if lost := echoes - len(times); lost > 0 {
		text += fmt.Sprintf(" %d of %d packets were lost.", lost, echoes)
	}
	return text, nil
}

func milliseconds(d time.Duration) string {
	return fmt.Sprintf("%.1f ms", float64(d)/float64(time.Millisecond))
}
