package game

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
