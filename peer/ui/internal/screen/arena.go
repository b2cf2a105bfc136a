package screen

import (
	"slices"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/peer/ui/internal/lang"
)

// AboutArena describes an arena for drawing. A player's own words are marked, so that they are not translated.
func AboutArena(m *game.Map) game.About {
	about := m.About()
	builtIn := slices.ContainsFunc(m.Mode().Arenas(), func(a game.Arena) bool { return a.About().Name == about.Name && a.About().Blurb == about.Blurb })
	if !builtIn {
		about.Name, about.Blurb = lang.Verbatim(about.Name), lang.Verbatim(about.Blurb)
	}
	return about
}
