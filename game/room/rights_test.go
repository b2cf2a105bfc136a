package room

import (
	"errors"
	"reflect"
	"slices"
	"testing"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/internal/codec"
)

// The members of fourRanks, in the order in which they came.
const (
	owner MemberID = iota
	admin
	senior
	junior
)

func keyOf(id MemberID) Key { return Key{byte(id + 1)} }

func fourRanks() *State {
	s := NewState(game.DefaultRules(game.Sumo), DefaultSettings(), 1)
	s.Apply(&SetOwner{Key: keyOf(owner)})
	for id, name := range []string{"owner", "admin", "senior", "junior"} {
		s.World.Tick++
		s.Apply(&Admit{Member: MemberID(id), Player: Player{Key: keyOf(MemberID(id))}, Name: name})
	}
	s.Apply(&SetAdmin{Key: keyOf(admin), On: true})
	s.Apply(&Ban{Key: Key{8}})
	s.Apply(&Ban{Key: Key{9}, ByStandIn: true})
	return &s
}

func withoutAdmins() *State {
	s := fourRanks()
	s.Apply(&SetPresence{Member: owner, Presence: Away})
	s.Apply(&SetPresence{Member: admin, Presence: Away})
	return s
}

func TestWhoMayMakeWhichChange(t *testing.T) {
	const nobody = Owner + 1
	for _, c := range []struct {
		change         Change
		least, ifSaved Rank
	}{
		{&Say{}, Guest, Guest},
		{&SetMatch{}, StandIn, StandIn},
		{&SetPause{}, StandIn, StandIn},
		{&Announce{}, StandIn, StandIn},
		{&SetTeam{}, StandIn, StandIn},
		{&Expel{Member: junior}, StandIn, StandIn},
		{&SetBench{Member: junior, On: true}, StandIn, StandIn},
		{&SetMute{Key: keyOf(junior), On: true}, StandIn, StandIn},
		{&SetRules{}, StandIn, Admin},
		{&SetSettings{}, StandIn, Admin},
		{&SetPolicy{}, StandIn, Admin},
		{&SetListing{}, StandIn, Admin},
		{&Expel{Member: junior, Ban: true}, StandIn, Admin},
		{&Pardon{Key: Key{9}}, StandIn, Admin},
		{&Pardon{Key: Key{8}}, Admin, Admin},
		{&Pardon{}, Admin, Admin},
		{&SetPassword{}, Admin, Admin},
		{&SetAdmin{Key: keyOf(admin)}, Admin, Admin}, // by stepping down
		{&Expel{Member: admin}, Owner, Owner},
		{&Ban{Key: keyOf(admin)}, Owner, Owner},
		{&SetAdmin{Key: keyOf(senior), On: true}, Owner, Owner},
		{&SetOwner{Key: keyOf(senior)}, Owner, Owner},
		{&SetOwner{Key: Key{77}}, nobody, nobody},
		{&Expel{Member: owner}, nobody, nobody},
		{&Ban{Key: keyOf(owner)}, nobody, nobody},
		{&SetAdmin{Key: keyOf(owner)}, nobody, nobody},
		{&SetActivity{Member: junior}, nobody, nobody},
		{&Admit{}, nobody, nobody},
		{&SetHost{}, nobody, nobody},
	} {
		for rank, id := range [...]MemberID{Guest: senior, StandIn: senior, Admin: admin, Owner: owner} {
			s := fourRanks()
			if Rank(rank) == StandIn {
				s = withoutAdmins()
			}
			for _, s.Saved = range []bool{false, true} {
				least := c.least
				if s.Saved {
					least = c.ifSaved
				}
				if err := s.Check(id, c.change); s.Rank(id) != Rank(rank) || (err == nil) != (Rank(rank) >= least) {
					t.Errorf("%T%+[1]v by rank %d, saved %v: %v", c.change, s.Rank(id), s.Saved, err)
				}
			}
		}
	}
}

func TestTheLongestPresentStandsInUnlessAnAdminHasDealtWithThem(t *testing.T) {
	for _, c := range []struct {
		change Change
		want   MemberID
	}{
		{&SetReady{}, senior},
		{&SetPresence{Member: senior, Presence: Away}, junior},
		{&Admit{Member: senior, Player: Player{Key: keyOf(senior)}}, junior}, // came anew
		{&SetMute{Key: keyOf(senior), On: true}, junior},
		{&SetBench{Member: senior, On: true}, junior},
		{&SetPresence{Member: admin, Presence: Here}, NoMember},
	} {
		s := withoutAdmins()
		s.World.Tick++
		if s.Apply(c.change); s.StandIn() != c.want {
			t.Errorf("after %T%+[1]v, member %d stands in", c.change, s.StandIn())
		}
	}
}

