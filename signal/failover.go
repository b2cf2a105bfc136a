package signal

import (
	"context"
	"math/rand/v2"
	"slices"
	"time"
)

// failoverCheckEvery is how often another relay is asked about one whose pong is late.
const failoverCheckEvery = 400 * time.Millisecond

// awaitFailover returns when it is time to move to another relay of the cluster:
// this one has not answered a ping in time, and another confirms that it is down.
// A connection that is only slow or lossy still gets all of pongWait.
func (c *Client) awaitFailover(ctx context.Context, conn *connection) {
	for wait := time.Duration(0); sleep(ctx, wait); {
		if wait = c.untilLate(conn); wait > 0 {
			continue
		}
		wait = failoverCheckEvery
		if other, lost := c.askCluster(ctx, conn.relay); lost && c.untilLate(conn) <= 0 {
			c.prefer(other)
			return
		}
	}
}

// untilLate returns the shortest time until a pong can be overdue.
func (c *Client) untilLate(conn *connection) time.Duration {
	c.mu.Lock()
	defer c.mu.Unlock()
	if conn.waitingSince.IsZero() {
		return max(time.Until(conn.pinged.Add(pingEvery)), 0) + c.urgentWaitLocked()
	}
	return time.Until(conn.waitingSince.Add(c.urgentWaitLocked()))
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
func (c *Client) askCluster(ctx context.Context, own string) (other string, lost bool) {
	c.mu.Lock()
	cfg, others := c.cfg, slices.Clone(c.relays[1:])
	c.mu.Unlock()
	if len(others) == 0 {
		return "", false
	}
	ctx, cancel := context.WithTimeout(ctx, pongWait)
	defer cancel()
	first := rand.IntN(len(others))
	hs, err := dialFirst(ctx, cfg, failoverCheckEvery/2, func(n int) (string, bool) { return others[(first+n)%len(others)], true })
	if err != nil {
		return "", false
	}
	hs.conn.Close()
	return hs.relay, slices.ContainsFunc(hs.reply.Challenge.Lost, func(text string) bool {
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
