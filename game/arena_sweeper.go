package game

import "github.com/shunt/shunt/game/fixed"

// sweeperSpin takes the arm round once in nine seconds.
const sweeperSpin = fixed.Circle / fixed.Turn(9*Second)

var sweeper = arena{
	About:  About{"sweeper", "Sweeper", "A turning arm clears the middle. Ride it or be flung."},
	extent: fixed.V(17, 17),
	spawn:  fixed.V(13, 13),
	pitch:  disc(fixed.Vec{}, 15*fixed.One),
	build: func(w *World, l *Layout) {
		l.add(Floor, disc(fixed.Vec{}, 17*fixed.One))
		turned := fixed.Quarter.Add(sweeperSpin * fixed.Turn(w.Match.Age))
		// Football needs the centre spot, so it gets two short arms beside it.
		if w.Match.Teams {
			for _, y := range [...]int{-7, 7} {
				l.add(Wall, Shape{Center: fixed.V(0, y), Half: fixed.V(3, 0), Round: 2 * fixed.One / 3, Angle: turned}).spin = sweeperSpin
			}
			return
		}
		l.add(Wall, Shape{Half: fixed.V(10, 0), Round: 2 * fixed.One / 3, Angle: turned}).spin = sweeperSpin
	},
}
