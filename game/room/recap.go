package room

import (
	"slices"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/internal/codec"
)

// A machine that loads a checkpoint skips the log before it, and would miss the
// chat and results there. So the state keeps the latest of them: the recap.
const (
	// maxRecap is in encoded bytes: some forty lines, or four of the longest.
	maxRecap        = 3 << 10
	maxRecapEntries = 64
)

func roundOver(r *Result) Notice {
	return Notice{Kind: RoundOver, Member: NoMember, Seat: game.NoSeat, Result: r}
}

// recapEntry is a Said or a RoundOver notice, and the tick that it belongs to.
type recapEntry struct {
	tick   game.Tick
	notice Notice
}

func (s *State) addToRecap(tick game.Tick, n Notice) {
	s.recap = trimRecap(slices.Concat(s.recap, []recapEntry{{tick, n}}))
}

// trimRecap is as many of the last entries as the limits allow.
func trimRecap(entries []recapEntry) []recapEntry {
	c := codec.Writer(nil)
	for i := range slices.Backward(entries) {
		if entries[i].code(&c); len(c.Bytes()) > maxRecap || len(entries)-i > maxRecapEntries {
			return entries[i+1:]
		}
	}
	return entries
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
	for len(theirs.recap) > 0 && (id == NoMember || theirs.recap[0].tick <= s.Members[id].Admitted) {
		theirs.recap = theirs.recap[1:]
	}
	return theirs
}
