package game

var powderMonkeys = mutator{
	About: About{"powder-monkeys", "Powder Monkeys", "Guns reload twice as fast, with lighter shot."},
	mode:  Ships,
	tuneShip: func(r shipTuning) shipTuning {
		r.reload /= 2
		r.shot = r.shot * 3 / 4
		return r
	},
}
