package game

var powderKegs = mutator{
	About: About{"powder-kegs", "Powder Kegs", "A sinking ship blows up. Keep your distance."},
	mode:  Ships,
	tuneShip: func(r shipTuning) shipTuning {
		r.blast = 50 * percent
		return r
	},
}
