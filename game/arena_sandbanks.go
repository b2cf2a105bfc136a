package game

import "github.com/shunt/shunt/game/fixed"

var sandbanks = arena{
	About:  About{"sandbanks", "Sandbanks", "Shallows slow a ship, but not a cannonball."},
	mode:   Ships,
	extent: fixed.V(44, 28),
	spawn:  fixed.V(35, 21),
	lay: func(_ *World, l *Layout) {
		l.add(Floor, box(fixed.Vec{}, fixed.V(44, 28), 24*fixed.One))
		l.add(Shoal, disc(fixed.Vec{}, 7*fixed.One))
		for _, turn := range [...]int{1, -1} {
			l.add(Shoal, Shape{Center: fixed.V(21*turn, -5*turn), Half: fixed.V(5, 0), Round: 4 * fixed.One, Angle: fixed.Quarter * 2 / 3})
			l.add(Shoal, Shape{Center: fixed.V(9*turn, 15*turn), Half: fixed.V(4, 0), Round: 3 * fixed.One, Angle: fixed.Quarter / 6 * 11})
		}
		l.add(Wall, disc(fixed.Vec{}, 5*fixed.One/2))
	},
}
