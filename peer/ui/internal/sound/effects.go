package sound

// Effect is a short sound.
type Effect uint8

// The effects.
const (
	Move Effect = iota
	Select
	Chat
	Hit
	Bumper
	Boost
	Warning
	Explosion
	Fall
	Spawn
	Pickup
	Score
	Count
	Go
	Whistle
	Fanfare
	Cannon
	Splash
	Splinter
	Ram
	Sink
	Loaded
	Bell
	effects
)

// Pitches in hertz.
const (
	g4 = 392.0
	c5 = 523.25
	e5 = 659.26
	g5 = 783.99
	c6 = 1046.5
	e6 = 1318.5
)

func tone(w wave, delay, length, pitch, gain float32) note {
	return note{w, delay, length, pitch, pitch, gain}
}

func (e Effect) notes() []note {
	switch e {
	case Move:
		return []note{tone(sine, 0, 0.05, g5, 0.25)}
	case Select:
		return []note{tone(square, 0, 0.07, e5, 0.3), tone(square, 0.05, 0.12, c6, 0.3)}
	case Chat:
		return []note{{sine, 0, 0.12, c5, c6, 0.4}}
	case Hit:
		return []note{{sine, 0, 0.22, 150, 35, 1.8}, {noise, 0, 0.16, 7000, 900, 1}, {square, 0, 0.1, 410, 290, 0.4}}
	case Bumper:
		return []note{{sine, 0, 0.25, 180, 720, 0.9}, tone(square, 0, 0.12, e6, 0.15)}
	case Boost:
		return []note{{noise, 0, 0.35, 1500, 9000, 0.4}, {saw, 0, 0.3, 110, 380, 0.3}}
	case Warning:
		return []note{tone(square, 0, 0.09, 1760, 0.35)}
	case Explosion:
		return []note{{noise, 0, 0.9, 3200, 120, 1.8}, {sine, 0, 0.6, 100, 22, 2}}
	case Fall:
		return []note{{sine, 0, 1, 1300, 240, 0.5}, {noise, 0.8, 0.3, 600, 150, 0.5}}
	case Spawn:
		return []note{{sine, 0, 0.2, 260, 900, 0.4}}
	case Pickup:
		return []note{tone(square, 0, 0.08, g5, 0.35), tone(square, 0.06, 0.08, c6, 0.35), tone(square, 0.12, 0.2, e6, 0.35)}
	case Score:
		return []note{tone(square, 0, 0.1, c6, 0.45), tone(square, 0.08, 0.45, e6, 0.45)}
	case Count:
		return []note{tone(square, 0, 0.3, c5, 0.7)}
	case Go:
		return []note{tone(square, 0, 0.8, c6, 0.6), tone(saw, 0, 0.8, g5, 0.4)}
	case Cannon, Splash, Splinter, Ram, Sink, Loaded, Bell:
		return e.shipNotes()
	case Whistle:
		return []note{tone(sine, 0, 0.7, 2350, 0.3), tone(sine, 0, 0.7, 2385, 0.3)}
	default:
		return []note{
			tone(saw, 0, 0.2, g4, 0.6), tone(saw, 0.13, 0.2, c5, 0.6), tone(saw, 0.26, 0.2, e5, 0.6),
			tone(saw, 0.39, 0.35, g5, 0.6), tone(saw, 0.65, 0.2, e5, 0.6),
			tone(saw, 0.78, 1.4, g5, 0.45), tone(square, 0.78, 1.4, c6, 0.4), tone(saw, 0.78, 1.4, c5, 0.4),
			{noise, 0.78, 1, 14000, 9000, 0.2},
		}
	}
}
