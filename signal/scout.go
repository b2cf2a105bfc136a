package signal

import (
	"context"
	"math/rand/v2"
	"slices"
	"time"
)

// scoutEvery paces the questions about a relay whose pong is late.
const scoutEvery = 400 * time.Millisecond

// scout returns once the relay's pong is late and its cluster has lost it too.
// A line that is only slow or lossy is left its whole pongWait.
func (c *Client) scout(ctx context.Context, l *line) {
	for wait := time.Duration(0); sleep(ctx, wait); {
		if wait = c.untilLate(l); wait > 0 {
			continue
		}
		wait = scoutEvery
		if witness, lost := c.askCluster(ctx, l.relay); lost && c.untilLate(l) <= 0 {
			c.prefer(witness)
			return
		}
	}
}

// untilLate returns the least time in which a pong can come to be late.
func (c *Client) untilLate(l *line) time.Duration {
	c.mu.Lock()
	defer c.mu.Unlock()
	if l.owed.IsZero() {
		return max(time.Until(l.pinged.Add(pingEvery)), 0) + c.hastyWaitLocked()
	}
	return time.Until(l.owed.Add(c.hastyWaitLocked()))
}

// prefer makes a relay the first to be dialled.
func (c *Client) prefer(relay string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if i := slices.Index(c.relays, relay); i > 0 {
		c.relays[0], c.relays[i] = relay, c.relays[0]
	}
}

// askCluster asks another relay, if there is one, whether own is lost.
func (c *Client) askCluster(ctx context.Context, own string) (witness string, lost bool) {
	c.mu.Lock()
	cfg, others := c.cfg, slices.Clone(c.relays[1:])
	c.mu.Unlock()
	if len(others) == 0 {
		return "", false
	}
	ctx, cancel := context.WithTimeout(ctx, pongWait)
	defer cancel()
	first := rand.IntN(len(others))
	g, err := race(ctx, cfg, scoutEvery/2, func(n int) (string, bool) { return others[(first+n)%len(others)], true })
	if err != nil {
		return "", false
	}
	g.conn.Close()
	return g.relay, slices.ContainsFunc(g.reply.Challenge.Lost, func(text string) bool {
		relay, err := ParseRelay(text)
		return err == nil && relay == own
	})
}

// sleep reports whether d has passed before ctx ended.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return ctx.Err() == nil
	case <-ctx.Done():
		return false
	}
}
