package hub

import (
	"cmp"
	"context"
	"maps"
	"net/netip"
	"sync/atomic"
	"time"

	"github.com/shunt/shunt/signal"
)

type counters struct {
	frames, bytes, dropped, droppedReports, migrations atomic.Uint64
	players                                            atomic.Int64
}

// Counts is the hub's state, and its totals since it started.
type Counts struct {
	Rooms, Connections int
	Players            int    // connections that are in a room, other than a trial
	ForwardedFrames    uint64 // datagrams and signals
	ForwardedBytes     uint64 // their payloads, counted once
	DroppedFrames      uint64 // over a limit, too old in a queue, or for nobody
	DroppedReports     uint64
	Migrations         uint64
	Refusals           map[signal.Reason]uint64
}

// Counts returns the hub's counters.
func (h *Hub) Counts() Counts {
	h.mu.Lock()
	defer h.mu.Unlock()
	m := &h.counters
	return Counts{
		Rooms: len(h.rooms), Connections: len(h.conns), Players: int(m.players.Load()), Refusals: maps.Clone(h.counts),
		ForwardedFrames: m.frames.Load(), ForwardedBytes: m.bytes.Load(), DroppedFrames: m.dropped.Load(),
		DroppedReports: m.droppedReports.Load(), Migrations: m.migrations.Load(),
	}
}

// RoomInfo describes a room to the relay's own code. Only what Public allows
// may be shown to strangers.
type RoomInfo struct {
	signal.PublicRoom
	ID      RoomID
	Public  bool
	Trial   bool // it only tests the relay, and is not counted
	Alive   bool // its host is connected
	Empty   bool // nobody has a seat, so its host is only a server
	Opened  time.Time
	Members []MemberInfo // those connected, but not one whom the host is about to refuse
}

// MemberInfo describes a connected member.
type MemberInfo struct {
	Player signal.Player
	Name   string
	Visit  uint64 // as in Event
	Host   bool
	Path   string // as the host last reported it
	// Deleted means that the player has deleted their account since entering, so strangers are not shown Name.
	Deleted bool
}

func (r *room) info() RoomInfo {
	r.mu.Lock()
	defer r.mu.Unlock()
	l := r.Listing
	title, _ := r.title()
	info := RoomInfo{
		PublicRoom: signal.PublicRoom{Code: r.Code, Name: title, Mode: l.Mode, Rules: l.Rules, Locked: l.Closed || r.Password != nil, Capacity: l.Capacity, Game: r.Game},
		ID:         r.id, Public: l.Public && !r.Trial, Trial: r.Trial, Empty: l.Empty, Opened: r.Opened, Members: make([]MemberInfo, 0, len(r.members)),
	}
	for _, m := range r.members {
		if m.conn == nil || m.refusal != "" {
			continue
		}
		info.Members = append(info.Members, MemberInfo{Player: m.Player, Name: m.Name, Visit: m.visit, Host: m.Player == r.Host, Path: m.path, Deleted: m.deleted})
		if m.Player == r.Host {
			info.Alive, info.HostPingMS = !r.closed, int(m.rtt.Milliseconds())
		}
	}
	if !l.Empty {
		info.Players = cmp.Or(l.Players, len(info.Members))
	}
	return info
}

// Rooms returns every room, private ones included, in no order.
func (h *Hub) Rooms() []RoomInfo {
	rooms := h.allRooms()
	infos := make([]RoomInfo, len(rooms))
	for i, r := range rooms {
		infos[i] = r.info()
	}
	return infos
}

// LookUp finds a room for a client at addr, within the same limit on guesses as joining.
// Of a room at another hub, or one that has timed out and may come back, it gives
// only the code. It fails with a *signal.Error.
func (h *Hub) LookUp(addr netip.Addr, code signal.Code) (RoomInfo, error) {
	ctx, cancel := context.WithTimeout(h.ctx, directoryWait)
	defer cancel()
	r, refusal := h.find(ctx, addr, code)
	switch {
	case refusal != nil && refusal.Reason != signal.RoomClosed:
		return RoomInfo{}, refusal
	case r == nil:
		return RoomInfo{PublicRoom: signal.PublicRoom{Code: code}}, nil
	}
	return r.info(), nil
}

// CloseRoom ends a room for good, and reports whether there was one.
func (h *Hub) CloseRoom(code signal.Code) bool {
	r := h.room(code)
	if r == nil {
		return false
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.close(&signal.Error{Reason: signal.RoomClosed, Message: "The relay's operator closed the room. Host another, or ask them why."}, true)
	return true
}

// Expel removes a key's players from all rooms. Config.Banned keeps them out.
func (h *Hub) Expel(key signal.Key) {
	for _, r := range h.allRooms() {
		r.mu.Lock()
		for _, m := range r.present() {
			if m.Player.Key == key && m.conn != nil && !r.closed {
				r.expel(m, signal.Banned.Err())
			}
		}
		r.mu.Unlock()
	}
}

// Drain stops new rooms from opening. Running ones carry on and admit guests.
func (h *Hub) Drain() { h.draining.Store(true) }

// SetCapped stops or restarts the opening of rooms and the forwarding of
// datagrams, for a relay that has used up its traffic. Direct games go on.
func (h *Hub) SetCapped(capped bool) { h.capped.Store(capped) }
