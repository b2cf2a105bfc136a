package game

var ironRams = mutator{
	About: About{"iron-rams", "Iron Rams", "One good ram sends a ship to the bottom."},
	mode:  Ships,
	tuneShip: func(r shipTuning) shipTuning {
		r.ram *= 4
		return r
	},
}
