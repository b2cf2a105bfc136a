package game

var blackIce = mutator{
	About: About{"ice", "Black Ice", "Every floor is slippery."},
	tuneCar: func(_ *World, _ Seat, h handling) handling {
		h.traction = iceTraction
		return h
	},
}
