package signal

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	redialEvery   = 400 * time.Millisecond // attempts overlap, as a lost SYN waits a second or more
	redialSlowly  = 2 * time.Second
	redialFastFor = 45 * time.Second // how long attempts keep the faster pace
	// maxPeers is how many of a cluster's other relays a player considers.
	maxPeers = 16
	// nearEnough is a handshake so quick that no nearer relay is worth a look.
	nearEnough = 60 * time.Millisecond
)

// usablePeers keeps the addresses that are well formed, and as secure as relay's.
func usablePeers(relay string, listed []string) (peers []string) {
	for _, text := range listed {
		peer, err := ParseRelay(text)
		insecure := strings.HasPrefix(relay, "https:") && !strings.HasPrefix(peer, "https:")
		if err == nil && !insecure && peer != relay && len(peers) < maxPeers && !slices.Contains(peers, peer) {
			peers = append(peers, peer)
		}
	}
	return peers
}

// connectNearest says hello at the nearest relay of cfg.Relay's cluster, unless cfg is pinned.
func connectNearest(ctx context.Context, cfg Config, hello Hello) (handshake, error) {
	hs, err := connect(ctx, cfg, hello, func(ctx context.Context) (handshake, error) {
		hs, err := dialRelay(ctx, cfg, cfg.Relay)
		if err == nil && !cfg.Pinned {
			hs = nearest(ctx, cfg, hs)
		}
		return hs, err
	})
	// The nearest may be draining, full or cut off, where the one asked for is not.
	if why := ReasonOf(err); !cfg.Pinned && hs.relay != cfg.Relay && (why == RelayUnavailable || why == RelayFull) {
		cfg.Pinned = true
		return connectNearest(ctx, cfg, hello)
	}
	return hs, err
}

// nearest exchanges hs for another relay of its cluster, if one answers in less
// than two thirds of the time. The relay that a player talks to is their TURN server.
func nearest(ctx context.Context, cfg Config, hs handshake) handshake {
	peers := usablePeers(hs.relay, hs.reply.Challenge.Peers)
	if len(peers) == 0 || hs.took < nearEnough {
		return hs
	}
	ctx, cancel := context.WithTimeout(ctx, min(hs.took*2/3, handshakeTimeout/4))
	defer cancel()
	near, err := dialFirst(ctx, cfg, 0, func(n int) (string, bool) { return peers[n%len(peers)], n < len(peers) })
	if err != nil {
		return hs
	}
	hs.conn.Close()
	return near
}

// dialFirst dials the nth relay after n intervals, and returns the first to answer,
// even with a permanent refusal. It sends no hello: a second would replace the first.
func dialFirst(ctx context.Context, cfg Config, every time.Duration, nth func(int) (string, bool)) (handshake, error) {
	ctx, cancel := context.WithCancel(ctx)
	var attempts sync.WaitGroup
	defer attempts.Wait()
	defer cancel()
	type result struct {
		handshake
		err error
	}
	won := make(chan result)
	for n := 0; ; n++ {
		var next <-chan time.Time
		if relay, ok := nth(n); ok {
			next = time.After(every)
			attempts.Go(func() {
				hs, err := dialRelay(ctx, cfg, relay)
				if err != nil && (every == 0 || ReasonOf(err) != VersionMismatch) {
					return
				}
				select {
				case won <- result{hs, err}:
				case <-ctx.Done():
					hs.conn.Close()
				}
			})
		}
		select {
		case r := <-won:
			return r.handshake, r.err
		case <-ctx.Done():
			return handshake{}, ctx.Err()
		case <-next:
		}
	}
}

// AlsoDial gives a new address of the same relay, such as a tunnel's new name.
// From now on, every second attempt to reconnect goes there.
func (c *Client) AlsoDial(relay string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.alternate, _ = ParseRelay(relay) // a bad one is no address
}

func (c *Client) addressFor(attempt int, usual string) string {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.alternate != "" && attempt%2 == 1 {
		return c.alternate
	}
	return usual
}

// resume dials until a relay takes the ticket or refuses it for good. It tries
// the first of c.relays and, in between, the others of its cluster.
func (c *Client) resume(ctx context.Context, last string, pause time.Duration) (handshake, *Error) {
	c.mu.Lock()
	cfg, hello := c.cfg, Hello{Ticket: c.ticket, Code: c.room.Invite.Code, Run: c.run}
	relays := slices.Clone(c.relays)
	c.mu.Unlock()
	cfg.Dial = c.dialAndNote
	// Those who lose one relay spread over the rest.
	rand.Shuffle(len(relays)-1, func(i, j int) { relays[i+1], relays[j+1] = relays[j+1], relays[i+1] })
	began, refused := time.Now(), false
	reach := func(ctx context.Context) (handshake, error) {
		every, first, others := redialEvery, relays[0], relays[1:]
		if time.Since(began) > redialFastFor {
			every = redialSlowly
		}
		if len(others) == 0 {
			return dialFirst(ctx, cfg, every, func(n int) (string, bool) { return c.addressFor(n, first), true })
		}
		hs, err := dialFirst(ctx, cfg, every/2, func(n int) (string, bool) {
			if n%2 == 0 {
				return first, true
			}
			return others[n/2%len(others)], true
		})
		if err == nil && !refused && hs.relay != last {
			hs = nearest(ctx, cfg, hs)
		}
		return hs, err
	}
	for sleep(ctx, pause) {
		tried := time.Now()
		hs, err := connect(ctx, cfg, hello, reach)
		if err == nil {
			return hs, nil
		}
		if refusal, _ := errors.AsType[*Error](err); permanent(refusal) {
			return handshake{}, refusal
		}
		// A relay that is cut off from its cluster cannot help; the room's own can.
		pause, refused = redialEvery-time.Since(tried), true
		relays = append(relays[1:], relays[0])
	}
	return handshake{}, nil
}
