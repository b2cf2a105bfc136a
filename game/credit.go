package game

const (
	// creditTicks is how long after a touch the toucher is owed the knockout.
	creditTicks = 4 * Second
	// Below parkedSpeed, a vehicle whose driver presses nothing is parked.
	parkedSpeed = metrePerSecond
)

// updateParked marks a vehicle that nobody drives. It stays parked however hard
// others push it, until its driver presses one of the controls that move it.
func (v *Vehicle) updateParked(controls Input) {
	v.parked = v.Away || v.Input&controls == 0 && (v.parked || v.Vel.Within(parkedSpeed))
}

// credited is the seat that earns what the vehicle in s does: s, or NoSeat if it is parked.
func (w *World) credited(s Seat) Seat {
	if w.Vehicles[s].parked {
		return NoSeat
	}
	return s
}

// touch notes that by has just pushed or hit s. With NoSeat, the earlier toucher stays.
func (w *World) touch(s, by Seat) {
	if by != NoSeat {
		w.Vehicles[s].Toucher, w.Vehicles[s].touchAge = by, 0
	}
}

// award changes a seat's score, while a round is being played.
func (w *World) award(s Seat, points int16) {
	if w.Match.Phase == Playing && s != NoSeat {
		w.Vehicles[s].Score += points
	}
}
