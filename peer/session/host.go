package session

import (
	"math"
	"slices"
	"time"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/signal"
)

const (
	// A host that has heard nobody for checkAfter tests its line to the relay. In
	// a match guests are heard several times a second, and in a lobby once.
	checkAfter     = 400 * time.Millisecond
	idleCheckAfter = 1200 * time.Millisecond
	// holdAfter is when a host that hears nobody stops its clock, since it may
	// have been replaced. A successor skips more tick numbers than that.
	holdAfter = 2 * time.Second
	// strangerLimit is how long a machine that the room has not admitted keeps its
	// place on the relay.
	strangerLimit = 30 * time.Second
	// A host that leaves lets its last tick reach every guest before the relay polls
	// them: it waits for half the longest round trip, within these bounds.
	shortestLinger = 20 * time.Millisecond
	longestLinger  = 150 * time.Millisecond
)

// A hostRole runs the room on a relay.
type hostRole struct {
	*offlineRole
	reporter reporter
	search   hostSearch
	held     bool          // the room's clock is stopped; see cutOff
	aloneAt  time.Duration // when the room last had nobody else
	pruneAt  time.Duration
	admitted []signal.Player
}

func newHostRole(l *loop, start hostConstructor, state room.State) *hostRole {
	h := &hostRole{offlineRole: newOfflineRole(l, start, state)}
	h.reporter = reporter{loop: l, core: h.core, reported: l.links.traffic(), trafficDue: l.now + trafficEvery}
	h.search = hostSearch{loop: l, core: h.core}
	if state.UsualHost() != state.Host { // the room has just moved
		h.search.idleTill = l.now + surveyPause
	}
	for _, member := range l.relay.Room().Members {
		h.onRelay(signal.Joined{Member: member})
	}
	return h
}

func (h *hostRole) receive(from *remote, packet []byte) {
	if notice, ok := parseLinkNotice(packet); ok {
		h.loop.relay.passOnAddress(from, notice)
	} else {
		h.core.Receive(h.loop.now, roomPlayer(from.member.Player), packet)
	}
}

func (h *hostRole) onRelay(event signal.Event) {
	h.loop.links.trackGuests(event)
	switch e := event.(type) {
	case signal.Joined:
		// The name is the relay's, which has checked it against those reserved.
		h.core.Connect(roomPlayer(e.Player), e.Name)
		h.core.Vouch(roomPlayer(e.Player), e.Reserved)
		h.loop.relay.sharePassword(e.Player)
	case signal.Left:
		if !e.Away {
			h.core.Disconnect(roomPlayer(e.Player))
		}
	}
}

func (h *hostRole) advance() {
	l := h.loop
	if h.held = h.cutOff(); h.held {
		return
	}
	h.core.Advance(l.now)
	h.admitted = h.admitted[:0]
	for id := range room.NoMember {
		if m := &h.core.State().Members[id]; m.Presence.InRoom() {
			h.admitted = append(h.admitted, relayPlayer(m.Player))
		}
	}
	l.relay.SetAdmitted(h.admitted)
	for _, player := range h.admitted {
		if r := l.links.remotes[player]; r != nil {
			r.admit(l.now)
		}
	}
	// The relay tells joins from refusals by these two, so they do not wait.
	h.reporter.updateListing()
	h.reporter.reportLinks()
	h.search.advance()
	if l.now >= h.pruneAt {
		h.pruneAt = l.now + time.Second
		h.dismissStrangers()
	}
}

func (h *hostRole) next() time.Duration {
	if h.held {
		return math.MaxInt64
	}
	return h.core.Next()
}

// cutOff reports whether this host should hold its clock.
func (h *hostRole) cutOff() bool {
	l := h.loop
	if len(h.admitted) < 2 { // nobody else could be hosting
		h.aloneAt = l.now
		return false
	}
	heard := max(h.aloneAt, l.relay.heardAt)
	for _, r := range l.links.remotes {
		heard = max(heard, r.heardAt)
	}
	silence := l.now - heard
	if silence > idleCheckAfter || silence > checkAfter && h.core.State().World.Match.Phase == game.Playing {
		l.relay.Check()
	}
	// In the end a host carries on alone, so that a dedicated one outlives any outage.
	return silence > holdAfter && silence < giveUpAfter
}

// dismissStrangers sends away the machines that the room has forgotten or refused.
func (h *hostRole) dismissStrangers() {
	l, state := h.loop, h.core.State()
	for player, r := range l.links.remotes {
		if l.now-r.inRoomAt <= strangerLimit {
			continue
		}
		why := signal.RoomFull
		if slices.Contains(state.Bans, room.Key(player.Key)) {
			why = signal.Kicked
		} else if state.Settings.Locked {
			why = signal.RoomLocked
		}
		l.relay.Dismiss(player, why)
		l.links.disconnect(player)
	}
}

func (h *hostRole) confirmed(state *room.State, notices []room.Notice) {
	for _, notice := range notices {
		if notice.Kind == room.Kicked { // the relay enforces it, since the guest's program might not
			h.loop.relay.Dismiss(relayPlayer(notice.Player), signal.Kicked)
		}
	}
	h.reporter.reportOutcomes(state)
}

func (h *hostRole) leave() {
	// A host that an admin has removed also leaves in good order, so that its successor knows.
	if !h.held && (h.loop.err == nil || h.loop.peer.Err() != nil) {
		h.core.Close(h.loop.now)
	}
}

// flush sends the last report, and gives the last packets time to arrive.
func (h *hostRole) flush() {
	h.reporter.reportTraffic()
	if len(h.loop.links.remotes) == 0 {
		return
	}
	linger := shortestLinger
	for _, member := range h.core.State().Members {
		linger = max(linger, time.Duration(member.Line.Ping)*time.Millisecond/2)
	}
	time.Sleep(min(linger, longestLinger))
}
