package room

import (
	"slices"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/internal/codec"
)

// The longest texts of a room's listing and password. They are those of package signal.
const (
	maxTitle    = 48  // characters
	maxPassword = 256 // bytes
)

// SetPause pauses the world, or starts the countdown after which it moves again.
// A new match or lobby also ends a pause.
type SetPause struct {
	Member MemberID // who asked; the host fills it in
	On     bool
}

func (c *SetPause) apply(s *State) Notice {
	switch pause := &s.World.Pause; {
	case c.On && *pause != game.Paused:
		*pause = game.Paused
		return s.notice(Paused, c.Member)
	case !c.On && *pause == game.Paused:
		*pause = game.Resuming
		return s.notice(Resumed, c.Member)
	}
	return Notice{}
}

func (c *SetPause) code(w *codec.Codec) {
	c.Member.code(w)
	w.Bool(&c.On)
}

// SetBench makes a member watch until an admin lets them play again. The host takes their seats.
type SetBench struct {
	Member MemberID
	On     bool
}

func (c *SetBench) apply(s *State) Notice {
	m := &s.Members[c.Member]
	if !m.Presence.InRoom() || m.Benched == c.On {
		return Notice{}
	}
	if m.Benched = c.On; c.On {
		return s.notice(Benched, c.Member)
	}
	return s.notice(Unbenched, c.Member)
}

func (c *SetBench) code(w *codec.Codec) {
	c.Member.code(w)
	w.Bool(&c.On)
}

// SetMute stops a key's chat and emotes from reaching anyone, or allows them again.
type SetMute struct {
	Key Key
	On  bool
}

func (c *SetMute) apply(s *State) Notice {
	switch muted := slices.Contains(s.Muted, c.Key); {
	case c.On && !muted:
		s.Muted = slices.Concat(s.Muted[max(len(s.Muted)-MaxMuted+1, 0):], []Key{c.Key})
		return s.keyNotice(Muted, c.Key)
	case !c.On && muted:
		s.Muted = without(s.Muted, c.Key)
		return s.keyNotice(Unmuted, c.Key)
	}
	return Notice{}
}

func (c *SetMute) code(w *codec.Codec) {
	w.Raw(c.Key[:])
	w.Bool(&c.On)
}

// Announce is a line from the room rather than from a player. One that is for
// a single key is in everyone's log, and so is no secret, but only that key is shown it.
type Announce struct {
	Member MemberID // who asked; the host fills it in
	Serial Serial
	To     Key // the zero Key is everyone
	Text   string
}

func (c *Announce) apply(s *State) Notice {
	if s.isRepeat(c.Member, c.Serial) {
		return Notice{}
	}
	notice := s.notice(Announced, c.Member)
	notice.Text, notice.To = c.Text, c.To
	return notice
}

func (c *Announce) code(w *codec.Codec) {
	c.Member.code(w)
	codec.Uint(w, &c.Serial)
	private := c.To != Key{}
	if w.Bool(&private); private {
		w.Raw(c.To[:])
	}
	codeText(w, &c.Text, MaxChat)
}

// Policy is how a room treats those who come. The zero value greets nobody and benches nobody.
type Policy struct {
	Welcome string // shown to each newcomer; at most MaxChat characters
	// IdleAfter is the seconds of play without a key after which a player is
	// marked idle. After as long again they are benched. 0 is never.
	IdleAfter uint16
	// ReservedOnly admits only those whose name the relay vouches for, and the owner and admins.
	ReservedOnly bool
	// Intermission is the seconds of lobby before each match that an unattended host starts.
	Intermission uint16
	BestHost     BestHost
}

// DefaultPolicy is that of a room opened from the game.
func DefaultPolicy() Policy { return Policy{IdleAfter: 30, BestHost: BestHostAuto} }

func (p *Policy) code(c *codec.Codec) {
	codeText(c, &p.Welcome, MaxChat)
	codec.Uint(c, &p.IdleAfter)
	c.Bool(&p.ReservedOnly)
	codec.Uint(c, &p.Intermission)
	codec.Max(c, &p.BestHost, BestHostOn)
}

// SetPolicy changes the room's policy.
type SetPolicy struct{ Policy Policy }

func (c *SetPolicy) apply(s *State) Notice {
	s.Policy = c.Policy
	return Notice{}
}

func (c *SetPolicy) code(w *codec.Codec) { c.Policy.code(w) }

// SetPassword sets the room's password, or removes it with "". The relay keeps
// it, so this is only ever a request, and other members do not see it.
type SetPassword struct{ Password string }

func (*SetPassword) apply(*State) Notice   { return Notice{} }
func (c *SetPassword) code(w *codec.Codec) { w.String(&c.Password, maxPassword) }

// SetListing lists the room on its relay or hides it, and renames it unless
// Title is empty. The relay keeps these, so this is only ever a request.
type SetListing struct {
	Public bool
	Title  string
}

func (*SetListing) apply(*State) Notice { return Notice{} }

func (c *SetListing) code(w *codec.Codec) {
	w.Bool(&c.Public)
	codeText(w, &c.Title, maxTitle)
}
