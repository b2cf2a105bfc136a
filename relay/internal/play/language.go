//go:build !js

package play

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	tags "golang.org/x/text/language"

	"github.com/shunt/shunt/signal/locale"
)

// maxAcceptLanguage is the most bytes of that header that are read.
const maxAcceptLanguage = 1000

// language returns the catalogue that ?lang= names, or else the one that the browser prefers.
func language(r *http.Request) *locale.Catalogue {
	wanted := []string{r.URL.Query().Get("lang")}
	if header := r.Header.Get("Accept-Language"); len(header) <= maxAcceptLanguage {
		accepted, _, _ := tags.ParseAcceptLanguage(header) // a bad header gives none
		for _, tag := range accepted {
			wanted = append(wanted, tag.String())
		}
	}
	return locale.Load(wanted...)
}

// serveCatalogue sends one language's translations, which the game's download leaves out.
func serveCatalogue(w http.ResponseWriter, r *http.Request) {
	data, _ := json.Marshal(locale.Load(r.URL.Query().Get("lang"))) // strings and numbers always encode
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-cache")
	w.Header().Set("ETag", fmt.Sprintf(`"%.8x"`, sha256.Sum256(data)))
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(data))
}
