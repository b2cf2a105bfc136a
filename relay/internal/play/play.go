//go:build !js

// Package play serves the browser game: the front page, invite pages, and the
// client that they load.
package play

import (
	"embed"
	"fmt"
	"html/template"
	"net/http"
	"strings"

	"github.com/shunt/shunt/relay/internal/bundle"
	"github.com/shunt/shunt/relay/internal/page"
	"github.com/shunt/shunt/signal"
	"github.com/shunt/shunt/signal/locale"
)

const tagline = "Shove your friends' cars off the edge. It plays in the browser, with nothing to install."

//go:embed play.html assets script
var files embed.FS

// scripts are served as one file, which saves a visitor round trips. The first
// has what the others share, and the last starts the game.
var scripts = []string{"page", "language", "tab", "address", "visibility", "clipboard", "files", "keyboard", "compose", "touch", "media", "room-list", "loader"}

// Config is what the pages need from the rest of the relay.
type Config struct {
	Site *page.Site
	// Client starts to build the client if need be. Built does not, since a chat program's preview is no visitor.
	Client func() bundle.Status
	Built  func() *bundle.Bundle
	// Find returns a room's listing, or the error that joining it would give.
	Find func(r *http.Request, code signal.Code) (signal.Listing, error)
	// Paused reports whether downloads have stopped for the month.
	Paused func() bool
}

type pages struct {
	Config
	body *template.Template
}

// Register adds the routes to mux.
func Register(mux *http.ServeMux, cfg Config) {
	var script []byte
	for _, name := range scripts {
		part, _ := files.ReadFile("script/" + name + ".js") // an embedded file can always be read
		script = append(script, part...)
	}
	cfg.Site.AddAsset("play.js", script)
	cfg.Site.AddAssets(files)
	p := &pages{Config: cfg, body: template.Must(template.ParseFS(files, "play.html"))}
	mux.HandleFunc("GET /{$}", p.front)
	mux.HandleFunc("GET /j/{code...}", p.invite)
	mux.HandleFunc("GET /client/status", p.status)
	mux.HandleFunc("GET /client/catalogue", serveCatalogue)
	mux.HandleFunc("GET /client/{hash}/shunt.wasm", p.wasm)
	mux.HandleFunc("GET /client/{hash}/wasm_exec.js", p.runtime)
}

func (p *pages) front(w http.ResponseWriter, r *http.Request) {
	p.game(w, r, "", false, page.Page{Title: "Shunt", Description: page.Language(r).Text(tagline)})
}

func (p *pages) invite(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("X-Robots-Tag", "noindex")
	c := page.Language(r)
	code, err := signal.ParseCode(r.PathValue("code"))
	if err != nil {
		p.Site.ProblemIn(c, w, r, http.StatusNotFound, "That link is not a whole invite",
			"An invite ends in a code of six letters and digits. Ask the host to send the link again, or open the game and type the code.")
		return
	}
	listing, err := p.Find(r, code)
	switch reason := signal.ReasonOf(err); reason {
	case "", signal.RoomShut:
		p.game(w, r, code, reason == signal.RoomShut, preview(c, code, listing))
	case signal.NoSuchRoom, signal.RoomClosed:
		p.Site.ProblemIn(c, w, r, http.StatusNotFound, fmt.Sprintf(c.Text("No room has the code %s"), code),
			"The room has closed, or the code is mistyped. Ask the host for a new link, or open the game and host a room yourself.")
	case signal.RateLimited:
		p.Site.ProblemIn(c, w, r, http.StatusTooManyRequests, "Too many wrong codes", err.Error())
	default:
		p.Site.ProblemIn(c, w, r, http.StatusServiceUnavailable, "The relay cannot take you now", err.Error())
	}
}

// preview tells nothing about a private room, since chat services fetch and keep it.
func preview(c *locale.Catalogue, code signal.Code, listing signal.Listing) page.Page {
	p := page.Page{Title: fmt.Sprintf(c.Text("Join room %s in Shunt"), code), Description: c.Text("You are invited!") + " " + c.Text(tagline)}
	if name := strings.TrimSpace(listing.Name); listing.Public && name != "" {
		p.Title = fmt.Sprintf(c.Text("Join %s in Shunt"), name)
	}
	return p
}

func (p *pages) game(w http.ResponseWriter, r *http.Request, code signal.Code, shut bool, doc page.Page) {
	doc.Catalogue = page.Language(r)
	doc.Bare, doc.Assets = true, []string{"play.css", "name-limit.js", "play.js"}
	page.Write(p.Site, w, r, http.StatusOK, doc, p.body, struct {
		*locale.Catalogue
		Root, Worker string
		Code         signal.Code
		Shut         bool
		MaxName      int
		Client       clientStatus
	}{doc.Catalogue, page.Root(r), p.Site.Asset(r, "timer-worker.js"), code, shut, signal.MaxName, p.known()})
}
