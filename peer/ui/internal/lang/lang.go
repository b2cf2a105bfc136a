// Package lang gives text in the player's language. As in gettext, the English
// text is the key, and one language is in use in the whole program.
//
// The canvas translates all text that it is given, so a plain sentence or label
// needs no call. Use F or N for text with values in it, and Verbatim for what a
// player wrote. Never build a sentence from parts: word order differs.
package lang

import (
	"fmt"
	"strings"
	"sync/atomic"
	"unicode"
)

// catalogue is one language's translations.
type catalogue struct {
	tag string
	// messages has each English text's translation, in each plural form.
	messages map[string][]string
	form     func(n int) int
}

// current is nil for English.
var current atomic.Pointer[catalogue]

// T translates a text, or returns it as it is if the catalogue lacks it.
func T(english string) string {
	if c := current.Load(); c != nil && len(c.messages[english]) > 0 {
		return c.messages[english][0]
	}
	return english
}

// F translates a format and fills it in. The values are not translated.
func F(format string, values ...any) string { return fmt.Sprintf(T(format), values...) }

// N is F for a format that depends on a count, which is its first value.
func N(count int, one, other string, more ...any) string {
	format := other
	if c := current.Load(); c != nil && c.form(count) < len(c.messages[one]) {
		format = c.messages[one][c.form(count)]
	} else if count == 1 {
		format = one
	}
	return fmt.Sprintf(format, append([]any{count}, more...)...)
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
func Current() string {
	if c := current.Load(); c != nil {
		return c.tag
	}
	return "en"
}

// Upper returns text in the capitals of the language in use.
func Upper(text string) string {
	if Current() == "tr" {
		return strings.ToUpperSpecial(unicode.TurkishCase, text)
	}
	return strings.ToUpper(strings.ReplaceAll(text, "ß", "ss"))
}
