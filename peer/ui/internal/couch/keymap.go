package couch

import (
	"slices"
	"strings"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/shunt/shunt/peer/settings"
	"github.com/shunt/shunt/peer/ui/internal/input"
)

// Keymap is the key for each action in the two layouts.
type Keymap [2][settings.Actions]input.Key

// KeymapOf looks up the keys that settings name. One with an unknown name keeps
// its default, and the name is returned.
func KeymapOf(s settings.Settings) (m Keymap, unknown []string) {
	for l, layout := range s.Keys {
		for a, name := range layout {
			if m[l][a].UnmarshalText([]byte(strings.TrimSpace(name))) != nil || Reserved(m[l][a]) {
				unknown = append(unknown, name)
				_ = m[l][a].UnmarshalText([]byte(settings.Default().Keys[l][a])) // The defaults are known.
			}
		}
	}
	return m, unknown
}

// Reserved reports whether the game needs a key for itself.
func Reserved(k input.Key) bool {
	return slices.Contains([]input.Key{ebiten.KeyEscape, ebiten.KeyEnter, ebiten.KeyNumpadEnter, ebiten.KeyTab, ebiten.KeyF3, ebiten.KeyF11}, k)
}

// Drives reports whether a key is bound to an action.
func (m *Keymap) Drives(k input.Key) bool {
	return slices.Contains(m[0][:], k) || slices.Contains(m[1][:], k)
}
