package room

import (
	"maps"
	"slices"

	"github.com/shunt/shunt/game/internal/codec"
)

// Expel removes a member, and with Ban keeps their key out.
type Expel struct {
	Member MemberID
	Ban    bool
}

func (c *Expel) apply(s *State) Notice {
	notice := s.notice(Kicked, c.Member)
	if c.Ban && !slices.Contains(s.Bans, notice.Player.Key) {
		s.Apply(&Ban{Key: notice.Player.Key, Name: notice.Name})
	}
	s.Apply(&SetPresence{Member: c.Member, Presence: Absent})
	return notice
}

// Ban keeps a key out, and takes away its rights. It need not be in the room;
// if it is, the host removes it. The owner cannot be banned.
type Ban struct {
	Key       Key
	Name      string
	ByStandIn bool // the host fills it in
}

func (c *Ban) apply(s *State) Notice {
	if c.Key == s.Owner && c.Key != (Key{}) {
		return Notice{}
	}
	if !slices.Contains(s.Bans, c.Key) {
		if len(s.Bans) == MaxBans {
			oldest := s.Bans[max(slices.IndexFunc(s.Bans, s.bannedByStandIn), 0)]
			s.Bans = without(s.Bans, oldest)
			s.noteBan(oldest, false)
		}
		s.Bans = slices.Concat(s.Bans, []Key{c.Key})
		s.noteBan(c.Key, c.ByStandIn)
	} else if !c.ByStandIn {
		s.noteBan(c.Key, false)
	}
	names := make(map[Key]string, len(s.Bans))
	for _, key := range s.Bans {
		names[key] = s.banNames[key]
	}
	if c.Name != "" {
		names[c.Key] = shortName(c.Name)
	}
	s.banNames = names
	s.Apply(&SetAdmin{Key: c.Key})
	return Notice{}
}

func (c *Ban) code(w *codec.Codec) {
	w.Raw(c.Key[:])
	codeText(w, &c.Name, MaxName)
	w.Bool(&c.ByStandIn)
}

// shortName cuts a name to maxBanName bytes.
func shortName(name string) string {
	return CleanText(name[:min(len(name), maxBanName)], MaxName)
}

// Pardon lifts the ban of a key, or with the zero Key every ban.
type Pardon struct{ Key Key }

func (c *Pardon) apply(s *State) Notice {
	s.Bans = without(s.Bans, c.Key)
	s.noteBan(c.Key, false)
	if c.Key == (Key{}) || len(s.Bans) == 0 {
		s.Bans, s.banNames, s.standInBans = nil, nil, nil
	}
	return Notice{}
}

func (r *Rights) bannedByStandIn(key Key) bool { return r.standInBans[key] }

func (r *Rights) noteBan(key Key, byStandIn bool) {
	if r.standInBans[key] == byStandIn {
		return
	}
	bans := map[Key]bool{key: true}
	if maps.Copy(bans, r.standInBans); !byStandIn {
		delete(bans, key)
	}
	r.standInBans = bans
}
