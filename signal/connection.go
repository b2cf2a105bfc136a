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
	pingEvery  = 2 * time.Second        // keeps NATs and proxies open for about 60 B/s
	pongWait   = 3 * time.Second        // outlasts a few TCP retransmissions
	urgentWait = 600 * time.Millisecond // plus two round trips, when the game is silent too
)

// A connection is one WebSocket to the relay. Client.mu guards its fields.
type connection struct {
	socket        Conn
	relay         string
	outbox        queue.Queue[[]byte]
	outboxReady   chan struct{}
	deadlineMoved chan struct{}
	heard         time.Time
	pinged        time.Time
	pongDue       bool
	waitingSince  time.Time // since when a frame of any kind is expected; zero if none is
	deadline      time.Time // for that frame
}

// keepConnected serves one connection after another until the membership ends.
func (c *Client) keepConnected(ctx context.Context, conn *connection) {
	defer close(c.done)
	for {
		began := time.Now()
		refusal := c.serve(ctx, conn)
		c.mu.Lock()
		c.conn = nil
		over := c.leaving || ctx.Err() != nil
		if !over && !permanent(refusal) {
			c.emit(Offline{})
		}
		c.mu.Unlock()
		if over {
			return
		}
		var hs handshake
		if !permanent(refusal) {
			hs, refusal = c.resume(ctx, conn.relay, redialEvery-time.Since(began))
		}
		if hs.conn == nil {
			if refusal != nil {
				c.mu.Lock()
				c.inbox.MaxKept++ // the last event always fits
				c.emit(Closed{Err: refusal})
				c.mu.Unlock()
			}
			return
		}
		conn = c.useConnection(hs, true)
	}
}

// permanent reports whether trying again would be refused again.
func permanent(e *Error) bool {
	if e == nil {
		return false
	}
	switch e.Reason {
	case RelayUnreachable, RelayUnavailable, RelayFull, RateLimited:
		return false
	}
	return true
}

// serve runs a connection until it fails, and returns the relay's refusal if any.
func (c *Client) serve(ctx context.Context, conn *connection) *Error {
	ctx, cancel := context.WithCancel(ctx)
	var workers sync.WaitGroup
	defer workers.Wait()
	defer cancel()
	workers.Go(func() { defer cancel(); c.write(ctx, conn) })
	workers.Go(func() { defer cancel(); c.awaitFailover(ctx, conn) })
	workers.Go(func() { defer conn.socket.Close(); c.keepAlive(ctx, conn) })
	for {
		f, err := conn.socket.Read()
		if err != nil {
			c.noteClose(conn)
			return nil // a broken connection is no refusal
		}
		if refusal := c.receive(conn, f); refusal != nil {
			return refusal
		}
	}
}

func (c *Client) write(ctx context.Context, conn *connection) {
	for {
		c.mu.Lock()
		f, ok := conn.outbox.Pop()
		c.stats.BytesOut += uint64(len(f))
		c.mu.Unlock()
		if ok {
			if conn.socket.Write(f) != nil {
				return
			}
			continue
		}
		select {
		case <-conn.outboxReady:
		case <-ctx.Done():
			return
		}
	}
}

// keepAlive pings the relay, and returns when it has been silent for too long.
func (c *Client) keepAlive(ctx context.Context, conn *connection) {
	timer := time.NewTimer(pingEvery)
	defer timer.Stop()
	for {
		select {
		case <-timer.C:
		case <-conn.deadlineMoved:
		case <-ctx.Done():
			return
		}
		c.mu.Lock()
		if time.Since(conn.pinged) >= pingEvery {
			c.pingLocked(conn, false)
		}
		next, deadline := conn.pinged.Add(pingEvery), conn.deadline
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

func (c *Client) urgentWaitLocked() time.Duration { return min(pongWait, urgentWait+2*c.stats.RTT) }

func (c *Client) pingLocked(conn *connection, urgent bool) {
	now, wait := time.Now(), pongWait
	if urgent {
		wait = c.urgentWaitLocked()
	}
	if conn.waitingSince.IsZero() {
		conn.waitingSince = now
	}
	if due := now.Add(wait); conn.deadline.IsZero() || due.Before(conn.deadline) {
		conn.deadline = due
		notify(conn.deadlineMoved)
	}
	if !conn.pongDue || !urgent {
		conn.pinged, conn.pongDue = now, true
		c.sendLocked(frame.New(frame.Ping, uint16(min(c.stats.RTT.Milliseconds(), math.MaxUint16)), nil))
	}
}
