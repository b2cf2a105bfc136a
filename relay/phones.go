//go:build !js

package relay

import (
	"log/slog"
	"net/http"

	"golang.org/x/net/netutil"

	"github.com/shunt/shunt/relay/internal/page"
	"github.com/shunt/shunt/relay/internal/phones"
)

const (
	// The screens that may have phones at once, on a relay and inside a game.
	maxScreens, maxEmbeddedScreens = 2000, 32
	// phonePort is tried first, so that one firewall rule serves every run.
	phonePort = 9294
	// maxPhoneConns bounds a PhoneServer's connections. A phone opens up to seven to load its page.
	maxPhoneConns = 128
)

// routePhones serves the phones of players who are in a browser, and so cannot listen themselves.
func (s *Server) routePhones(mux *http.ServeMux, site *page.Site) {
	cfg := phones.Config{Site: site, MaxScreens: maxScreens, Screen: func(r *http.Request) (string, bool) {
		return s.inviteBase(s.origin(r)), !s.meter.capped.Load()
	}}
	if s.cfg.Embedded {
		cfg.MaxScreens = maxEmbeddedScreens
	}
	s.onClose(phones.Register(mux, cfg).Close)
}

// PhoneServer is the part of a relay that lets phones be controllers, and nothing
// else. A game runs one so that its phones need only the local network.
type PhoneServer struct{ s *Server }

// ServePhones starts a PhoneServer on an address. With "", it listens on all
// interfaces, on port 9294 or any free one. Only this machine can be a screen.
func ServePhones(listen string) (*PhoneServer, error) {
	l, err := listenTCP(listen, phonePort)
	if err != nil {
		return nil, err
	}
	s := &Server{log: slog.New(slog.DiscardHandler), webAddr: listenerAddr(l)}
	s.access.Store(new(Access))
	s.machine.readInterfaces()
	site, mux := page.NewSite(), http.NewServeMux()
	mux.HandleFunc("GET /assets/{name}", site.ServeAsset)
	service := phones.Register(mux, phones.Config{Site: site, MaxScreens: maxEmbeddedScreens, Screen: func(r *http.Request) (string, bool) {
		s.machine.readInterfaces() // a laptop may have changed networks
		return s.URL(), s.local(r)
	}})
	s.onClose(service.Close)
	s.serveHTTP(netutil.LimitListener(l, maxPhoneConns), s.secureHTTP(mux))
	return &PhoneServer{s}, nil
}

// LocalURL is the address at which this machine reaches the server.
func (p *PhoneServer) LocalURL() string { return p.s.LocalURL() }

// Close stops the server.
func (p *PhoneServer) Close() error { return p.s.Close() }
