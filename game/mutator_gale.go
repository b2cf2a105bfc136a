package game

var gale = mutator{
	About: About{"gale", "Gale", "A wind that drives ships hard, and shifts in a moment."},
	mode:  Ships,
	tuneShip: func(r shipTuning) shipTuning {
		r.topSpeed = r.topSpeed * 7 / 5
		r.windTurn *= 6
		return r
	},
}
