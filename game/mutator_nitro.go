package game

var nitro = mutator{
	About: About{"nitro", "Nitro", "A far stronger boost that lasts longer."},
	tuneCar: func(_ *World, _ Seat, h handling) handling {
		h.boostAccel = h.boostAccel * 3 / 2
		h.boostSpeed = h.boostSpeed * 4 / 3
		h.heating = h.heating * 2 / 3
		return h
	},
}
