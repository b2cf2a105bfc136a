package game

var gale = mutator{
	About: About{"gale", "Gale", "A wind that drives ships hard, and shifts in a moment."},
	mode:  Ships,
	rig: func(r rigging) rigging {
		r.topSpeed = r.topSpeed * 7 / 5
		r.veer *= 6
		return r
	},
}
