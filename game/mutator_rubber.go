package game

var rubber = mutator{
	About: About{"rubber", "Rubber", "Cars bounce apart faster than they met."},
	tuneCar: func(_ *World, _ Seat, h handling) handling {
		h.bounce = 140 * percent
		return h
	},
}
