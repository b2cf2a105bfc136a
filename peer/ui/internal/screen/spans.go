package screen

import (
	"strconv"
	"strings"

	"github.com/shunt/shunt/peer/ui/internal/lang"
	"github.com/shunt/shunt/peer/ui/internal/paint"
)

// Spans translates a format such as "%s sank %s" and puts a name, in its own
// colour, at each %s. The rest of the sentence has one colour.
func Spans(format string, colour paint.Colour, names ...Span) []Span {
	const separator = "\x00"
	places := make([]any, len(names))
	for i := range names {
		places[i] = separator + strconv.Itoa(i) + separator
	}
	var spans []Span
	for i, part := range strings.Split(lang.F(format, places...), separator) {
		if place, _ := strconv.Atoi(part); i%2 == 1 {
			spans = append(spans, names[place])
		} else if part != "" {
			spans = append(spans, Span{part, colour})
		}
	}
	return spans
}
