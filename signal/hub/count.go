package hub

import (
	"slices"
	"time"

	"github.com/shunt/shunt/signal"
)

// refusedWithin is how long a host lets a guest that it has refused stay on the relay.
const refusedWithin = 35 * time.Second

// countRefusal counts a refusal in Counts, but not in the statistics.
func (h *Hub) countRefusal(why signal.Reason) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.counts[why]++
}

// countFailedJoin counts a player who wanted to enter a room and could not.
func (h *Hub) countFailedJoin(why signal.Reason) {
	h.countRefusal(why)
	h.cfg.Record(Event{Kind: JoinFailed, At: time.Now(), Reason: why})
}

// countAnswer counts the refusal of a hello, if it was refused. The hello is nil
// if it could not be read.
func (h *Hub) countAnswer(hello *signal.Hello, refusal *signal.Error) {
	switch {
	case refusal == nil:
	case hello == nil, hello.Ticket != nil, hello.Trial: // not a player who is trying to join
		h.countRefusal(refusal.Reason)
	case hello.Account != nil:
	case refusal == errHostAway, refusal.Reason == signal.RoomShut: // the game waits, and asks again
	case refusal.Reason == signal.WrongPassword && hello.Password == "": // the game now asks for it
	default:
		h.countFailedJoin(refusal.Reason)
	}
}

// expectedRefusal returns the reason for which the host will probably refuse a
// newcomer, or "". The host does that inside the game, where the hub cannot see
// it. So such a guest counts as joining only when the host reports their path,
// and as refused if they leave before that.
func (r *room) expectedRefusal(hello *signal.Hello) signal.Reason {
	switch l := r.Listing; {
	case hello.Ticket != nil, hello.Player == r.Host:
	case slices.ContainsFunc(r.former, func(f formerMember) bool { return f.kicked && f.player.Key == hello.Player.Key }):
		return signal.Kicked
	case l.Closed:
		return signal.RoomLocked
	case l.Full, l.Capacity > 0 && max(l.Players, len(r.members)) >= l.Capacity:
		return signal.RoomFull
	}
	return ""
}

// countJoin records the join of a member who was expected to be refused, and was not.
func (r *room) countJoin(m *member) {
	if m.refusal != "" {
		m.refusal = ""
		r.record(Event{Kind: PlayerJoined, Visit: m.visit, Who: m.person()})
		r.countPlayer(m)
	}
}

// countPlayer adds a member's connection to Counts.Players, unless the host is expected to refuse them.
func (r *room) countPlayer(m *member) {
	if m.conn != nil && m.refusal == "" && !r.Trial {
		m.conn.counted = true
		r.hub.counters.players.Add(1)
	}
}

func (r *room) countLeave(m *member) {
	if m.refusal != "" {
		r.hub.countFailedJoin(m.refusal)
		return
	}
	r.record(Event{Kind: PlayerLeft, Visit: m.visit, Who: m.person(), Path: m.path})
}

// countDismissal notes why the host is sending a member away.
func (r *room) countDismissal(m *member, why signal.Reason) {
	switch m.kicked = why == signal.Kicked; {
	case m.refusal != "":
		m.refusal = why // countLeave counts it
	case m.kicked: // the player had got in
		r.hub.countRefusal(why)
	default:
		r.hub.countFailedJoin(why)
	}
}
