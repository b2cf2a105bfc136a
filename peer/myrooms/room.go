// Package myrooms keeps lasting rooms: one file for each, in the folder rooms of
// the game's home or in a browser's storage. session.Options.Lasting hosts one.
package myrooms

import (
	"slices"
	"time"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/signal"
)

// eveningGap is the time without a match after which a room opens on a new evening.
const eveningGap = 6 * time.Hour

// Person is a key, and the name by which the room last knew it.
type Person struct {
	Key  signal.Key `json:"key"`
	Name string     `json:"name,omitempty"`
}

// Room is what a lasting room keeps. Its lists are never changed in place.
type Room struct {
	Relay    string      // "" for the built-in one
	Code     signal.Code // "" until a relay has given one
	Link     string      // as it was when the room last opened
	Title    string
	Public   bool
	Password string

	Owner  Person // zero unless the room was handed over
	Admins []Person
	Bans   []Person

	Rules     game.Rules
	Playlist  room.Playlist
	Settings  room.Settings // but not Locked, since a room opens unlocked
	Policy    room.Policy
	Standings room.Standings
	LastMatch time.Time
	HadGuests bool // when it was last saved, so they may still be waiting
}

func defaults(title string) Room {
	return Room{Title: title, Rules: game.DefaultRules(game.Sumo), Settings: room.DefaultSettings(), Policy: room.DefaultPolicy()}
}

// NewState returns the room's empty lobby. keeper is the key that hosts it.
func (r Room) NewState(keeper room.Key, seed uint32) room.State {
	state := room.NewState(game.DefaultRules(game.Sumo), r.Settings, seed)
	r.SetUp(&state, keeper)
	state.Standings = room.NewStandings(r.Standings.Matches, r.Standings.Lines)
	if time.Since(r.LastMatch) > eveningGap {
		state.Apply(&room.ClearStandings{})
	}
	return state
}

// SetUp gives a state the room's rights and setup. A match goes on, unless the rules differ.
func (r Room) SetUp(s *room.State, keeper room.Key) {
	owner := room.Key(r.Owner.Key)
	if owner == (room.Key{}) {
		owner = keeper
	}
	s.Saved, s.Policy = true, r.Policy
	r.Settings.Locked = s.Settings.Locked
	s.Settings = r.Settings
	if !(room.Playlist{Items: []game.Rules{r.Rules}}).Equal(room.Playlist{Items: []game.Rules{s.World.Rules}}) {
		s.Apply(&room.SetRules{Rules: r.Rules})
	}
	if !r.Playlist.Equal(s.Playlist) {
		s.Apply(&room.SetPlaylist{Playlist: r.Playlist})
	}
	s.Apply(&room.SetOwner{Key: owner})
	for _, key := range s.Admins {
		s.Apply(&room.SetAdmin{Key: key, On: has(r.Admins, key)})
	}
	for _, admin := range r.Admins {
		s.Apply(&room.SetAdmin{Key: room.Key(admin.Key), Name: admin.Name, On: true})
	}
	for _, key := range s.Bans {
		if !has(r.Bans, key) || key == keeper || key == owner {
			s.Apply(&room.Pardon{Key: key})
		}
	}
	for _, ban := range r.Bans {
		if key := room.Key(ban.Key); key != keeper {
			s.Apply(&room.Ban{Key: key, Name: ban.Name})
		}
	}
}

func has(people []Person, key room.Key) bool {
	return slices.ContainsFunc(people, func(p Person) bool { return room.Key(p.Key) == key })
}

// With returns the room with all that it keeps of a state.
func (r Room) With(s *room.State, keeper room.Key) Room {
	people := func(keys []room.Key, name func(room.Key) string) (list []Person) {
		for _, key := range keys {
			list = append(list, Person{signal.Key(key), name(key)})
		}
		return list
	}
	r.Admins, r.Bans = people(s.Admins, s.KeyName), people(s.Bans, s.BanName)
	switch name := s.KeyName(s.Owner); {
	case s.Owner == keeper:
		r.Owner = Person{}
	case name != "" || room.Key(r.Owner.Key) != s.Owner:
		r.Owner = Person{signal.Key(s.Owner), name}
	}
	if s.Standings.Matches > r.Standings.Matches {
		r.LastMatch = time.Now().UTC().Truncate(time.Second)
	}
	r.Rules, r.Playlist, r.Settings, r.Policy, r.Standings = s.World.Rules, s.Playlist, s.Settings, s.Policy, s.Standings
	r.Settings.Locked = false
	r.HadGuests = slices.ContainsFunc(s.Members[:], func(m room.Member) bool {
		return m.Presence.InRoom() && (s.Host == room.NoMember || m.Player != s.Members[s.Host].Player || m.Player.Key != keeper)
	})
	return r
}
