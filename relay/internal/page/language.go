//go:build !js

package page

import (
	"net/http"

	"golang.org/x/text/language"

	"github.com/shunt/shunt/signal/locale"
)

// maxAcceptLanguage is the most bytes of that header that are read.
const maxAcceptLanguage = 1000

// Language returns the catalogue that ?lang= names, or else the one that the browser prefers.
func Language(r *http.Request) *locale.Catalogue {
	wanted := []string{r.URL.Query().Get("lang")}
	if header := r.Header.Get("Accept-Language"); len(header) <= maxAcceptLanguage {
		accepted, _, _ := language.ParseAcceptLanguage(header) // a bad header gives none
		for _, tag := range accepted {
			wanted = append(wanted, tag.String())
		}
	}
	return locale.Load(wanted...)
}
