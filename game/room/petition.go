package room

import (
	"cmp"
	"slices"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/internal/codec"
)

const (
	// ballotTicks is how long a vote counts.
	ballotTicks = 60 * game.Second
	// votedOutTicks is how long a key that was voted out stays out. It could otherwise come straight back.
	votedOutTicks = 10 * 60 * game.Second
	maxVotedOut   = 8 // after which the oldest is forgotten
)

// Petition is a member's vote to kick a key, or with the zero Key to skip the
// match. It replaces their last. It is for rooms that no admin attends, and the
// host acts once Support reaches what is needed.
type Petition struct {
	Member MemberID // the host fills it in
	Kick   Key
}

// Ballot is a member's latest Petition, which counts before the tick Until.
type Ballot struct {
	Kick  Key
	Until game.Tick
}

func (c *Petition) apply(s *State) Notice {
	m := &s.Members[c.Member]
	if !m.Presence.InRoom() {
		return Notice{}
	}
	m.Ballot = Ballot{Kick: c.Kick, Until: s.World.Tick + ballotTicks}
	notice := s.notice(Petitioned, c.Member)
	notice.To = c.Kick
	notice.Votes, notice.Needed = s.Support(c.Kick, s.World.Tick)
	if target := s.FindKey(c.Kick); target != NoMember {
		notice.Text = s.Members[target].Name
		if notice.Votes >= notice.Needed {
			s.votedOut = slices.Concat(s.votedOut[max(len(s.votedOut)-maxVotedOut+1, 0):], []Ballot{{c.Kick, s.World.Tick + votedOutTicks}})
		}
	}
	return notice
}

// VotedOut reports whether a vote to kick a key has passed in the last ten minutes.
func (s *State) VotedOut(key Key) bool {
	return slices.ContainsFunc(s.votedOut, func(b Ballot) bool { return b.Kick == key && s.World.Tick < b.Until })
}

func (c *Petition) code(w *codec.Codec) {
	c.Member.code(w)
	w.Raw(c.Kick[:])
}

func (b *Ballot) code(c *codec.Codec) {
	if codec.Uint(c, &b.Until); b.Until != 0 {
		c.Raw(b.Kick[:])
	}
}

// Support counts the votes for a Petition at a tick, and how many pass it: more
// than half of the people here, and for a kick at least two. A key has one vote.
func (r *Roster) Support(kick Key, now game.Tick) (votes, needed int) {
	voters := map[Key]bool{}
	for id := range NoMember {
		if m := &r.Members[id]; r.attends(id) && m.Player.Key != kick {
			voters[m.Player.Key] = voters[m.Player.Key] || m.Ballot.Kick == kick && now < m.Ballot.Until
		}
	}
	for _, voted := range voters {
		if voted {
			votes++
		}
	}
	if needed = len(voters)/2 + 1; kick != (Key{}) {
		needed = max(needed, 2)
	}
	return votes, needed
}

// attends reports whether a person is at a member's screen.
func (r *Roster) attends(id MemberID) bool {
	m := &r.Members[id]
	return m.Presence == Here && !m.Unattended && m.Activity != SittingOut
}

// adminAttends reports whether the owner or an admin is here in person, and not as a server.
func (r *Roster) adminAttends() bool {
	for id := range NoMember {
		if r.attends(id) && r.KeyRank(r.Members[id].Player.Key) >= Admin {
			return true
		}
	}
	return false
}

func (s *State) checkPetition(id MemberID, c *Petition) error {
	key := s.Members[id].Player.Key
	err := cmp.Or(deny(s.adminAttends(), denyAdminHere), deny(slices.Contains(s.Muted, key), denyMuted))
	if c.Kick == (Key{}) {
		// A skip also ends a pause, whose admin may have left a server standing still.
		between := s.World.Match.Phase == game.Lobby || s.World.Match.Phase == game.Podium
		return cmp.Or(err, deny(between && s.World.Pause == 0, denyNoMatch))
	}
	return cmp.Or(err, deny(s.FindKey(c.Kick) == NoMember, denyNoSuchOne), deny(c.Kick == key, denySelf), deny(s.KeyRank(c.Kick) >= Admin, denyOutranked))
}

// clearSkipVotes is for when a match begins or is abandoned, since they were about the last.
func (r *Roster) clearSkipVotes() {
	for id := range r.Members {
		if ballot := &r.Members[id].Ballot; ballot.Kick == (Key{}) {
			ballot.Until = 0
		}
	}
}
