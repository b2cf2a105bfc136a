package game

import (
	"embed"
	"fmt"
)

// Arena is a built-in place to play.
type Arena uint8

// The arenas. To add one, put its file in the folder arenas, and list it last here and in arenas.
const (
	Ring Arena = iota
	Pinball
	Potholes
	Rink
	Sweeper
	Crumble
	Cays
	Narrows
	Sandbanks
	Maelstrom
	Stadium
	Carousel
	Factory
	Fortress
	Speedway
	Atoll
)

var arenas = [...]*Map{
	Ring:      builtIn("ring"),
	Pinball:   builtIn("pinball"),
	Potholes:  builtIn("potholes"),
	Rink:      builtIn("rink"),
	Sweeper:   builtIn("sweeper"),
	Crumble:   builtIn("crumble"),
	Cays:      builtIn("cays"),
	Narrows:   builtIn("narrows"),
	Sandbanks: builtIn("sandbanks"),
	Maelstrom: builtIn("maelstrom"),
	Stadium:   builtIn("stadium"),
	Carousel:  builtIn("carousel"),
	Factory:   builtIn("factory"),
	Fortress:  builtIn("fortress"),
	Speedway:  builtIn("speedway"),
	Atoll:     builtIn("atoll"),
}

//go:embed arenas/*.json
var arenaFiles embed.FS

func builtIn(id string) *Map {
	file, _ := arenaFiles.ReadFile("arenas/" + id + ".json") // a missing one fails to parse
	m, err := ParseMap(file)
	if err != nil {
		panic(fmt.Sprintf("the built-in arena %s: %v", id, err))
	}
	m.about.ID = id
	return m
}

// Map is the arena itself.
func (a Arena) Map() *Map { return arenas[a] }

// About describes the arena.
func (a Arena) About() About { return arenas[a].about }

// Preview is the arena's layout at its usual size.
func (a Arena) Preview() Layout { return arenas[a].Preview() }
