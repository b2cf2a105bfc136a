package game

// Input is what one seat asks of its vehicle in one tick. A keyboard, a
// gamepad, a bot and a packet all yield it. The zero value coasts.
type Input uint8

// The buttons of an Input. Steering takes the three bits above them.
const (
	Throttle Input = 1 << iota
	Brake
	Drift
	Boost

	buttons    = Throttle | Brake | Drift | Boost
	steerShift = 4
	steerLeft  = 4 << steerShift
)

// MaxSteer is full lock. A stick gives -MaxSteer (left) to MaxSteer (right).
// Finer steps would turn every tremor of a thumb into a packet.
const MaxSteer = 3

// Has reports whether any of the given buttons is down.
func (in Input) Has(button Input) bool { return in&button != 0 }

// Steer is -MaxSteer to MaxSteer, positive to the right.
func (in Input) Steer() int {
	n := int(in>>steerShift) & MaxSteer
	if in&steerLeft != 0 {
		return -n
	}
	return n
}

// WithSteer is in with its steering replaced; steer is clamped.
func (in Input) WithSteer(steer int) Input {
	in &= buttons
	if steer < 0 {
		in |= steerLeft
	}
	steer = min(max(steer, -MaxSteer), MaxSteer)
	return in | Input(max(steer, -steer))<<steerShift
}

// Valid reports whether in is one that WithSteer and the buttons can make.
func (in Input) Valid() bool { return in == in.WithSteer(in.Steer()) }

// Inputs holds every seat's input for one tick.
type Inputs [Seats]Input
