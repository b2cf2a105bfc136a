package hub

import (
	"context"
	"net/netip"

	"github.com/shunt/shunt/signal"
	"github.com/shunt/shunt/signal/internal/frame"
)

// Referral is a player whom one hub has checked, and passes on to the hub that
// has their room.
type Referral struct {
	Addr  netip.Addr   `json:"addr"`
	Hello signal.Hello `json:"hello"`
}

// Adopt serves a referred player until the connection ends, and closes it.
func (h *Hub) Adopt(transport signal.Conn, r Referral) {
	c := newConn(h, transport, Origin{Addr: r.Addr})
	c.referred = true
	h.run(c, func() {
		c.helloReceived()
		ctx, cancel := context.WithTimeout(h.ctx, helloTimeout)
		refusal := h.enter(ctx, c, &r.Hello)
		cancel()
		h.countAnswer(&r.Hello, refusal)
		h.readLoop(c, refusal)
	})
}

// Surrender gives up a room that another hub has taken over. Its members lose
// their connections, and resume there.
func (h *Hub) Surrender(l Lease) {
	if r := h.room(l.Code); r != nil && r.id == l.Room {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.surrender()
	}
}

func (r *room) surrender() {
	if r.closed {
		return
	}
	r.stop()
	for _, m := range r.present() {
		m.conn.drop()
	}
	r.hub.forget(r, nil)
}

func clusterAway() *signal.Error {
	return &signal.Error{Reason: signal.RelayUnavailable, Message: "This relay cannot reach the rest of its cluster just now. Running games go on; try again in a moment."}
}

// refer makes c a pipe to the hub that has the room.
func (h *Hub) refer(ctx context.Context, c *conn, hello *signal.Hello, code signal.Code) *signal.Error {
	if c.referred { // the room has moved again; the player's next attempt finds it
		return signal.RelayUnavailable.Err()
	}
	upstream, err := h.cfg.Directory.Refer(ctx, code, Referral{Addr: c.origin.Addr, Hello: *hello})
	if err != nil {
		return clusterAway()
	}
	c.upstream, c.player = upstream, hello.Player
	c.hosting.Store(true) // it may be the host; the room's hub knows, and applies the right limit
	h.workers.Go(func() { h.copyFromUpstream(c) })
	return nil
}

// setLocalFields fills in what depends on the hub that a player is connected to.
func (h *Hub) setLocalFields(w *signal.Welcome, origin Origin, p signal.Player) {
	w.PublicURL, w.ICE, w.Peers = h.cfg.PublicURL(origin), h.cfg.ICE(origin, p), h.cfg.Directory.Survey().Peers
	w.Proxied = origin.Proxied
}

// copyFromUpstream carries the other hub's frames to the player.
func (h *Hub) copyFromUpstream(c *conn) {
	for {
		f, err := c.upstream.Read()
		if err != nil {
			c.drop()
			return
		}
		switch kind, _, _ := frame.Split(f); {
		case kind == frame.Invalid, kind == frame.Datagram && h.capped.Load():
			continue
		case kind == frame.Control:
			m, _ := signal.DecodeMessage(f) // what this hub cannot read, it passes on
			switch {
			case m.Welcome != nil:
				h.setLocalFields(m.Welcome, c.origin, c.player)
				c.welcome(m)
				continue
			case m.ICE != nil:
				m.ICE.Servers = h.cfg.ICE(c.origin, c.player)
				f = m.Encode()
			case m.Error != nil:
				c.finish(m)
				return
			}
		}
		c.send(f)
	}
}
