package session

import (
	"math"
	"slices"
	"time"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/host"
	"github.com/shunt/shunt/signal"
)

const (
	// handoverWait, on top of the slowest guest's round trip, is how long a
	// successor waits for a guest's handover. It covers one TCP retransmission.
	handoverWait = 300 * time.Millisecond
	// longestHandoverWait is used when the round trips are unknown, and when the
	// successor's own state is older than outdatedAfter, so that much is at stake.
	longestHandoverWait = 2500 * time.Millisecond
	outdatedAfter       = 2 * game.Second
	// maxHandoverLead is how far a guest may move the tick numbers past the successor's own estimate.
	maxHandoverLead = 60 * game.Second
)

// A successorRole has been named host, and collects the guests' handovers
// before it starts, so that nothing which a guest has seen is taken back.
type successorRole struct {
	loop *loop
	own  room.State
	// newest is the latest state with a good checksum: own, a guest's or nil.
	newest  *room.State
	resume  game.Tick // the furthest that earlier hosts can have counted
	limit   game.Tick // of resume
	awaited map[signal.Player]bool
	// fromAdmins holds the states of the owner and admins that are newer than own.
	fromAdmins []adminState
	// firstParts holds the starts of handovers that come in two signals.
	firstParts map[signal.Player][]byte
	// hellos holds each guest's latest packet, so that the new host need not wait for its repeat.
	hellos map[*remote]heldPacket
	// stays is the old host, if it has made way and plays on.
	stays signal.Player
	// It waits until wait has passed since it was named, or last reconnected.
	wait, since time.Duration
}

type heldPacket struct {
	data []byte
	at   time.Duration
}

// newSuccessorRole starts to take over. With planned, the old host is still there and has the newest state.
func newSuccessorRole(l *loop, oldHost signal.Player, planned bool, own room.State, sound bool) *successorRole {
	s := &successorRole{loop: l, own: own, since: l.now, awaited: map[signal.Player]bool{}, firstParts: map[signal.Player][]byte{}}
	s.hellos = map[*remote]heldPacket{}
	s.resume = max(l.monitor.hostTick(l.now, l.epoch), own.World.Tick)
	s.limit = s.resume + maxHandoverLead
	if sound {
		s.newest = &s.own
	}
	for _, member := range l.relay.Room().Members {
		s.onRelay(signal.Joined{Member: member})
	}
	// The tick in which the last host left is the last that there is.
	if sound && l.monitor.epoch == l.epoch-1 && own.Host != room.NoMember && own.Members[own.Host].Presence == room.Left {
		return s
	}
	if planned && l.links.remotes[oldHost] != nil && s.trusts(oldHost) {
		s.stays, s.awaited[oldHost], s.wait = oldHost, true, longestHandoverWait
		return s
	}
	outdated := !sound || s.resume-own.World.Tick > outdatedAfter
	for id := range room.NoMember {
		m := &own.Members[id]
		player := relayPlayer(m.Player)
		connected, guest := l.links.remotes[player] != nil, player != oldHost && player != l.self()
		// A guest who was playing may be just about to reconnect.
		if s.trusts(player) && (connected && (guest || outdated) || guest && outdated && m.Presence == room.Here) {
			s.awaited[player] = true
		}
	}
	s.wait = longestHandoverWait
	if slowest := l.relay.slowestGuest; slowest > 0 && !outdated {
		s.wait = min(s.wait, slowest+handoverWait)
	}
	return s
}

// trusts reports whether the successor's own roster lets a player in.
func (s *successorRole) trusts(player signal.Player) bool {
	return s.own.Find(roomPlayer(player)) != room.NoMember && !slices.Contains(s.own.Bans, room.Key(player.Key))
}

func (s *successorRole) send([]byte)         {}
func (s *successorRole) next() time.Duration { return math.MaxInt64 }
func (s *successorRole) leave()              {}

func (s *successorRole) receive(from *remote, packet []byte) {
	s.hellos[from] = heldPacket{packet, s.loop.now}
}

func (s *successorRole) onRelay(event signal.Event) {
	s.loop.links.trackGuests(event)
	switch e := event.(type) {
	case signal.Left:
		if !e.Away {
			delete(s.awaited, e.Player)
		}
	case signal.Online:
		s.since = s.loop.now
	}
}

// takeHandover ignores one that is from a stranger or makes no sense.
func (s *successorRole) takeHandover(from signal.Player, data []byte) {
	h, ok := parseHandover(data)
	if !ok || h.epoch != s.loop.epoch || !s.trusts(from) || s.wait == 0 {
		return
	}
	delete(s.awaited, from)
	if h.state != nil && h.state.World.Tick > s.limit {
		return
	}
	if s.resume = max(s.resume, min(h.resume, s.limit)); h.state == nil {
		return
	}
	s.fromAdmins = addAdminState(s.fromAdmins, &s.own, roomPlayer(from), h.state)
	if s.newest == nil || h.state.World.Tick > s.newest.World.Tick {
		s.newest = h.state
	}
}

func (s *successorRole) advance() {
	l := s.loop
	// Time counts only while the relay is heard, since handovers come through it.
	if len(s.awaited) > 0 && l.relay.heardAt < s.since+s.wait && l.now < s.since+giveUpAfter {
		l.relay.Check()
		return
	}
	state := s.own
	if s.newest != nil && s.newest != &s.own {
		state = mergeHandover(&s.own, *s.newest, l.relay.Room().Members)
	}
	takeAdminsWord(&state, &s.own, s.fromAdmins)
	state.World.Tick = max(s.resume, l.monitor.hostTick(l.now, l.epoch))
	if state.Host != room.NoMember && state.Members[state.Host].Player == roomPlayer(s.stays) {
		state.Host = room.NoMember // so that it is not marked away
	}
	l.becomeHost(host.Resume, state)
	for from, hello := range s.hellos {
		if h, ok := l.role.(*hostRole); ok && l.links.remotes[from.member.Player] == from {
			h.core.Receive(hello.at, roomPlayer(from.member.Player), hello.data)
		}
	}
}
