//go:build !js

package play

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"github.com/shunt/shunt/signal/locale"
)

// serveCatalogue sends one language's translations, which the game's download leaves out.
func serveCatalogue(w http.ResponseWriter, r *http.Request) {
	data, _ := json.Marshal(locale.Load(r.URL.Query().Get("lang"))) // strings and numbers always encode
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-cache")
	w.Header().Set("ETag", fmt.Sprintf(`"%.8x"`, sha256.Sum256(data)))
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(data))
}
