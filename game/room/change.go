package room

import (
	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/internal/codec"
)

// Change is something other than an input that the host has decided. Any change
// that decodes can be applied to any state.
type Change interface {
	apply(*State) Notice
	code(*codec.Codec)
}

// Admit puts a player in a member's slot, or brings back one who had left it.
type Admit struct {
	Member MemberID
	Player Player
	Name   string
}

func (c *Admit) apply(s *State) Notice {
	m := &s.Members[c.Member]
	old := *m
	*m = Member{Player: c.Player, Name: c.Name, Presence: Here, Since: s.World.Tick, Admitted: s.World.Tick}
	if old.Player == c.Player {
		m.savedScores, m.Benched, m.RestsUntil = old.savedScores, old.Benched, old.RestsUntil
	}
	s.remember(c.Player.Key, c.Name)
	return s.notice(Joined, c.Member)
}

// SetPresence marks a member as here, away, left or forgotten.
type SetPresence struct {
	Member   MemberID
	Presence Presence
}

func (c *SetPresence) apply(s *State) Notice {
	m := &s.Members[c.Member]
	kind := noNotice
	if m.Presence.InRoom() && m.Presence != c.Presence {
		kind = [...]NoticeKind{Absent: Departed, Left: Departed, Away: Dropped, Here: Returned}[c.Presence]
	}
	notice := s.notice(kind, c.Member)
	m.Presence, m.Since = c.Presence, s.World.Tick
	for _, seat := range s.CouchSeats(c.Member) {
		switch {
		case seat == game.NoSeat:
		case c.Presence.InRoom():
			s.World.Vehicles[seat].Away = c.Presence == Away
		case c.Presence == Left:
			s.World.Exit(seat)
		default:
			s.Apply(&SetDriver{Seat: seat})
		}
	}
	if c.Presence == Absent {
		*m = Member{}
	}
	return notice
}

// SetHost names the member whose machine hosts.
type SetHost struct{ Member MemberID }

func (c *SetHost) apply(s *State) Notice {
	if s.Host != NoMember && s.Members[s.Host].Presence != Absent {
		s.Members[s.Host].RestsUntil = s.World.Tick + hostRest
	}
	m := &s.Members[c.Member]
	s.Host, m.Line, m.Relieved, m.RestsUntil = c.Member, Line{}, false, 0
	return Notice{}
}

// SetDriver gives a seat to a driver, or with no name frees it. A person
// keeps their score for the match, whichever seat they come back to.
type SetDriver struct {
	Seat   game.Seat
	Driver Driver
}

func (c *SetDriver) apply(s *State) Notice {
	old := s.Drivers[c.Seat]
	same := old.Name != "" && c.Driver.Name != "" && old.Member == c.Driver.Member && old.Local == c.Driver.Local
	if !same {
		s.saveScore(c.Seat)
		s.stats.forget(c.Seat)
	}
	s.Drivers[c.Seat] = c.Driver
	switch {
	case c.Driver.Name == "":
		s.World.Exit(c.Seat)
	case !same:
		s.World.Exit(c.Seat)
		s.World.Enter(c.Seat, false)
		s.restoreScore(c.Seat)
	case s.World.Vehicles[c.Seat].State == game.Vacant:
		s.World.Enter(c.Seat, true)
	}
	return Notice{}
}

// SetTeam moves a seat to a team.
type SetTeam struct {
	Seat game.Seat
	Team game.Team
}

func (c *SetTeam) apply(s *State) Notice {
	s.World.Vehicles[c.Seat].Team = c.Team
	return Notice{}
}

// SetReady says whether a member wants the next match to start.
type SetReady struct {
	Member MemberID
	Ready  bool
}

func (c *SetReady) apply(s *State) Notice {
	s.Members[c.Member].Ready = c.Ready
	return Notice{}
}

// SetLine updates a member's ping and path.
type SetLine struct {
	Member MemberID
	Line   Line
}

func (c *SetLine) apply(s *State) Notice {
	s.Members[c.Member].Line = c.Line
	return Notice{}
}

// SetRules changes the rules, and so ends any match.
type SetRules struct{ Rules game.Rules }

func (c *SetRules) apply(s *State) Notice {
	s.World.SetRules(s.resolve(c.Rules))
	s.setOffer(nil)
	return Notice{}
}

// SetSettings changes the room's settings.
type SetSettings struct{ Settings Settings }

func (c *SetSettings) apply(s *State) Notice {
	s.Settings = c.Settings
	return Notice{}
}

// SetMatch starts a match, or abandons one for the lobby. Nobody is ready afterwards.
type SetMatch struct{ Running bool }

func (c *SetMatch) apply(s *State) Notice {
	for id := range s.Members {
		s.Members[id].Ready, s.Members[id].savedScores = false, [MaxCouch]savedScore{}
	}
	s.clearSkipVotes()
	if c.Running {
		s.setOffer(nil)
		s.World.StartMatch()
	} else {
		s.World.OpenLobby()
	}
	return Notice{}
}
