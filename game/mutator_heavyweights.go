package game

var heavyweights = mutator{
	About: About{"heavyweights", "Heavyweights", "Big, slow to get going, and they hit like a train."},
	tuneCar: func(_ *World, _ Seat, h handling) handling {
		h.radius = h.radius * 7 / 5
		h.mass *= 2
		h.accel = h.accel * 3 / 4
		h.turnRate = h.turnRate * 5 / 6
		h.punch *= 2
		return h
	},
}
