//go:build !js

// Package statspages serves a relay's list of public rooms, its statistics and
// players' profiles. It shows no address and no private room's code.
package statspages

import (
	"context"
	"embed"
	"encoding/json"
	"html/template"
	"net/http"
	"sync"
	"time"

	"github.com/shunt/shunt/relay/internal/accounts"
	"github.com/shunt/shunt/relay/internal/page"
	"github.com/shunt/shunt/relay/internal/stats"
	"github.com/shunt/shunt/signal/hub"
)

// readWithin is how long a page waits for a slow database.
const readWithin = 2 * time.Second

//go:embed *.html assets
var files embed.FS

// Config is what the pages need from the rest of the relay.
type Config struct {
	Site     *page.Site
	Rooms    func() []hub.RoomInfo
	Stats    *stats.Store
	Accounts *accounts.Service
	// NameEveryone reports whether a request may see the names of all players, and
	// not only of those who have reserved a name or played in a public room.
	NameEveryone func(*http.Request) bool
}

type pages struct {
	Config
	templates          *template.Template
	live               cached[*live]
	report, fullReport cached[*report] // the second names everyone
}

func newPages(cfg Config) *pages {
	cfg.Site.AddAssets(files)
	return &pages{Config: cfg, templates: template.Must(template.New("").Funcs(templateFuncs()).ParseFS(files, "*.html"))}
}

// Register adds the routes to mux.
func Register(mux *http.ServeMux, cfg Config) {
	p := newPages(cfg)
	mux.HandleFunc("GET /api/rooms", p.roomsJSON)
	mux.HandleFunc("GET /api/stats", p.statsJSON)
	mux.HandleFunc("GET /stats", p.statsPage)
	mux.HandleFunc("GET /players/{key}", p.profilePage)
}

// cached reuses a value for 20 times as long as it took to make, and a second at
// most. So a quiet relay shows current figures, and a busy one spends a limited
// share of a core on its pages, however many visitors it has.
type cached[T any] struct {
	mu    sync.Mutex
	value T
	until time.Time
}

func (c *cached[T]) get(build func() T) T {
	const reuse, longest = 20, time.Second
	c.mu.Lock()
	defer c.mu.Unlock()
	if began := time.Now(); !began.Before(c.until) {
		c.value = build()
		c.until = time.Now().Add(min(reuse*time.Since(began), longest))
	}
	return c.value
}

func readContext() (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.Background(), readWithin)
}

func beginJSON(w http.ResponseWriter, status int) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("Access-Control-Allow-Origin", "*") // it is public, and other relays' games list it
	w.WriteHeader(status)
}

func writeJSON[T any](w http.ResponseWriter, status int, value T) {
	beginJSON(w, status)
	_ = json.NewEncoder(w).Encode(value) // the visitor may have gone
}

func writePage[T any](p *pages, w http.ResponseWriter, r *http.Request, name string, view T, doc page.Page) {
	doc.Assets = []string{"stats.css", "stats.js"}
	page.Write(p.Site, w, r, http.StatusOK, doc, p.templates.Lookup(name), view)
}