func TestAStandInCannotPushTheOwnersBansOffTheList(t *testing.T) {
	s := withoutAdmins()
	for i := range byte(2 * MaxBans) {
		s.Apply(&Ban{Key: Key{100, i}, ByStandIn: true})
	}
	if s.Apply(&Ban{Key: Key{8}, ByStandIn: true}); s.Bans[0] != (Key{8}) || s.Check(senior, &Pardon{Key: Key{8}}) == nil {
		t.Errorf("the first ban is %x, and can be lifted", s.Bans[0])
	}
	for i := range byte(MaxBans) {
		s.Apply(&Ban{Key: Key{101, i}})
	}
	if err := s.Check(senior, &Ban{Key: Key{102}}); !errors.Is(err, denyBansFull) {
		t.Errorf("with every place taken: %v", err)
	}
}

func TestRightsSurviveEncodingAndLeaveCopiesAlone(t *testing.T) {
	s := fourRanks()
	earlier := s.Roster
	for _, c := range []Change{
		&SetOwner{Key: keyOf(admin)}, &SetMute{Key: keyOf(junior), On: true}, &SetBench{Member: senior, On: true},
		&SetPolicy{Policy{Welcome: "hi", IdleAfter: 5, ReservedOnly: true}}, &Petition{Member: junior, Kick: keyOf(senior)},
		&SetActivity{Member: junior, Activity: Idle}, &SetUnattended{Member: owner, On: true}, &SetPause{On: true},
		&SetPresence{Member: admin, Presence: Absent},
	} {
		w := codec.Writer(nil)
		CodeChange(&w, &c)
		r, read := codec.Reader(w.Bytes()), Change(nil)
		if CodeChange(&r, &read); r.Close() != nil || !reflect.DeepEqual(read, c) {
			t.Errorf("%+v came back as %+v", c, read)
		}
		s.Apply(c)
	}
	w := codec.Writer(nil)
	s.Code(&w)
	r, back := codec.Reader(w.Bytes()), new(State)
	back.Code(&r)
	if r.Close() != nil || !reflect.DeepEqual(back.Rights, s.Rights) || back.Policy != s.Policy || back.Members != s.Members || back.World.Pause != game.Paused {
		t.Errorf("%+v came back as %+v", s.Rights, back.Rights)
	}
	if back.KeyName(back.Owner) != "admin" || !slices.Equal(back.Admins, []Key{keyOf(owner)}) {
		t.Errorf("after the handover %q owns it, with the admins %x", back.KeyName(back.Owner), back.Admins)
	}
	if !reflect.DeepEqual(earlier.Rights, fourRanks().Rights) {
		t.Errorf("the copy became %+v", earlier.Rights)
	}
}

func TestAKeyHasOneVoteForAMinute(t *testing.T) {
	s, target := withoutAdmins(), keyOf(senior)
	s.Apply(&Admit{Member: 4, Player: Player{Key: keyOf(junior), Copy: 1}})
	s.Apply(&Petition{Member: junior, Kick: target})
	if n := s.Apply(&Petition{Member: 4, Kick: target}); n.Votes != 1 || n.Needed != 2 || n.Text != "senior" {
		t.Errorf("two copies of one key made %+v", n)
	}
	if votes, _ := s.Support(target, s.World.Tick+ballotTicks); votes != 0 {
		t.Errorf("%d votes outlasted their time", votes)
	}
	if s.Check(junior, &Petition{Kick: target}) != nil || s.Check(junior, &Petition{Kick: keyOf(owner)}) == nil {
		t.Error("a guest can be voted out, and the owner cannot")
	}
	s.Apply(&SetPresence{Member: owner, Presence: Here})
	if err := s.Check(junior, &Petition{Kick: target}); !errors.Is(err, denyAdminHere) {
		t.Errorf("with the owner here: %v", err)
	}
	if s.Apply(&SetUnattended{Member: owner, On: true}); s.Check(junior, &Petition{Kick: target}) != nil {
		t.Error("a server counts as an admin in person")
	}
}
