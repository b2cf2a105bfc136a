package room

import (
	"cmp"
	"maps"
	"slices"

	"github.com/shunt/shunt/game/internal/codec"
)

// The limits of Rights.
const (
	MaxAdmins = 16
	MaxMuted  = 16 // after which the oldest is forgotten
)

// Rank is how much a member may do. Each rank may do all that a lower one may.
type Rank uint8

// The ranks.
const (
	Guest   Rank = iota
	StandIn      // has been here longest, while neither the owner nor an admin is here
	Admin
	Owner
)

// Rights says whose room it is. They belong to keys, wherever the room is hosted.
// It is a plain value: its lists and maps are never changed in place.
type Rights struct {
	Owner  Key
	Admins []Key // without the owner
	Muted  []Key
	// Saved says that the owner keeps this room, so a stand-in may not change how it is set up.
	Saved bool

	names       map[Key]string // of the owner and admins, as last seen
	standInBans map[Key]bool   // the only bans that a stand-in may lift
	votedOut    []Ballot       // the votes to kick that have passed, each with the end of its effect
}

// KeyRank is the rank that a key has for good: Owner, Admin or Guest.
func (r *Rights) KeyRank(key Key) Rank {
	switch {
	case key == r.Owner:
		return Owner
	case slices.Contains(r.Admins, key):
		return Admin
	}
	return Guest
}

// KeyName is the name that the owner or an admin last had here, or empty if they have not come yet.
func (r *Rights) KeyName(key Key) string { return r.names[key] }

// remember notes a key's name, unless that is empty, and forgets those of keys without rights.
func (r *Rights) remember(key Key, name string) {
	names := map[Key]string{}
	maps.Copy(names, r.names)
	names[key] = cmp.Or(name, names[key])
	maps.DeleteFunc(names, func(key Key, name string) bool { return name == "" || r.KeyRank(key) == Guest })
	if r.names = names; len(names) == 0 {
		r.names = nil
	}
}

// Rank is a member's rank just now. NoMember is a Guest.
func (r *Roster) Rank(id MemberID) Rank {
	if id >= NoMember || !r.Members[id].Presence.InRoom() {
		return Guest
	}
	if id == r.StandIn() {
		return StandIn
	}
	return r.KeyRank(r.Members[id].Player.Key)
}

// StandIn is the member who has that rank, or NoMember. It is never one who is benched or muted.
func (r *Roster) StandIn() MemberID {
	senior := NoMember
	for id := range NoMember {
		switch m := &r.Members[id]; {
		case m.Presence != Here:
		case r.KeyRank(m.Player.Key) >= Admin:
			return NoMember
		case m.Benched || slices.Contains(r.Muted, m.Player.Key):
		case senior == NoMember || m.Admitted < r.Members[senior].Admitted:
			senior = id
		}
	}
	return senior
}

// FindKey gives the first member in the room who has a key, or NoMember.
func (r *Roster) FindKey(key Key) MemberID {
	for id := range NoMember {
		if m := &r.Members[id]; m.Presence.InRoom() && m.Player.Key == key {
			return id
		}
	}
	return NoMember
}

// keyNotice is about whoever has a key, who may not be in the room.
func (s *State) keyNotice(kind NoticeKind, key Key) Notice {
	if id := s.FindKey(key); id != NoMember {
		return s.notice(kind, id)
	}
	notice := roomNotice(kind)
	notice.Player.Key, notice.Name = key, s.KeyName(key)
	return notice
}

// without is a copy of a list of keys without one, or nil if none is left.
func without(keys []Key, key Key) []Key {
	if keys = slices.DeleteFunc(slices.Clone(keys), func(k Key) bool { return k == key }); len(keys) > 0 {
		return keys
	}
	return nil
}

// SetOwner hands the room to a key. The owner until then becomes an admin, if there is room for one.
type SetOwner struct{ Key Key }

func (c *SetOwner) apply(s *State) Notice {
	old := s.Owner
	if c.Key == old {
		return Notice{}
	}
	s.Owner, s.Admins, s.Muted = c.Key, without(s.Admins, c.Key), without(s.Muted, c.Key)
	s.Apply(&SetAdmin{Key: old, On: true})
	notice := s.keyNotice(MadeOwner, c.Key)
	s.remember(c.Key, notice.Name)
	return notice
}

func (c *SetOwner) code(w *codec.Codec) { w.Raw(c.Key[:]) }

// SetAdmin makes a key an admin, or takes that back. Name is shown until the key comes.
type SetAdmin struct {
	Key  Key
	Name string
	On   bool
}

func (c *SetAdmin) apply(s *State) (notice Notice) {
	switch rank := s.KeyRank(c.Key); {
	case c.On && rank == Guest && c.Key != (Key{}) && len(s.Admins) < MaxAdmins:
		s.Admins = slices.Concat(s.Admins, []Key{c.Key})
		notice = s.keyNotice(MadeAdmin, c.Key)
		notice.Name = cmp.Or(notice.Name, c.Name)
	case !c.On && rank == Admin:
		notice = s.keyNotice(Demoted, c.Key)
		s.Admins = without(s.Admins, c.Key)
	}
	s.remember(c.Key, notice.Name)
	return notice
}

func (c *SetAdmin) code(w *codec.Codec) {
	w.Raw(c.Key[:])
	codeText(w, &c.Name, MaxName)
	w.Bool(&c.On)
}

// code needs the room's bans, which are already read.
func (r *Rights) code(c *codec.Codec, bans []Key) {
	if c.Reading() {
		*r = Rights{}
	}
	c.Raw(r.Owner[:])
	codeKeys(c, &r.Admins, MaxAdmins)
	codeKeys(c, &r.Muted, MaxMuted)
	c.Bool(&r.Saved)
	codec.Len(c, &r.votedOut, maxVotedOut)
	for i := range r.votedOut {
		r.votedOut[i].code(c)
	}
	for _, key := range append([]Key{r.Owner}, r.Admins...) {
		name := r.names[key]
		if codeText(c, &name, MaxName); c.Reading() {
			r.remember(key, name)
		}
	}
	for _, key := range bans {
		byStandIn := r.standInBans[key]
		if c.Bool(&byStandIn); c.Reading() {
			r.noteBan(key, byStandIn)
		}
	}
}

func codeKeys(c *codec.Codec, keys *[]Key, limit uint32) {
	codec.Len(c, keys, limit)
	for i := range *keys {
		c.Raw((*keys)[i][:])
	}
}
