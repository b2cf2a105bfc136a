//go:build !js

// Package phones serves the page that makes a phone a controller, and passes
// messages between each screen and its phones without reading them.
// docs/phones.md has the protocol.
package phones

import (
	"context"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"html/template"
	"net/http"
	"sync"

	"github.com/coder/websocket"

	"github.com/shunt/shunt/relay/internal/page"
	"github.com/shunt/shunt/signal"
	"github.com/shunt/shunt/signal/locale"
)

// The routes.
const (
	PagePath   = "/phone"
	SocketPath = "/phone/ws"
)

const (
	minSecret = 20 // bytes, so that a code cannot be guessed
	codeBytes = 16
	// maxPhones is the connections to one screen: eight players, and as many that have not timed out yet.
	maxPhones = 16
)

var (
	//go:embed assets
	assets embed.FS
	//go:embed phone.html
	bodyText string
	body     = template.Must(template.New("").Parse(bodyText))
)

// Config is what the service needs from the server around it.
type Config struct {
	Site       *page.Site
	MaxScreens int
	// Screen reports whether a request may open a screen, and the base of the
	// link for its phones: "" for the address that it dialled.
	Screen func(r *http.Request) (base string, ok bool)
}

// Service pairs screens with phones.
type Service struct {
	cfg  Config
	ctx  context.Context
	stop context.CancelFunc

	mu      sync.Mutex
	screens map[string]*screen // by code
	serving sync.WaitGroup     // added to under mu
}

// Register adds the routes to mux.
func Register(mux *http.ServeMux, cfg Config) *Service {
	s := &Service{cfg: cfg, screens: map[string]*screen{}}
	s.ctx, s.stop = context.WithCancel(context.Background())
	cfg.Site.AddAssets(assets)
	mux.HandleFunc("GET "+PagePath, s.page)
	mux.HandleFunc("GET "+SocketPath, s.socket)
	return s
}

// Close ends every connection.
func (s *Service) Close() {
	s.mu.Lock()
	s.stop()
	s.mu.Unlock()
	s.serving.Wait()
}

func (s *Service) page(w http.ResponseWriter, r *http.Request) {
	c := page.Language(r)
	w.Header().Set("X-Robots-Tag", "noindex")
	doc := page.Page{Title: "Shunt", Catalogue: c, Bare: true, Assets: []string{"phone.css", "name-limit.js", "phone-connection.js", "phone.js"}}
	page.Write(s.cfg.Site, w, r, http.StatusOK, doc, body, struct {
		*locale.Catalogue
		MaxName int
	}{c, signal.MaxName})
}

// hello is a connection's first message. A screen sends its secret, and a phone
// the code that it scanned. The code is a hash of the secret, so a phone cannot
// pose as the screen, and a screen keeps its code when the relay restarts.
type hello struct {
	Secret string `json:"secret"`
	Code   string `json:"code"`
}

func codeOf(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return base64.RawURLEncoding.EncodeToString(sum[:codeBytes])
}

func (s *Service) socket(w http.ResponseWriter, r *http.Request) {
	// Any page may connect, since no cookie identifies a client.
	ws, err := websocket.Accept(w, r, &websocket.AcceptOptions{InsecureSkipVerify: true})
	if err != nil {
		return
	}
	c := newConn(s.ctx, ws)
	defer c.close()
	s.mu.Lock()
	if s.ctx.Err() != nil {
		s.mu.Unlock()
		return
	}
	s.serving.Add(1)
	s.mu.Unlock()
	defer s.serving.Done()

	var h hello
	switch first, err := c.read(); {
	case err != nil || json.Unmarshal(first, &h) != nil:
	case len(h.Secret) >= minSecret:
		if base, ok := s.cfg.Screen(r); ok {
			s.serveScreen(c, codeOf(h.Secret), base)
		}
	default:
		s.servePhone(c, h.Code)
	}
}
