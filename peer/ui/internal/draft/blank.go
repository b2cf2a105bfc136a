package draft

import (
	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/arena"
)

// Blank returns the plainest arena for a rule set, to start from.
func Blank(r game.Ruleset) *game.Map {
	if r == game.Football {
		return game.Stadium.Map()
	}
	d := &arena.Document{
		Name: "blank", Game: game.Sumo.About().ID, Rules: []string{"points", "last-car"}, SpawnRing: Point{X: 14, Y: 9},
		Pieces: []arena.Piece{{Shape: arena.Box, Size: Point{X: 40, Y: 30}, Round: 8}},
	}
	if game.Cays.Map().Suits(r) {
		d.Game, d.Rules, d.SpawnRing = game.Ships.About().ID, nil, Point{X: 38, Y: 24}
		d.Pieces[0].Size, d.Pieces[0].Round = Point{X: 100, Y: 70}, 25
	}
	d.Colours = arena.DefaultColours(d.Game)
	m, _ := game.Compile(d) // It is valid.
	return m
}
