package game

import "github.com/shunt/shunt/game/fixed"

var ring = arena{
	About:  About{"ring", "The Ring", "A plain round platform. Nowhere to hide."},
	extent: fixed.V(16, 16),
	spawn:  fixed.V(10, 10),
	pitch:  disc(fixed.Vec{}, 14*fixed.One),
	build: func(_ *World, l *Layout) {
		l.add(Floor, disc(fixed.Vec{}, 16*fixed.One))
	},
}
