package game

import "github.com/shunt/shunt/game/fixed"

var narrows = arena{
	About:  About{"narrows", "The Narrows", "Run the channel between two long islands, or go round."},
	mode:   Ships,
	extent: fixed.V(56, 34),
	spawn:  fixed.V(44, 27),
	build: func(_ *World, l *Layout) {
		l.add(Floor, box(fixed.Vec{}, fixed.V(56, 34), 22*fixed.One))
		for _, turn := range [...]int{1, -1} {
			l.add(Wall, Shape{Center: fixed.V(6*turn, 11*turn), Half: fixed.V(11, 0), Round: 5 * fixed.One / 2, Angle: fixed.Quarter / 12})
		}
	},
}
