package game

var chainShot = mutator{
	About: About{"chain-shot", "Chain Shot", "Every hit brings down sail, to be hoisted again."},
	mode:  Ships,
	tuneShip: func(r shipTuning) shipTuning {
		r.tear = 60 * percent
		return r
	},
}
