package game

import "github.com/shunt/shunt/game/fixed"

var maelstrom = arena{
	About:  About{"maelstrom", "Maelstrom", "Ride the whirlpool's rim for speed. Its eye swallows ships whole."},
	mode:   Ships,
	extent: fixed.V(49, 35),
	spawn:  fixed.V(38, 27),
	build: func(_ *World, l *Layout) {
		l.add(Floor, box(fixed.Vec{}, fixed.V(49, 35), 34*fixed.One))
		l.add(Whirl, disc(fixed.Vec{}, 16*fixed.One))
		l.add(Hole, disc(fixed.Vec{}, 3*fixed.One))
		for _, turn := range [...]int{1, -1} {
			l.add(Wall, disc(fixed.V(26*turn, -7*turn), 2*fixed.One))
		}
	},
}
