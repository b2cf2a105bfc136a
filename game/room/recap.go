package room

import (
	"slices"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/internal/codec"
)

// A checkpoint stands in for the log before it, so the state keeps the latest of
// the notices that it would otherwise show no trace of: chat and results.
const (
	// maxRecap is in encoded bytes: some forty lines, or four of the longest.
	maxRecap = 3 << 10
	maxMemos = 64
)

func roundOver(r *Result) Notice {
	return Notice{Kind: RoundOver, Member: NoMember, Seat: game.NoSeat, Result: r}
}

// memo is a Said or a RoundOver notice, and the tick that it belongs to.
type memo struct {
	tick   game.Tick
	notice Notice
}

func (s *State) remember(tick game.Tick, n Notice) {
	s.recap = newest(slices.Concat(s.recap, []memo{{tick, n}}))
}

// newest is as many of the last memos as the limits allow.
func newest(memos []memo) []memo {
	c := codec.Writer(nil)
	for i := range slices.Backward(memos) {
		if memos[i].code(&c); len(c.Bytes()) > maxRecap || len(memos)-i > maxMemos {
			return memos[i+1:]
		}
	}
	return memos
}

// Recap appends to list the latest chat and results of the ticks after one, for
// a machine that has skipped them.
func (s *State) Recap(list []Notice, after game.Tick) []Notice {
	for _, m := range s.recap {
		if m.tick > after {
			list = append(list, m.notice)
		}
	}
	return list
}

// For is the state as a member may be sent it: without what was said before they came.
func (s *State) For(id MemberID) State {
	theirs := *s
	for len(theirs.recap) > 0 && (id == NoMember || theirs.recap[0].tick <= s.Members[id].admitted) {
		theirs.recap = theirs.recap[1:]
	}
	return theirs
}
