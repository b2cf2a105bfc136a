package room

import "github.com/shunt/shunt/game/internal/codec"

// Activity is whether a member touches their controls.
type Activity uint8

// The activities. Any key makes a member Active again.
const (
	Active Activity = iota
	Idle
	SittingOut // idle for so long that the host has taken their seats
)

// SetActivity is the host's finding about a member. See Policy.IdleAfter.
type SetActivity struct {
	Member   MemberID
	Activity Activity
}

func (c *SetActivity) apply(s *State) Notice {
	m := &s.Members[c.Member]
	if !m.Presence.InRoom() || m.Activity == c.Activity {
		return Notice{}
	}
	m.Activity = c.Activity
	return s.notice([...]NoticeKind{Active: BecameActive, Idle: BecameIdle, SittingOut: SatOut}[c.Activity], c.Member)
}

func (c *SetActivity) code(w *codec.Codec) {
	c.Member.code(w)
	codec.Max(w, &c.Activity, SittingOut)
}

// SetUnattended says whether a member is a program which no person is watching, such as a server.
type SetUnattended struct {
	Member MemberID // the host fills it in
	On     bool
}

func (c *SetUnattended) apply(s *State) Notice {
	if m := &s.Members[c.Member]; m.Presence.InRoom() {
		m.Unattended = c.On
	}
	return Notice{}
}

func (c *SetUnattended) code(w *codec.Codec) {
	c.Member.code(w)
	w.Bool(&c.On)
}
