package game

import "github.com/shunt/shunt/game/fixed"

var potholes = arena{
	About:  About{"potholes", "Potholes", "The drop is never far away."},
	extent: fixed.V(24, 15),
	spawn:  fixed.V(19, 11),
	pitch:  box(fixed.Vec{}, fixed.V(22, 13), 6*fixed.One),
	build: func(_ *World, l *Layout) {
		l.add(Floor, box(fixed.Vec{}, fixed.V(24, 15), 5*fixed.One))
		for _, at := range [...]fixed.Vec{fixed.V(9, 4), fixed.V(-9, -4)} {
			l.add(Hole, disc(at, 5*fixed.One/2))
		}
		for _, at := range [...]fixed.Vec{fixed.V(-4, 6), fixed.V(4, -6)} {
			l.add(Hole, disc(at, 2*fixed.One))
		}
	},
}
