package couch

import (
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/settings"
)

// nicknames are for further players who have chosen no name. No bot or colour has one,
// and they outnumber a room's seats and a couch's places together.
var nicknames = [...]string{
	"Banjo", "Bingo", "Bongo", "Cosmo", "Dingo", "Disco", "Domino", "Gecko", "Jumbo", "Kiwi", "Koala", "Lasso",
	"Llama", "Mambo", "Nacho", "Panda", "Pixel", "Puma", "Radar", "Rodeo", "Salsa", "Tango", "Turbo", "Zebra",
}

// Unnamed reports whether a further player's name is not of their own choosing.
func Unnamed(name string) bool { return name == "" || slices.Contains(nicknames[:], name) }

// Nickname gives each further player who has no name one that nobody on the couch or in the room has.
// It is picked at random, so that two couches that meet seldom bring the same.
func (c *Couch) Nickname(s *settings.Settings, roster *room.Roster) {
	taken := func(name string) bool {
		return slices.ContainsFunc(s.Couch[:], func(p settings.CouchPlayer) bool { return strings.EqualFold(p.Name, name) }) ||
			slices.ContainsFunc(roster.Drivers[:], func(d room.Driver) bool { return strings.EqualFold(d.Name, name) })
	}
	for i := range s.Couch {
		if c.Players[i+1].Playing && s.Couch[i].Name == "" {
			free := slices.DeleteFunc(slices.Clone(nicknames[:]), taken)
			s.Couch[i].Name = free[rand.IntN(len(free))]
		}
	}
}
