// Package locale holds the translations that the game and the relay's pages share.
// They are gettext catalogues, keyed by the English text.
package locale

import "strings"

// English is the language of the source, which needs no catalogue.
const English = "en"

// Language is one that Shunt speaks.
type Language struct {
	Tag  string // of BCP 47
	Name string // in the language itself
}

// Languages lists them, English first.
func Languages() []Language {
	return []Language{
		{English, "English"}, {"de", "Deutsch"}, {"es", "Español"}, {"fr", "Français"}, {"pl", "Polski"},
		{"pt", "Português"}, {"tr", "Türkçe"}, {"ru", "Русский"}, {"ja", "日本語"}, {"zh-Hans", "简体中文"},
	}
}

// Match returns the tag of the first wanted language that Shunt speaks, or "".
// It ignores regions and encodings, so "pt-BR" and "pt_PT.UTF-8" both give "pt".
func Match(wanted ...string) string {
	base := func(tag string) string { return tag[:strings.IndexAny(tag+"-", "-_.@")] }
	for _, want := range wanted {
		for _, l := range Languages() {
			if strings.EqualFold(base(strings.TrimSpace(want)), base(l.Tag)) {
				return l.Tag
			}
		}
	}
	return ""
}

// Catalogue is one language's translations. A relay sends it to browsers as JSON.
type Catalogue struct {
	Tag string `json:"tag"`
	// Messages has each English text's translation, in each plural form.
	Messages map[string][]string `json:"messages"`
	// Forms gives the plural form for each count. Beyond it, its last hundred repeat.
	Forms [200]uint8 `json:"forms"`
}

// Text translates a text, or returns it as it is if the catalogue lacks it.
func (c *Catalogue) Text(english string) string {
	if forms := c.Messages[english]; len(forms) > 0 {
		return forms[0]
	}
	return english
}

// Plural is Text for a text that depends on a count.
func (c *Catalogue) Plural(count int, one, other string) string {
	n := uint(max(count, -count))
	if forms, form := c.Messages[one], c.Forms[min(n, 100+n%100)]; int(form) < len(forms) {
		return forms[form]
	}
	if n == 1 {
		return one
	}
	return other
}
