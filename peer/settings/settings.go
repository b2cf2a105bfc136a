// Package settings keeps a player's preferences between runs. It reads
// hand-edited and damaged files as far as it can, and touches the outside
// world only through a Storage.
package settings

import (
	"slices"
	"strings"
)

// MaxVolume is full volume.
const MaxVolume = 100

// Limits on stored values.
const (
	// colours is how many car colours there are to prefer.
	colours = 16
	// maxText bounds a name, URL or key name, in bytes.
	maxText = 512
)

// Action is something a key makes a car do.
type Action uint8

// The actions, in the order that menus list them.
const (
	Throttle Action = iota
	Brake
	Left
	Right
	Drift
	Boost
	Actions // how many there are
)

// Layout binds each action to a key. Keys are named for their position on a
// US keyboard ("W", "ArrowUp", "ShiftLeft"), whatever is printed on them.
type Layout [Actions]string

// Settings are one computer's preferences.
type Settings struct {
	// Name is what other players see. Empty means that none has been chosen.
	Name string
	// Language is a tag such as "de". Empty follows the system.
	Language string
	// Colour is the preferred car colour, from 0 to 15.
	Colour int
	// Volume runs from 0 to MaxVolume.
	Volume int
	// Music is the music's share of Volume, from 0 to MaxVolume.
	Music int
	// LearnedCars and LearnedShips are set once that game's lesson was finished or skipped.
	LearnedCars, LearnedShips bool
	// Fullscreen fills the display.
	Fullscreen bool
	// Shake lets crashes shake the picture.
	Shake bool
	// Relay is the relay that the player chose. Empty hosts on this network only.
	Relay string
	// LastRelay is the relay of the last room joined, where a bare code is looked up.
	LastRelay string
	// HideAddress forbids direct connections to other players.
	HideAddress bool
	// Feel is the input delay on a slow line: 0 for automatic, 1 for quick, 2 for smooth.
	Feel int
	// Record saves a replay of every match.
	Record bool
	// Services lists the outside services that the player allows for an invite
	// over the internet, with commas between them.
	Services string
	// Keys holds the two layouts that share one keyboard.
	Keys [2]Layout
	// Buttons holds each action's gamepad buttons, named as on an Xbox pad, with spaces between them.
	Buttons Layout
	// Rumble lets hits shake gamepads and phones.
	Rumble bool
	// Couch holds the second to the eighth player at this computer.
	Couch [7]CouchPlayer
}

// CouchPlayer is what is remembered of a further player. The fields are as in Settings.
type CouchPlayer struct {
	Name   string
	Colour int
}

// Default returns the settings of a first run.
func Default() Settings {
	return Settings{
		Volume: 70,
		Music:  70,
		Shake:  true,
		Keys: [2]Layout{
			{"W", "S", "A", "D", "ShiftLeft", "Space"},
			{"ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight", "Period", "Slash"},
		},
		Buttons: Layout{"RT A", "LT X", "Left", "Right", "LB", "RB B"},
		Rumble:  true,
		Couch:   [...]CouchPlayer{{Colour: 1}, {Colour: 2}, {Colour: 3}, {Colour: 4}, {Colour: 5}, {Colour: 6}, {Colour: 7}},
	}
}

// Allows reports whether the player has agreed to every one of these services.
func (s Settings) Allows(services []string) bool {
	allowed := strings.Split(s.Services, ", ")
	return !slices.ContainsFunc(services, func(name string) bool { return !slices.Contains(allowed, name) })
}

// Allow replaces the services that the player has agreed to. A list that is too
// long to store is not kept, so the player is asked again.
func (s *Settings) Allow(services []string) {
	if list := strings.Join(services, ", "); len(list) <= maxText {
		s.Services = list
	}
}

// Bind gives key to an action of layout 0 or 1. An action that held that key
// takes the freed one, so that no key does two things and none is left unbound.
func (s *Settings) Bind(layout int, action Action, key string) {
	freed := s.Keys[layout][action]
	for l := range s.Keys {
		for a, bound := range s.Keys[l] {
			if bound == key {
				s.Keys[l][a] = freed
			}
		}
	}
	s.Keys[layout][action] = key
}
