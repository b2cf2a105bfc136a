package settingsui

import (
	"slices"

	"github.com/shunt/shunt/peer/ui/internal/lang"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/screen"
	"github.com/shunt/shunt/signal/locale"
)

// language draws the switch of language, and a note on it at foot.
func (s *settingsScreen) language(u *screen.UI, r, foot paint.Rect) {
	choices := append([]locale.Language{{Name: "Automatic"}}, locale.Languages()...)
	chosen := choices[slices.IndexFunc(choices, func(l locale.Language) bool { return l.Tag == s.Prefs.Language() })]
	if step := u.Choice(r, "Language", chosen.Name); step != 0 {
		s.Prefs.SetLanguage(screen.Cycle(choices, chosen, step).Tag)
	}
	if u.FocusedID() == "Language" && lang.Current() != locale.English {
		u.Paragraph("This translation was made by a language model, and may have mistakes.", foot, screen.Note())
	}
}
