package game

import "github.com/shunt/shunt/game/fixed"

var sandbanks = arena{
	About:  About{"sandbanks", "Sandbanks", "Shallows slow a ship, but not a cannonball."},
	mode:   Ships,
	extent: fixed.V(54, 34),
	spawn:  fixed.V(43, 26),
	build: func(_ *World, l *Layout) {
		l.add(Floor, box(fixed.Vec{}, fixed.V(54, 34), 29*fixed.One))
		l.add(Shoal, disc(fixed.Vec{}, 7*fixed.One))
		for _, turn := range [...]int{1, -1} {
			l.add(Shoal, Shape{Center: fixed.V(26*turn, -6*turn), Half: fixed.V(6, 0), Round: 4 * fixed.One, Angle: fixed.Quarter * 2 / 3})
			l.add(Shoal, Shape{Center: fixed.V(11*turn, 18*turn), Half: fixed.V(5, 0), Round: 3 * fixed.One, Angle: fixed.Quarter / 6 * 11})
		}
		l.add(Wall, disc(fixed.Vec{}, 5*fixed.One/2))
	},
}
