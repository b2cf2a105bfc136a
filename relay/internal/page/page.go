//go:build !js

// Package page gives all of the relay's pages one frame, one style and one
// Content-Security-Policy, and serves their files under content hashes.
package page

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"errors"
	"fmt"
	"html/template"
	"io/fs"
	"net/http"
	"net/url"
	"path"
	"strings"

	"github.com/shunt/shunt/signal/locale"
)

// Forever is the Cache-Control of whatever has a content hash in its address.
const Forever = "public, max-age=31536000, immutable"

//go:embed frame.html assets
var files embed.FS

// Page is one document. Its policy allows no inline script or style, style
// attributes included.
type Page struct {
	// Title and Description are also what chat programs show for a link.
	Title, Description string
	// Assets names files given to AddAssets: ".css" is linked and ".js" run deferred.
	Assets []string
	// Bare leaves out the header with the relay's links, and the <main> around the body.
	Bare bool
	// Catalogue is the language that the page is written in. Nil is English.
	*locale.Catalogue
}

// Site renders pages and serves /assets/.
type Site struct {
	// Peers, if set, lists the base URLs of the other relays that the game may connect to.
	Peers func() []string
	// MayMove lets the game connect to any address, since this relay may get a new one.
	MayMove bool

	frame  *template.Template
	hashed map[string]string // from a file's name to the name it is served under
	assets map[string][]byte // by served name
}

// NewSite returns a site with the shared style.
func NewSite() *Site {
	s := &Site{
		frame:  template.Must(template.ParseFS(files, "frame.html")),
		hashed: map[string]string{},
		assets: map[string][]byte{},
	}
	s.AddAssets(files)
	return s
}

// AddAssets takes the files of an embedded folder named "assets". It must not be
// called once the site is serving.
func (s *Site) AddAssets(from embed.FS) {
	paths, _ := fs.Glob(from, "assets/*") // the pattern is valid
	for _, p := range paths {
		data, _ := from.ReadFile(p) // an embedded file can always be read
		s.AddAsset(path.Base(p), data)
	}
}

// AddAsset is AddAssets for one file.
func (s *Site) AddAsset(name string, data []byte) {
	sum := sha256.Sum256(data)
	s.hashed[name] = hex.EncodeToString(sum[:6]) + "-" + name
	s.assets[s.hashed[name]] = data
}

// Root is the relative address of the relay's front page, ending in a slash. Links
// start with it, so that they hold when a proxy serves the relay under a prefix.
func Root(r *http.Request) string {
	if depth := strings.Count(r.URL.EscapedPath(), "/") - 1; depth > 0 {
		return strings.Repeat("../", depth)
	}
	return "./"
}

// Asset is the address of a file given to AddAssets, as seen from r's page.
func (s *Site) Asset(r *http.Request, name string) string {
	return Root(r) + "assets/" + s.hashed[name]
}

// ServeAsset serves the route "/assets/{name}".
func (s *Site) ServeAsset(w http.ResponseWriter, r *http.Request) {
	name := r.PathValue("name")
	data, ok := s.assets[name]
	if !ok {
		http.NotFound(w, r)
		return
	}
	// The mime package would ask the Windows registry, which is often wrong about scripts.
	w.Header().Set("Content-Type", map[string]string{
		".css": "text/css; charset=utf-8",
		".js":  "text/javascript; charset=utf-8",
		".svg": "image/svg+xml",
		".png": "image/png",
	}[path.Ext(name)])
	w.Header().Set("Cache-Control", Forever)
	_, _ = w.Write(data) // the visitor may have gone
}

// Write sends a page, whose <body> is what a template makes of data.
func Write[T any](s *Site, w http.ResponseWriter, r *http.Request, status int, p Page, body *template.Template, data T) {
	if p.Catalogue == nil {
		p.Catalogue = &locale.Catalogue{Tag: locale.English}
	}
	view := struct {
		Page
		Body            template.HTML
		Root, Icon      string
		Styles, Scripts []string
	}{Page: p, Root: Root(r), Icon: s.Asset(r, "icon.svg"), Styles: []string{s.Asset(r, "shunt.css")}}
	for _, name := range p.Assets {
		if path.Ext(name) == ".css" {
			view.Styles = append(view.Styles, s.Asset(r, name))
		} else {
			view.Scripts = append(view.Scripts, s.Asset(r, name))
		}
	}
	var inner, out bytes.Buffer
	err := body.Execute(&inner, data)
	view.Body = template.HTML(inner.String())
	if errors.Join(err, s.frame.ExecuteTemplate(&out, "frame", view)) != nil {
		http.Error(w, "The page could not be made.", http.StatusInternalServerError)
		return
	}
	h := w.Header()
	h.Set("Content-Type", "text/html; charset=utf-8")
	h.Set("Cache-Control", "no-cache")
	h.Add("Vary", "Accept-Language")
	h.Set("Content-Security-Policy", policy(s.hosts(r)))
	w.WriteHeader(status)
	_, _ = w.Write(out.Bytes()) // the visitor may have gone
}

// Problem sends a page that says what is wrong and what to do about it.
func (s *Site) Problem(w http.ResponseWriter, r *http.Request, status int, title, advice string) {
	s.ProblemIn(&locale.Catalogue{Tag: locale.English}, w, r, status, title, advice)
}

// ProblemIn is Problem, translated.
func (s *Site) ProblemIn(c *locale.Catalogue, w http.ResponseWriter, r *http.Request, status int, title, advice string) {
	title, advice = c.Text(title), c.Text(advice)
	Write(s, w, r, status, Page{Title: title + " · Shunt", Description: advice, Catalogue: c}, s.frame.Lookup("problem"), struct {
		*locale.Catalogue
		Title, Advice, Root string
	}{c, title, advice, Root(r)})
}

const anyHost = "*:*"

// hosts returns this relay's host[:port], and those of its cluster.
func (s *Site) hosts(r *http.Request) []string {
	if s.MayMove {
		return []string{anyHost}
	}
	hosts := []string{r.Host}
	if s.Peers != nil {
		for _, peer := range s.Peers() {
			if u, err := url.Parse(peer); err == nil {
				hosts = append(hosts, u.Host)
			}
		}
	}
	return hosts
}

// policy allows the relay's own origin, signaling with its cluster, and nothing
// else. Some browsers do not count a WebSocket as 'self'.
func policy(hosts []string) string {
	sockets := ""
	for _, host := range hosts {
		if host == anyHost || host != "" && strings.Trim(strings.ToLower(host), "abcdefghijklmnopqrstuvwxyz0123456789.-:") == "" {
			sockets += fmt.Sprintf(" ws://%s wss://%s", host, host)
		}
	}
	return "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; img-src 'self'; " +
		"worker-src 'self'; connect-src 'self'" + sockets + "; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
}
