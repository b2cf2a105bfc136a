package signal

import (
	"context"
	"math"
	"sync"
	"time"

	"github.com/shunt/shunt/signal/internal/frame"
	"github.com/shunt/shunt/signal/internal/queue"
)

const (
	pingEvery = 2 * time.Second        // keeps NATs and proxies open for about 60 B/s
	pongWait  = 3 * time.Second        // rides out a few TCP retransmissions
	hastyWait = 600 * time.Millisecond // plus two round trips, when the game is silent too
)

// line is one connection to the relay. Client.mu guards its fields.
type line struct {
	conn     Conn
	relay    string
	outbox   queue.Queue[[]byte]
	sendable chan struct{}
	hurry    chan struct{} // the deadline has moved closer
	heard    time.Time
	pinged   time.Time
	awaited  bool      // a pong is owed
	owed     time.Time // since when any frame at all is owed; zero if none is
	deadline time.Time // for that frame
}

// stay serves one line after another until the membership ends.
func (c *Client) stay(ctx context.Context, l *line) {
	defer close(c.done)
	for {
		began := time.Now()
		refusal := c.serve(ctx, l)
		c.mu.Lock()
		c.line = nil
		over := c.leaving || ctx.Err() != nil
		if !over && !lasting(refusal) {
			c.emit(Offline{})
		}
		c.mu.Unlock()
		if over {
			return
		}
		var g greeting
		if !lasting(refusal) {
			g, refusal = c.resume(ctx, l.relay, redialEvery-time.Since(began))
		}
		if g.conn == nil {
			if refusal != nil {
				c.mu.Lock()
				c.inbox.MaxKept++ // the last event always fits
				c.emit(Closed{Err: refusal})
				c.mu.Unlock()
			}
			return
		}
		l = c.admit(g, true)
	}
}

// lasting reports whether trying again would be refused again.
func lasting(e *Error) bool {
	if e == nil {
		return false
	}
	switch e.Reason {
	case RelayUnreachable, RelayUnavailable, RelayFull, RateLimited:
		return false
	}
	return true
}

// serve runs a line until it fails, and returns the relay's refusal if any.
func (c *Client) serve(ctx context.Context, l *line) *Error {
	ctx, cancel := context.WithCancel(ctx)
	var workers sync.WaitGroup
	defer workers.Wait()
	defer cancel()
	workers.Go(func() { defer cancel(); c.write(ctx, l) })
	workers.Go(func() { defer cancel(); c.scout(ctx, l) })
	workers.Go(func() { defer l.conn.Close(); c.watch(ctx, l) })
	for {
		f, err := l.conn.Read()
		if err != nil {
			c.noteClose(l)
			return nil // a broken line is no refusal
		}
		if refusal := c.receive(l, f); refusal != nil {
			return refusal
		}
	}
}

func (c *Client) write(ctx context.Context, l *line) {
	for {
		c.mu.Lock()
		f, ok := l.outbox.Pop()
		c.stats.BytesOut += uint64(len(f))
		c.mu.Unlock()
		if ok {
			if l.conn.Write(f) != nil {
				return
			}
			continue
		}
		select {
		case <-l.sendable:
		case <-ctx.Done():
			return
		}
	}
}

// watch pings the relay, and returns when it has been silent for too long.
func (c *Client) watch(ctx context.Context, l *line) {
	timer := time.NewTimer(pingEvery)
	defer timer.Stop()
	for {
		select {
		case <-timer.C:
		case <-l.hurry:
		case <-ctx.Done():
			return
		}
		c.mu.Lock()
		if time.Since(l.pinged) >= pingEvery {
			c.pingLocked(l, false)
		}
		next, deadline := l.pinged.Add(pingEvery), l.deadline
		c.mu.Unlock()
		if !deadline.IsZero() {
			if time.Until(deadline) <= 0 {
				return
			}
			if deadline.Before(next) {
				next = deadline
			}
		}
		timer.Reset(time.Until(next))
	}
}

func (c *Client) hastyWaitLocked() time.Duration { return min(pongWait, hastyWait+2*c.stats.RTT) }

func (c *Client) pingLocked(l *line, hasty bool) {
	now, wait := time.Now(), pongWait
	if hasty {
		wait = c.hastyWaitLocked()
	}
	if l.owed.IsZero() {
		l.owed = now
	}
	if due := now.Add(wait); l.deadline.IsZero() || due.Before(l.deadline) {
		l.deadline = due
		nudge(l.hurry)
	}
	if !l.awaited || !hasty {
		l.pinged, l.awaited = now, true
		c.sendLocked(frame.New(frame.Ping, uint16(min(c.stats.RTT.Milliseconds(), math.MaxUint16)), nil))
	}
}
