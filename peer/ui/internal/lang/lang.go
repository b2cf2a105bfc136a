// Package lang gives text in the player's language. As in gettext, the English
// text is the key, and one language is in use in the whole program.
//
// The canvas translates all text that it is given, so a plain sentence or label
// needs no call. Use F or N for text with values in it, and Verbatim for what a
// player wrote. Never build a sentence from parts: word order differs.
package lang

import (
	"cmp"
	"fmt"
	"strings"
	"sync/atomic"
	"unicode"

	"github.com/shunt/shunt/signal/locale"
)

var (
	english = &locale.Catalogue{Tag: locale.English}
	current atomic.Pointer[locale.Catalogue]
)

func catalogue() *locale.Catalogue { return cmp.Or(current.Load(), english) }

// T translates a text, or returns it as it is if the catalogue lacks it.
func T(text string) string { return catalogue().Text(text) }

// F translates a format and fills it in. The values are not translated.
func F(format string, values ...any) string { return fmt.Sprintf(T(format), values...) }

// N is F for a format that depends on a count, which is its first value.
func N(count int, one, other string, more ...any) string {
	return fmt.Sprintf(catalogue().Plural(count, one, other), append([]any{count}, more...)...)
}

// Unicode's marks around text that has a direction of its own.
const (
	Isolate    = "\u2068"
	EndIsolate = "\u2069"
)

// Verbatim marks a name, chat or other text that a player wrote. It is then never
// translated, and if it runs from right to left it does not disturb the line around it.
func Verbatim(text string) string {
	if text == "" {
		return ""
	}
	return Isolate + text + EndIsolate
}

var unmark = strings.NewReplacer(Isolate, "", EndIsolate, "")

// Plain removes the marks of Verbatim.
func Plain(text string) string { return unmark.Replace(text) }

// Current returns the tag of the language in use, such as "de".
func Current() string { return catalogue().Tag }

// Upper returns text in the capitals of the language in use.
func Upper(text string) string {
	if Current() == "tr" {
		return strings.ToUpperSpecial(unicode.TurkishCase, text)
	}
	return strings.ToUpper(strings.ReplaceAll(text, "ß", "ss"))
}
