package screen

import (
	"testing"

	"github.com/shunt/shunt/peer/ui/internal/lang"
	"github.com/shunt/shunt/signal/locale"
)

func TestAnErrorBecomesOneSentenceInThePlayersLanguage(t *testing.T) {
	lang.Use("de")
	defer lang.Use(locale.English)
	for text, want := range map[string]string{
		"it broke": "It broke.", "Is it broken?": "Is it broken?", "壊れました。": "壊れました。",
		"The room cannot be saved: disk 100% full.": "Der Raum lässt sich nicht speichern: disk 100% full.",
		"nothing was pasted":                        "Nichts wurde eingefügt.",
		"nothing was pasted: no X here":             "Nichts wurde eingefügt. No X here.",
	} {
		if got := Sentence(text); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}
