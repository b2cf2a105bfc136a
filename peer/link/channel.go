package link

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// maxUnacknowledged bounds a channel's send buffer in bytes. It holds a few
	// checkpoints, or several seconds of play; beyond it datagrams are dropped.
	maxUnacknowledged = 32 << 10
	// drainTime lets datagrams that are on their way arrive before a replaced channel closes.
	drainTime = time.Second
	// retransmits is not 0, since pion would then answer each message with a
	// FORWARD-TSN and more than double the traffic.
	retransmits  = 1
	channelLabel = "shunt"
)

// A channel is one peer connection with its one data channel. A link repairs a
// path by making a new channel rather than by restarting ICE, so that the old
// one stays in use until the new one works.
type channel struct {
	link    *Link
	run, id uint32
	relayed bool
	created time.Duration
	conn    *connection // pion's, or the browser's
	close   context.CancelFunc

	connected atomic.Bool // ICE has found a working pair of addresses
	open      atomic.Bool
	broken    atomic.Bool
	heard     atomic.Int64 // when the last message arrived, as a time.Duration on the link's clock

	// Candidates are held until the description has gone out, to keep the order.
	mu        sync.Mutex
	described bool
	held      []signal

	// The link's goroutine owns the rest.
	candidates int
	leg        Path
}

// newChannel makes either end of the channel that an offer asks for. It closes
// when ctx ends.
func newChannel(ctx context.Context, l *Link, offer signal) (*channel, error) {
	ctx, cancel := context.WithCancel(ctx)
	c := &channel{link: l, run: offer.Run, id: offer.Channel, relayed: offer.Relayed, close: cancel}
	conn, err := newConnection(ctx, l.config, offer, c)
	if err != nil {
		cancel()
		return nil, err
	}
	c.conn, c.created = conn, l.now()
	l.done.Go(func() {
		<-ctx.Done()
		conn.close()
	})
	return c, nil
}

// describe makes this end's offer or answer and sends it in s.
func (c *channel) describe(s signal) error {
	sdp, err := c.conn.describe(s.Kind)
	if err != nil {
		return fmt.Errorf("making an %s: %w", s.Kind, err)
	}
	s.Run, s.Channel, s.Text = c.run, c.id, withoutAddresses(sdp)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.link.signal(s)
	for _, candidate := range c.held {
		c.link.signal(candidate)
	}
	c.described, c.held = true, nil
	return nil
}

// accept takes the other end's offer or answer.
func (c *channel) accept(s signal) error {
	if err := c.conn.accept(s.Kind, s.Text); err != nil {
		return fmt.Errorf("taking an %s: %w", s.Kind, err)
	}
	return nil
}

func (c *channel) onConnected() { c.connected.Store(true) }

func (c *channel) onOpen() {
	c.open.Store(true)
	c.link.post(event{channel: c})
}

func (c *channel) onClose() {
	c.broken.Store(true)
	c.link.post(event{channel: c})
}

// onCandidate takes one of this end's candidates.
func (c *channel) onCandidate(line string) {
	found, ok := parseCandidate(line)
	if !ok {
		return
	}
	c.link.reach.add(found)
	if c.relayed && found.kind != relayCandidate {
		return
	}
	s := signal{Kind: kindCandidate, Run: c.run, Channel: c.id, Text: found.text}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.described {
		c.link.signal(s)
	} else {
		c.held = append(c.held, s)
	}
}

func (c *channel) addCandidate(text string) {
	if c.candidates++; c.candidates > maxCandidates || c.relayed != strings.Contains(text, " typ relay") {
		return
	}
	if err := c.conn.addCandidate(text); err != nil {
		c.link.config.Log.Debug("ignoring a candidate", "error", err)
	}
}

func (c *channel) onMessage(data []byte, isText bool) {
	c.heard.Store(int64(c.link.now()))
	if !isText {
		c.link.deliver(data)
	} else if p, ok := parseProbe(data); ok {
		c.link.post(event{channel: c, probe: &p})
	}
}

func (c *channel) send(datagram []byte) bool {
	return c.conn.buffered() < maxUnacknowledged && c.conn.send(datagram) == nil
}

// sendProbe has room beyond the datagrams' bound, so that a full buffer cannot
// hide a path that works again.
func (c *channel) sendProbe(p probe) {
	if c.conn.buffered() < 2*maxUnacknowledged {
		_ = c.conn.sendText(p.encode()) // a lost probe is repeated
	}
}

// localLeg is how this end reaches the other: directly, or through which TURN.
func (c *channel) localLeg() Path {
	if !c.relayed {
		return Direct
	}
	if c.leg == 0 {
		c.leg = c.conn.selectedLeg()
	}
	return c.leg
}

func (c *channel) silence() time.Duration { return c.link.now() - time.Duration(c.heard.Load()) }

// hangUp closes the channel and tells the host, which may never have been reached on it.
func (c *channel) hangUp() {
	c.close()
	c.link.signal(signal{Kind: kindHangUp, Run: c.run, Channel: c.id})
}

func (c *channel) closeAfterDrain() { time.AfterFunc(drainTime, c.close) }
