package game

// Step advances the world by one tick, and leaves what happened in w.Events.
// It allocates nothing.
func Step(w *World, in *Inputs) {
	w.Tick++
	w.Events.n = 0
	for s := range w.Vehicles {
		w.Vehicles[s].Input = in[s]
	}
	w.Match.Since++
	if w.Match.Phase != Countdown {
		w.Match.Age++
		modes[w.Rules.Mode].move(w)
		if step := arenas[w.Match.Arena].step; step != nil {
			step(w)
		}
		if step := rulesets[w.Rules.Ruleset].step; step != nil {
			step(w)
		}
		for m := range mutators {
			if w.Rules.Mutators.Has(Mutator(m)) && mutators[m].step != nil {
				mutators[m].step(w)
			}
		}
		w.stepLives()
	}
	w.stepMatch()
	w.lay()
}

// Foresee is where a seat's vehicle would be after the given inputs, one a
// tick, if it met nothing. A driver knows that much from the keys just pressed.
func (w *World) Foresee(s Seat, plan []Input) Vehicle { return modes[w.Rules.Mode].foresee(w, s, plan) }

// Withhold takes out of a predicted world the outcomes that the host has not
// confirmed: falls, damage, scores and the end of a round. Across an ocean many
// predicted falls never happen, and showing one is worse than showing it late.
func (w *World) Withhold(confirmed *World) {
	for s := range w.Vehicles {
		v, sure := &w.Vehicles[s], &confirmed.Vehicles[s]
		v.Score, v.Total, v.Wins = sure.Score, sure.Total, sure.Wins
		if v.Life == sure.Life {
			v.Ship.Damage = sure.Ship.Damage
		}
		wentOut := v.State != Driving && v.State != Vacant && v.Life == sure.Life
		if wentOut && (sure.State == Driving || sure.State == Falling) {
			v.State, v.Since, v.Cause = sure.State, sure.Since, sure.Cause
		}
	}
	if confirmed.Match.Phase == Playing {
		clock := w.Match.Clock
		w.Match = confirmed.Match
		if !w.Match.SuddenDeath {
			w.Match.Clock = min(clock, w.Match.Clock)
		}
	}
}
