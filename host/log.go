package host

import (
	"slices"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/game/wire"
)

// logKeep is how many entries are kept for peers that are behind: more than a
// backlog of maxBacklog packets can hold. A peer further behind gets a checkpoint.
const logKeep = maxBacklog * wire.MaxPacket / 2

// log is the ordered record of all that the host has decided.
type log struct {
	first   wire.Seq // the number of entries[0]
	entries []room.Entry
	// future is the inputs whose ticks are still to come.
	future []room.Entry
	// latest is each seat's last logged input. Its next must come after, so that
	// a tap survives even when its press and release arrive together.
	latest [game.Seats]room.Entry
}

func (l *log) next() wire.Seq { return l.first + wire.Seq(len(l.entries)) }

func (l *log) add(e room.Entry) {
	if len(l.entries) == 2*logKeep {
		l.entries = slices.Delete(l.entries, 0, logKeep)
		l.first += logKeep
	}
	l.entries = append(l.entries, e)
}

// since gives the entries from seq on, if they are still kept.
func (l *log) since(seq wire.Seq) (entries []room.Entry, ok bool) {
	if seq-l.first > wire.Seq(len(l.entries)) {
		return nil, false
	}
	return l.entries[seq-l.first:], true
}

// schedule gives the tick from which the input holds, or 0 if the seat's inputs
// already reach too far ahead. fresh is false unless something was logged.
func (l *log) schedule(now game.Tick, seat game.Seat, at game.Tick, in game.Input) (logged game.Tick, fresh bool) {
	latest := &l.latest[seat]
	at = max(min(at, now+wire.MaxLead), now+1, latest.Tick+1)
	switch {
	case in == latest.Input:
		return at, false
	case at > now+wire.MaxLead:
		return 0, false
	}
	*latest = room.Entry{Tick: at, Seat: seat, Input: in}
	l.add(*latest)
	l.future = append(l.future, *latest)
	return at, true
}

// release makes a seat coast once the inputs already logged for it have passed,
// which may be one tick beyond the usual lead.
func (l *log) release(now game.Tick, seat game.Seat) {
	l.schedule(max(now, l.latest[seat].Tick), seat, 0, 0)
}

// pass forgets the future up to a tick that has been stepped.
func (l *log) pass(tick game.Tick) {
	l.future = slices.DeleteFunc(l.future, func(e room.Entry) bool { return e.Tick <= tick })
}
