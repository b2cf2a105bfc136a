package game

import "github.com/shunt/shunt/game/fixed"

var rink = arena{
	About:  About{"rink", "The Rink", "Ice in the middle, boards along the sides, and open ends."},
	extent: fixed.V(24, 14),
	spawn:  fixed.V(18, 9),
	pitch:  box(fixed.Vec{}, fixed.V(22, 12), 9*fixed.One),
	build: func(_ *World, l *Layout) {
		l.add(Floor, box(fixed.Vec{}, fixed.V(24, 14), 10*fixed.One))
		l.add(Ice, box(fixed.Vec{}, fixed.V(16, 9), 8*fixed.One))
		for _, y := range [...]int{-13, 13} {
			l.add(Wall, Shape{Center: fixed.V(0, y), Half: fixed.V(9, 0), Round: fixed.One / 2})
		}
	},
}
