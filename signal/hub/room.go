package hub

import (
	"log/slog"
	"net/netip"
	"slices"
	"strconv"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/shunt/shunt/signal"
)

// maxFormer is how many past members a room remembers, for reports that name
// them and to void the tickets of those sent away.
const maxFormer = 64

// member is a player's membership of a room, across reconnections.
type member struct {
	signal.Member
	conn     *conn  // nil while away
	visit    uint64 // identifies it in statistics
	entered  time.Time
	attached time.Time
	ticketed time.Time
	expiry   *time.Timer
	// rtt is the shortest of rtts, the latest that it has reported, since a retransmission lengthens one many times over.
	rtt     time.Duration
	rtts    []time.Duration
	path    string
	kicked  bool
	refusal signal.Reason // that the host is expected to give; see expectedRefusal
	deleted bool          // the player has deleted their account during this stay

	up, down, signalsUp, signalsDown, requests, surveys *rate.Limiter
}

// formerMember is what remains of a member that has gone.
type formerMember struct {
	player     signal.Player
	name       string
	entered    time.Time
	ticketVoid bool
	kicked     bool
}

type room struct {
	hub     *Hub
	id      RoomID
	opener  netip.Addr
	revived time.Time // when a ticket brought it back, if one did

	mu sync.Mutex
	roomRecord
	election
	reporting
	members  []*member
	former   []formerMember
	lastSlot signal.Slot
	trialEnd *time.Timer
	closed   bool

	// The host's state, on its way to the same player's other device.
	snapshot      []byte
	snapshotAsked time.Time

	survey survey
	// relayOwner runs an embedded hub in its game. It is zero on any other, and until that player has come.
	relayOwner signal.Player

	keeperAsked time.Time // when the keeper began to wait for absent guests
}

func newRoom(h *Hub, record roomRecord, opener netip.Addr, restored bool) *room {
	r := &room{hub: h, id: record.ID, opener: opener, roomRecord: record}
	r.freshest, r.reports = record.Host, rate.NewLimiter(reportRate, reportBurst)
	if restored {
		r.revived, r.membersBackBy = time.Now(), time.Now().Add(restartWait)
		r.restored, r.hostLost, r.noPollBefore = true, time.Now(), time.Now().Add(redialWait)
	}
	if record.Trial {
		r.mu.Lock() // nobody else has the room yet, but the timer may
		defer r.mu.Unlock()
		r.trialEnd = time.AfterFunc(time.Until(record.Opened.Add(trialLife)), func() {
			r.mu.Lock()
			defer r.mu.Unlock()
			r.close(signal.RoomClosed.Err(), true)
		})
	}
	return r
}

func (r *room) find(p signal.Player) *member {
	for _, m := range r.members {
		if m.Player == p {
			return m
		}
	}
	return nil
}

// present returns the members that are connected.
func (r *room) present() []*member {
	return slices.DeleteFunc(slices.Clone(r.members), func(m *member) bool { return m.conn == nil })
}

// host returns the host if it is connected.
func (r *room) host() *member {
	if m := r.find(r.Host); m != nil && m.conn != nil {
		return m
	}
	return nil
}

func (r *room) broadcast(msg signal.Message, except *member) {
	f := msg.Encode()
	for _, m := range r.members {
		if m.conn != nil && m != except {
			m.conn.send(f)
		}
	}
}

// withTicket adds to msg a fresh ticket for m.
func (r *room) withTicket(m *member, msg signal.Message) signal.Message {
	m.ticketed = time.Now()
	msg.Ticket = r.hub.sealer.seal(ticket{
		Room: r.roomRecord, Player: m.Player, Name: m.Name, Visit: m.visit, Entered: m.entered, Expires: m.ticketed.Add(ticketLife), Deleted: m.deleted,
	})
	return msg
}

// reissue tells every member msg, with a ticket for the room as it now is.
func (r *room) reissue(msg signal.Message) {
	for _, m := range r.present() {
		m.conn.sendMessage(r.withTicket(m, msg))
	}
}

