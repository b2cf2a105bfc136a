package lang

import (
	"fmt"
	"regexp"
	"strings"
)

var verb = regexp.MustCompile(`%(\[\d\])?[.\d]*[a-z]`)

// leastOpening is the bytes that a format must have before its first value. With fewer it would match by chance.
const leastOpening = 10

// Filled is T for a sentence that may have its values filled in already, as an error from a relay
// has. It finds the format by its fixed words. A value may be such a sentence in turn.
func Filled(text string) string {
	c := catalogue()
	if !strings.HasSuffix(text, ".") { // Only sentences: a value may be a name or a path.
		return text
	}
	if c.Messages[text] != nil {
		return c.Text(text)
	}
	var best string
	var values []any
	for format := range c.Messages {
		opening, _, found := strings.Cut(format, "%")
		if !found || len(opening) < leastOpening || len(format) <= len(best) || !strings.HasPrefix(text, opening) {
			continue
		}
		words := verb.Split(format, -1)
		for i := range words {
			words[i] = regexp.QuoteMeta(words[i])
		}
		pattern, err := regexp.Compile("^" + strings.Join(words, "(.*?)") + "$")
		if err != nil {
			continue
		}
		if match := pattern.FindStringSubmatch(text); match != nil {
			best, values = format, nil
			for _, value := range match[1:] {
				values = append(values, Filled(value))
			}
		}
	}
	if best == "" {
		return text
	}
	return fmt.Sprintf(verb.ReplaceAllString(c.Text(best), "%${1}s"), values...)
}
