// Package prefs holds the player's choices while the window is open: the saved
// settings and the command line's. It asks for a name or a relay when one is needed.
package prefs

import (
	"log/slog"

	"github.com/shunt/shunt/peer/session"
	"github.com/shunt/shunt/peer/settings"
	"github.com/shunt/shunt/peer/ui/internal/couch"
	"github.com/shunt/shunt/peer/ui/internal/lang"
	"github.com/shunt/shunt/peer/ui/internal/screen"
)

// saveDelay is the seconds that settings wait to be saved, so that typing a
// name or dragging a slider writes once.
const saveDelay = 0.5

// Prefs is the player's choices. Screens change its fields directly.
type Prefs struct {
	Settings settings.Settings
	// Keys and Buttons follow from Settings, by LoadKeys.
	Keys    couch.Keymap
	Buttons couch.Padmap
	// Flags is what the command line chose. It overrides Settings until the player changes those.
	Flags session.Options

	flagLanguage, systemLanguage string

	ui         *screen.UI
	file       *settings.File
	log        *slog.Logger
	saved      settings.Settings
	unsavedFor float32 // seconds
}

// Load reads the choices. It also returns what the player should be told about the file.
func Load(u *screen.UI, file *settings.File, flags session.Options, log *slog.Logger) (p *Prefs, notices []string) {
	p = &Prefs{Settings: file.Get(), Flags: flags, ui: u, file: file, log: log}
	p.saved = p.Settings
	if problem := file.Problem(); problem != "" {
		notices = append(notices, problem)
	}
	if unknown := p.LoadKeys(); unknown != nil {
		notices = append(notices, lang.F("Your settings name keys that cannot be used, %q, so the defaults are used for them.", unknown))
	}
	return p, notices
}

// LoadKeys sets Keys and Buttons from Settings, and returns the names that it cannot use.
func (p *Prefs) LoadKeys() (unknown []string) {
	var buttons []string
	p.Keys, unknown = couch.KeymapOf(p.Settings)
	p.Buttons, buttons = couch.PadmapOf(p.Settings)
	return append(unknown, buttons...)
}

// SaveSoon is called in every frame, and saves a change once it is saveDelay old.
func (p *Prefs) SaveSoon() {
	if p.Settings == p.saved {
		p.unsavedFor = 0
	} else if p.unsavedFor += p.ui.Dt; p.unsavedFor > saveDelay {
		p.Save()
	}
}

// Save saves any change now.
func (p *Prefs) Save() {
	if p.Settings == p.saved {
		return
	}
	p.saved = p.Settings
	if err := p.file.Update(func(s *settings.Settings) {
		last := s.LastRelay
		*s, s.LastRelay = p.Settings, last
	}); err != nil {
		p.log.Warn("settings were not saved", "reason", err)
		p.ui.Warn(err)
	}
}
