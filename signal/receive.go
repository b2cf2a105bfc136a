package signal

import (
	"slices"
	"strings"
	"time"

	"github.com/shunt/shunt/signal/internal/frame"
	"github.com/shunt/shunt/signal/internal/queue"
)

// useConnection takes on an accepted connection. After a resume it turns what changed
// meanwhile into events.
func (c *Client) useConnection(hs handshake, resumed bool) *connection {
	w, now := hs.reply.Welcome, time.Now()
	conn := &connection{
		socket: hs.conn, relay: hs.relay, heard: now, pinged: now,
		outbox:      queue.Queue[[]byte]{MaxLossy: maxQueuedDatagrams, MaxKept: maxQueuedControl},
		outboxReady: make(chan struct{}, 1), deadlineMoved: make(chan struct{}, 1),
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.conn, c.ticket, c.stats.RTT = conn, hs.reply.Ticket, hs.took
	c.stats.Outage = OutageUnexplained
	c.pingLocked(conn, false) // tells the relay the round trip, which it needs for a poll
	c.relays = append([]string{hs.relay}, usablePeers(hs.relay, w.Peers)...)
	relay, err := ParseRelay(w.PublicURL)
	if err != nil {
		relay = hs.relay
	}
	for i := range w.Members {
		w.Members[i].Name = CleanText(w.Members[i].Name, MaxName)
	}
	before := c.room.Members
	c.room.Invite, c.room.Members, c.room.ICE = Invite{Relay: relay, Code: w.Code}, w.Members, w.ICE
	c.room.Listing, c.room.Locked, c.room.Embedded = w.Listing.Cleaned(), w.Locked, w.Embedded
	c.room.Vouches, c.room.Keeper, c.room.Moves, c.room.RelayOwner = w.Vouches, w.Keeper, w.Moves, w.RelayOwner
	c.room.Proxied = w.Proxied || strings.HasPrefix(hs.relay, "https:") && w.Embedded // an embedded relay has no TLS
	if !resumed {
		c.room.Epoch, c.room.Host, c.room.Snapshot = w.Hosting.Epoch, w.Hosting.Host, w.Snapshot
		return conn
	}
	for _, m := range before {
		if c.memberIndex(m.Player) < 0 {
			c.emit(Left{Player: m.Player, Away: true})
		}
	}
	for _, m := range w.Members {
		known := slices.ContainsFunc(before, func(b Member) bool { b.Slot = m.Slot; return b == m })
		if !known {
			c.emit(Joined{m})
		}
	}
	c.changeHost(w.Hosting)
	if c.listing != nil {
		c.sendLocked(Message{Listing: c.listing}.Encode())
	}
	if c.password != nil {
		c.sendPassword()
	}
	if c.admitted != nil {
		c.sendLocked(Message{Admitted: c.admitted}.Encode())
	}
	c.repeatReports()
	c.emit(Online{})
	return conn
}

func (c *Client) changeHost(h HostChanged) {
	if h.Epoch <= c.room.Epoch {
		return
	}
	c.room.Epoch, c.room.Host = h.Epoch, h.Host
	if h.Host != c.Self() {
		c.listing, c.password, c.admitted, c.reports = nil, nil, nil, nil
		clear(c.paths)
	}
	c.emit(h)
}

// receive handles one frame, and returns the refusal if it ends the connection.
func (c *Client) receive(conn *connection, f []byte) *Error {
	c.mu.Lock()
	defer c.mu.Unlock()
	conn.heard, conn.waitingSince, conn.deadline = time.Now(), time.Time{}, time.Time{}
	c.stats.BytesIn += uint64(len(f))
	kind, number, payload := frame.Split(f)
	switch kind {
	case frame.Datagram, frame.Signal:
		i := slices.IndexFunc(c.room.Members, func(m Member) bool { return m.Slot == Slot(number) })
		switch {
		case i < 0:
		case kind == frame.Signal:
			// Signals leave half of the queue to the events that change the room.
			if c.inbox.Kept() < maxQueuedControl/2 {
				c.emit(Signal{From: c.room.Members[i].Player, Data: payload})
			}
		case len(payload) <= MaxDatagram:
			if c.inbox.PushLossy(Datagram{From: c.room.Members[i].Player, Data: payload}) {
				c.stats.DroppedIn++
			}
			notify(c.ready)
		}
	case frame.Ping:
		c.sendLocked(frame.New(frame.Pong, 0, nil))
	case frame.Pong:
		if conn.pongDue {
			conn.pongDue, c.stats.RTT = false, time.Since(conn.pinged)
		}
	case frame.Control:
		if m, err := DecodeMessage(payload); err == nil {
			return c.control(m)
		}
	}
	return nil
}

func (c *Client) control(m Message) *Error {
	if m.Ticket != nil {
		c.ticket = m.Ticket
	}
	switch {
	case m.Error != nil:
		return m.Error.cleaned()
	case m.Refused != nil:
		c.emit(Refused{Err: m.Refused.cleaned()})
	case m.Joined != nil:
		c.addMember(*m.Joined)
	case m.Left != nil:
		if i := c.memberIndex(m.Left.Player); i >= 0 {
			c.room.Members = slices.Delete(c.room.Members, i, i+1)
		}
		if !m.Left.Away {
			delete(c.paths, m.Left.Player)
		}
		c.emit(*m.Left)
	case m.Poll != nil:
		c.emit(*m.Poll)
	case m.Survey != nil:
		c.emit(*m.Survey)
	case m.Hosting != nil:
		c.changeHost(*m.Hosting)
	case m.ICE != nil:
		c.room.ICE = m.ICE.Servers
		c.emit(*m.ICE)
	case m.Listing != nil, m.Locked != nil:
		if m.Listing != nil {
			c.room.Listing = m.Listing.Cleaned()
		}
		if m.Locked != nil {
			c.room.Locked = *m.Locked
		}
		c.emit(RoomChanged{})
	case m.WantSnapshot && c.cfg.Snapshot != nil:
		c.sendLocked(Message{Snapshot: c.cfg.Snapshot()}.Encode())
	case m.Peers != nil:
		c.relays = append(c.relays[:1], usablePeers(c.relays[0], m.Peers)...)
	case m.Reported != 0:
		c.acknowledge(m.Reported)
	}
	return nil
}

func (c *Client) addMember(m Member) {
	m.Name = CleanText(m.Name, MaxName)
	switch i := c.memberIndex(m.Player); {
	case i >= 0:
		c.room.Members[i] = m
	case len(c.room.Members) < MaxMembers:
		c.room.Members = append(c.room.Members, m)
	default:
		return
	}
	if m.Player == c.Self() {
		c.cfg.Name = m.Name
	}
	c.emit(Joined{m})
}

// emit queues an event. Only a caller that has stopped collecting them loses any.
func (c *Client) emit(e Event) {
	if !c.inbox.Push(e) {
		c.stats.DroppedIn++
	}
	notify(c.ready)
}
