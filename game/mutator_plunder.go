package game

var plunder = mutator{
	About: About{"plunder", "Plunder", "Sink a ship, and its timbers mend yours."},
	mode:  Ships,
	tuneShip: func(r shipTuning) shipTuning {
		r.plunder = 60 * percent
		return r
	},
}
