package game

// Step advances the world by one tick, and leaves what happened in w.Events.
// It allocates nothing.
func Step(w *World, in *Inputs) {
	w.Tick++
	w.Events.n = 0
	for s := range w.Vehicles {
		v := &w.Vehicles[s]
		if v.Input = in[s]; v.State != Vacant && w.Pause == 0 {
			v.updateParked(modes[w.Rules.Mode].controls)
		}
	}
	if w.Pause != 0 {
		if w.Pause != Paused {
			w.Pause--
		}
		return
	}
	w.Match.Since++
	if w.Match.Phase != Countdown {
		w.Match.Age++
		modes[w.Rules.Mode].move(w)
		w.wearPieces()
		if step := rulesets[w.Rules.Ruleset].step; step != nil {
			step(w)
		}
		for m := range mutators {
			if w.Rules.Mutators.Has(Mutator(m)) && mutators[m].step != nil {
				mutators[m].step(w)
			}
		}
		w.stepStates()
	}
	w.stepMatch()
	w.buildLayout()
}

// Foresee is where a seat's vehicle would be after the given inputs, one a
// tick, if it met nothing. A driver knows that much from the keys just pressed.
func (w *World) Foresee(s Seat, plan []Input) Vehicle { return modes[w.Rules.Mode].foresee(w, s, plan) }
