//go:build !js

package lang

import (
	system "github.com/jeandeaual/go-locale"

	"github.com/shunt/shunt/signal/locale"
)

// Use changes the language, to English if tag names none that the game speaks.
func Use(tag string) { current.Store(locale.Load(tag)) }

// System returns the first of the system's languages that the game speaks, or "".
func System() string {
	wanted, _ := system.GetLocales() // With none, the game is in English.
	return locale.Match(wanted...)
}
