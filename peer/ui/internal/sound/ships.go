package sound

// shipNotes is the ship battle's effects.
func (e Effect) shipNotes() []note {
	switch e {
	case Cannon: // three guns, not quite together
		return []note{
			{noise, 0, 0.3, 4200, 300, 1.1}, {noise, 0.05, 0.3, 3400, 250, 0.9}, {noise, 0.11, 0.8, 2600, 90, 1.1},
			{sine, 0, 0.55, 120, 28, 2},
		}
	case Splash:
		return []note{{sine, 0, 0.09, 260, 620, 0.4}, {noise, 0.03, 0.5, 9000, 2500, 0.4}}
	case Splinter:
		return []note{{square, 0, 0.07, 260, 130, 0.7}, {noise, 0, 0.2, 6000, 700, 0.9}}
	case Ram: // a thud, and timbers that groan
		return []note{{sine, 0, 0.4, 90, 30, 2}, {noise, 0, 0.45, 1400, 200, 1}, {saw, 0.1, 0.6, 75, 58, 0.5}}
	case Sink:
		return []note{
			{noise, 0, 1.3, 2400, 150, 1.1}, {saw, 0, 1.2, 110, 45, 0.5},
			{sine, 0.6, 0.14, 190, 420, 0.7}, {sine, 0.85, 0.14, 160, 360, 0.6}, {sine, 1.15, 0.16, 130, 300, 0.5},
		}
	case Loaded:
		return []note{{square, 0, 0.04, 330, 260, 0.3}, {square, 0.06, 0.06, 520, 440, 0.3}}
	default: // a bell, whose overtone is out of tune
		return []note{tone(sine, 0, 0.5, c6, 0.35), tone(sine, 0.2, 1, c6, 0.35), tone(sine, 0.2, 0.5, 2.76*c6, 0.12)}
	}
}
