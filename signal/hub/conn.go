package hub

import (
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"github.com/shunt/shunt/signal"
	"github.com/shunt/shunt/signal/internal/frame"
	"github.com/shunt/shunt/signal/internal/queue"
)

// What one connection may send before it is dropped, and hold before it loses
// datagrams. A frame costs its bytes plus frameCost, and a control frame, which
// costs more to serve, ten times that. A host may send hostShare times as much as a guest.
const (
	frameCost  = 200
	floodRate  = 400_000 // a second: 1,500 small datagrams, where a guest sends 60
	floodBurst = 3       // seconds' worth, as TCP delivers after a stall
	hostShare  = 8

	maxQueuedDatagrams = 256
	maxQueuedControl   = 1024
)

// conn is one player's connection. Its writer runs only while frames wait, so
// an idle connection costs one goroutine.
type conn struct {
	hub       *Hub
	transport signal.Conn
	origin    Origin
	referred  bool // the player is connected to another hub, at the other end of transport
	// The reading goroutine owns these, and sets all but flood once, on entry.
	room     *room
	member   *member
	upstream signal.Conn   // to the room's hub, if that is another
	player   signal.Player // set with upstream
	warning  *signal.Error // follows the welcome
	flood    *rate.Limiter

	counted bool // in Counts.Players; the room's lock guards it

	hosting, welcomed atomic.Bool

	mu       sync.Mutex
	outbox   queue.Queue[[]byte]
	writing  bool
	wrote    time.Time // when the write in progress began
	heard    time.Time
	deadline time.Time // for the hello or the final close; zero between them
	finished bool      // nothing more is sent
	dropped  bool
	timer    *time.Timer
}

func newConn(h *Hub, transport signal.Conn, origin Origin) *conn {
	now := time.Now()
	c := &conn{
		hub: h, transport: transport, origin: origin, heard: now, deadline: now.Add(helloWait),
		outbox: queue.Queue[[]byte]{MaxLossy: maxQueuedDatagrams, MaxKept: maxQueuedControl},
		flood:  rate.NewLimiter(rate.Inf, 0),
	}
	if limit := h.cfg.Limits.Bandwidth; limit >= 0 {
		perSecond := max(floodRate, 6*limit)
		c.flood = rate.NewLimiter(rate.Limit(perSecond), floodBurst*perSecond)
	}
	return c
}

// allow notes a frame's arrival and reports whether its sender is within bounds.
func (c *conn) allow(f []byte) bool {
	now := time.Now()
	c.mu.Lock()
	c.heard = now
	c.mu.Unlock()
	cost := frameCost + len(f)
	if kind, _, _ := frame.Split(f); kind == frame.Control {
		cost *= 10
	}
	if c.hosting.Load() {
		cost /= hostShare
	}
	return c.flood.AllowN(now, cost)
}

func (c *conn) helloReceived() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.heard, c.deadline = time.Now(), time.Time{}
}

// watch enforces the connection's deadlines, and arranges its own next call.
func (c *conn) watch() {
	c.mu.Lock()
	defer c.mu.Unlock()
	now := time.Now()
	silence := now.Sub(c.heard)
	next := pingAfter - silence
	switch {
	case c.dropped:
		return
	case silence >= dropAfter, c.writing && now.Sub(c.wrote) >= dropAfter, !c.deadline.IsZero() && !now.Before(c.deadline):
		c.dropLocked()
		return
	case !c.deadline.IsZero():
		next = c.deadline.Sub(now)
	case next <= 0:
		// A hidden browser tab's timers are slow, but it still answers.
		c.sendLocked(frame.New(frame.Ping, 0, nil))
		next = dropAfter - silence
	}
	if c.timer == nil {
		c.timer = time.AfterFunc(next, c.watch)
	} else {
		c.timer.Reset(next)
	}
}

func (c *conn) sendMessage(m signal.Message) { c.send(m.Encode()) }

func (c *conn) welcome(m signal.Message) {
	c.sendMessage(m)
	c.welcomed.Store(true)
	if c.warning != nil {
		c.sendMessage(signal.Message{Refused: c.warning})
	}
}

// send queues a frame without waiting. Old datagrams give way to new ones, and
// signals to the room's own messages. A player too slow for those is dropped,
// and catches up by resuming.
func (c *conn) send(f []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.sendLocked(f)
}

func (c *conn) sendLocked(f []byte) {
	switch kind := frame.Kind(f[0]); {
	case c.finished:
		return
	case kind == frame.Datagram:
		if c.outbox.PushLossy(f) {
			c.hub.counters.dropped.Add(1)
		}
	case kind == frame.Signal && c.outbox.Kept() >= maxQueuedControl*3/4:
		c.hub.counters.dropped.Add(1)
	case !c.outbox.Push(f):
		c.dropLocked()
		return
	}
	if !c.writing {
		c.writing, c.wrote = true, time.Now()
		c.hub.workers.Go(c.write)
	}
}

func (c *conn) write() {
	for {
		c.mu.Lock()
		f, ok := c.outbox.Pop()
		c.writing, c.wrote = ok, time.Now()
		c.mu.Unlock()
		if !ok {
			return
		}
		if c.transport.Write(f) != nil {
			c.drop()
		}
	}
}

// finish sends a last message and leaves the player a moment to close first:
// closing a socket with unread data resets it, and can lose the message.
func (c *conn) finish(last signal.Message) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.sendLocked(last.Encode()); !c.finished {
		c.finished, c.deadline = true, time.Now().Add(lingerWait)
		c.timer.Reset(lingerWait)
	}
}

func (c *conn) drop() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.dropLocked()
}

func (c *conn) dropLocked() {
	if c.dropped {
		return
	}
	c.dropped, c.finished = true, true
	c.outbox.Clear()
	if c.timer != nil {
		c.timer.Stop()
	}
	// Closing TLS writes, and so can wait on a player who does not read.
	c.hub.workers.Go(func() { c.transport.Close() })
}
