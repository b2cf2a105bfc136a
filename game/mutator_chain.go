package game

var chainShot = mutator{
	About: About{"chain-shot", "Chain Shot", "Every hit brings down sail, to be hoisted again."},
	mode:  Ships,
	rig: func(r rigging) rigging {
		r.tear = 60 * percent
		return r
	},
}
