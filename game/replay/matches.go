package replay

import "github.com/shunt/shunt/game"

// Matches finds where matches begin and end in a room's ticks. The zero value is ready.
type Matches struct {
	last game.Match
	on   bool
}

// Follow takes the next confirmed tick. It reports whether the tick belongs to
// a match, and whether to another than the tick before did.
func (m *Matches) Follow(w *game.World) (on, fresh bool) {
	now := &w.Match
	// The podium's first tick closes the match.
	on = now.Phase != game.Lobby && (now.Phase != game.Podium || m.on && m.last.Phase != game.Podium)
	restarted := now.Round < m.last.Round || now.Round == m.last.Round &&
		(now.Phase < m.last.Phase || now.Phase == m.last.Phase && now.Since < m.last.Since)
	fresh = on && (!m.on || restarted)
	m.last, m.on = *now, on
	return on, fresh
}
