package game

import "github.com/shunt/shunt/game/fixed"

var cays = arena{
	About:  About{"cays", "The Cays", "Open water, and a few islands to hide behind."},
	mode:   Ships,
	extent: fixed.V(54, 34),
	spawn:  fixed.V(41, 26),
	build: func(_ *World, l *Layout) {
		l.add(Floor, box(fixed.Vec{}, fixed.V(54, 34), 24*fixed.One))
		for _, turn := range [...]int{1, -1} {
			l.add(Wall, Shape{Center: fixed.V(21*turn, 7*turn), Half: fixed.V(2, 0), Round: 3 * fixed.One, Angle: fixed.Quarter / 3 * 4})
			l.add(Wall, disc(fixed.V(-7*turn, 12*turn), 9*fixed.One/4))
		}
	},
}
