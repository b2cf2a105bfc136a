package game

// Pause is the ticks left until a paused world moves again. Ticks are still
// counted in a pause and inputs still held, but nothing else happens.
type Pause uint8

// The zero Pause is a running world.
const (
	// Resuming begins the countdown that ends a pause.
	Resuming = Pause(CountdownTicks)
	// Paused does not count down.
	Paused = Resuming + 1
)

// Seconds is the number that the countdown shows, or 0 if there is no countdown.
func (p Pause) Seconds() int {
	if p == Paused {
		return 0
	}
	return int((Tick(p) + Second - 1) / Second)
}