// handleDisconnect notes that a connection has ended without a goodbye.
func (r *room) handleDisconnect(c *conn) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if c.counted {
		r.hub.counters.players.Add(-1)
	}
	m := c.member
	if r.closed || m.conn != c {
		return
	}
	m.conn = nil
	r.broadcast(signal.Message{Left: &signal.Left{Player: m.Player, Away: true}}, nil)
	r.expireLater(m)
	if m.Player == r.Host {
		r.hostLost = time.Now()
	}
	r.advanceElection()
}

func (r *room) expireLater(m *member) {
	m.stopExpiry()
	var timer *time.Timer
	timer = time.AfterFunc(awayLimit, func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		switch {
		case r.closed, m.expiry != timer:
		case m.Player == r.Host && len(r.present()) > 0:
			r.expireLater(m) // its guests still hear it, or it would not be host
		default:
			r.remove(m, false)
		}
	})
	m.expiry = timer
}

func (m *member) stopExpiry() {
	if m.expiry != nil {
		m.expiry.Stop()
		m.expiry = nil
	}
}

// expel sends a member away, with the reason, and voids its ticket.
func (r *room) expel(m *member, why *signal.Error) {
	if m.conn != nil {
		m.conn.finish(signal.Message{Error: why})
	}
	r.depart(m)
}

// depart ends a membership for good, and finds another host if need be.
func (r *room) depart(m *member) {
	if m.Player == r.Host {
		r.hostGone = true
	}
	r.remove(m, true)
	r.advanceElection()
}

func (r *room) remove(m *member, ticketVoid bool) {
	m.stopExpiry()
	m.conn = nil
	r.members = slices.DeleteFunc(r.members, func(other *member) bool { return other == m })
	r.former = append(r.former[max(0, len(r.former)+1-maxFormer):], formerMember{m.Player, m.Name, m.entered, ticketVoid, m.kicked})
	// A member that timed out may still be playing; the others know it as away.
	if ticketVoid {
		r.broadcast(signal.Message{Left: &signal.Left{Player: m.Player}}, nil)
	}
	r.countLeave(m)
	if len(r.members) == 0 {
		// Likewise, a room that only fell silent may be brought back.
		r.close(nil, r.hostGone)
	}
}

// close ends the room, telling its members why. No ticket revives it if final.
func (r *room) close(why *signal.Error, final bool) {
	if r.closed {
		return
	}
	r.stop()
	for _, m := range r.members {
		if m.conn != nil {
			m.conn.finish(signal.Message{Error: why})
		}
		r.countLeave(m)
	}
	r.members = nil
	r.record(Event{Kind: RoomClosed})
	r.log("a room closed", slog.Duration("open_for", time.Since(r.Opened).Round(time.Second)))
	r.hub.forget(r, func() {
		r.hub.closed.Add(r.Code, closure{at: time.Now(), final: final})
		r.hub.cfg.Directory.Release(r.lease(), final)
	})
}

// log names a room by its ID. A private room's code lets people in, and titles
// and names must go when an account is deleted, so none of those is logged.
func (r *room) log(message string, attrs ...slog.Attr) {
	if r.Trial {
		return
	}
	attrs = append(attrs, slog.String("room", strconv.FormatUint(uint64(r.id), 10)), slog.Bool("public", r.Listing.Public))
	if r.Listing.Public {
		attrs = append(attrs, slog.String("code", string(r.Code)))
	}
	r.hub.cfg.Logger.LogAttrs(r.hub.ctx, slog.LevelInfo, message, attrs...)
}

// stop freezes the room and its timers.
func (r *room) stop() {
	r.closed = true
	r.releaseReports()
	r.endPoll()
	if r.trialEnd != nil {
		r.trialEnd.Stop()
	}
	for _, m := range r.members {
		m.stopExpiry()
	}
}
