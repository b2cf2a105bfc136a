package room

import (
	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/internal/codec"
)

// BestHost says when a room may move to the member whom the players reach soonest.
type BestHost uint8

// The choices of BestHost.
const (
	BestHostOff  BestHost = iota
	BestHostAuto          // while the room is private, unless its Roster.UsualHost is unattended
	BestHostOn
)

// String is the choice's name in files.
func (b BestHost) String() string { return [...]string{"off", "auto", "on"}[b] }

// hostRest is how long a member who has stopped hosting is passed over, so that a room does not move back and forth.
const hostRest = 30 * 60 * game.Second

// MoveHost says that the room is about to move to another member's machine.
type MoveHost struct {
	Member MemberID
	// Before and After are the players' typical round trips, in milliseconds. They
	// are zero when the room goes back to its UsualHost.
	Before, After uint16
}

func (c *MoveHost) apply(s *State) Notice {
	if s.Host == NoMember || s.Host == c.Member || !s.Members[c.Member].Presence.InRoom() {
		return Notice{}
	}
	if s.UsualHost() == c.Member {
		return s.notice(HostReturning, c.Member)
	}
	s.Members[s.UsualHost()].Relieved = true
	s.Members[s.Host].RestsUntil = s.World.Tick + hostRest
	notice := s.notice(HostMoving, c.Member)
	notice.Before, notice.After = c.Before, c.After
	return notice
}

func (c *MoveHost) code(w *codec.Codec) {
	c.Member.code(w)
	codec.Uint(w, &c.Before)
	codec.Uint(w, &c.After)
}

// UsualHost is the member who would host if the room had not moved to a better one.
func (r *Roster) UsualHost() MemberID {
	for id := range NoMember {
		if m := &r.Members[id]; m.Relieved && m.Presence.InRoom() {
			return id
		}
	}
	return r.Host
}
