package game

var ironRams = mutator{
	About: About{"iron-rams", "Iron Rams", "One good ram sends a ship to the bottom."},
	mode:  Ships,
	rig: func(r rigging) rigging {
		r.ram *= 4
		return r
	},
}
