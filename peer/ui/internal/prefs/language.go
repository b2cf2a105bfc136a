package prefs

import (
	"cmp"

	"github.com/shunt/shunt/peer/ui/internal/lang"
	"github.com/shunt/shunt/signal/locale"
)

// StartLanguage puts the game in the language that a flag names, or else the saved one, or else the system's.
func (p *Prefs) StartLanguage(flag, system string) {
	p.flagLanguage, p.systemLanguage = locale.Match(flag), system
	lang.Use(cmp.Or(p.Language(), system))
}

// Language returns the tag that the player chose, or "" to follow the system.
func (p *Prefs) Language() string { return cmp.Or(p.flagLanguage, locale.Match(p.Settings.Language)) }

// SetLanguage changes Language.
func (p *Prefs) SetLanguage(tag string) {
	p.Settings.Language, p.flagLanguage = tag, ""
	lang.Use(cmp.Or(tag, p.systemLanguage))
}
