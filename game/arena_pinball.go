package game

import "github.com/shunt/shunt/game/fixed"

var pinball = arena{
	About:  About{"pinball", "Pinball", "Bumpers throw you back harder than you came."},
	extent: fixed.V(23, 14),
	spawn:  fixed.V(17, 9),
	pitch:  box(fixed.Vec{}, fixed.V(21, 12), 7*fixed.One),
	build: func(_ *World, l *Layout) {
		l.add(Floor, box(fixed.Vec{}, fixed.V(23, 14), 8*fixed.One))
		for _, at := range [...]fixed.Vec{fixed.V(7, 4), fixed.V(-7, 4), fixed.V(7, -4), fixed.V(-7, -4)} {
			l.add(Bumper, disc(at, 3*fixed.One/2))
		}
		l.add(Bumper, disc(fixed.V(0, 13), 2*fixed.One))
		l.add(Bumper, disc(fixed.V(0, -13), 2*fixed.One))
	},
}
