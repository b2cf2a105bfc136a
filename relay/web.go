//go:build !js

package relay

import (
	"context"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/shunt/shunt/relay/internal/bundle"
	"github.com/shunt/shunt/relay/internal/page"
	"github.com/shunt/shunt/relay/internal/play"
	"github.com/shunt/shunt/relay/internal/portmux"
	"github.com/shunt/shunt/relay/internal/statspages"
	"github.com/shunt/shunt/signal"
)

const (
	requestTimeout = 10 * time.Second
	idleTimeout    = 30 * time.Second
	// responseTimeout bounds how long a client that reads slowly keeps a response in memory.
	responseTimeout = 30 * time.Second
	// downloadTimeout is enough for the browser game at 100 kbit/s. All clients share one copy in memory.
	downloadTimeout = 10 * time.Minute
	maxHeader       = 16 << 10 // bytes
	maxBody         = 64 << 10 // bytes
)

func (s *Server) routes() http.Handler {
	site, mux := page.NewSite(), http.NewServeMux()
	if s.node != nil {
		site.Peers = s.node.Peers
	}
	// A tunnel may get a new name while a page is open.
	site.MayMove = s.cfg.Embedded
	s.browserGame = bundle.New(bundle.Source{}, s.log)
	s.onClose(s.browserGame.Close)
	play.Register(mux, play.Config{Site: site, Client: s.browserGame.Need, Built: s.browserGame.Built, Find: s.findRoom, Paused: s.meter.capped.Load})
	statspages.Register(mux, statspages.Config{Site: site, Rooms: s.rooms, Stats: s.stats, Accounts: s.accounts, NameEveryone: s.namesEveryone})
	s.routePhones(mux, site)
	mux.Handle("GET /ws", s.hub)
	mux.HandleFunc("GET /assets/{name}", site.ServeAsset)
	mux.HandleFunc("GET /healthz", s.health)
	mux.Handle("GET /metrics", s.metrics())
	mux.HandleFunc("GET /", func(w http.ResponseWriter, r *http.Request) {
		site.Problem(w, r, http.StatusNotFound, "There is no such page", "An invite link ends in /j/ and a code of six letters and digits.")
	})
	return s.restrict(site, s.rateLimit(mux))
}

func (s *Server) serveWeb() {
	handler := s.secureHTTP(s.routes())
	if s.certs != nil {
		handler = s.certs.Challenges(handler)
	}
	s.serveHTTP(s.mux, handler)
}

// serveHTTP serves l until the relay closes, and then waits for its handlers.
func (s *Server) serveHTTP(l net.Listener, handler http.Handler) {
	var serving, conns sync.WaitGroup
	server := &http.Server{
		Handler:        http.MaxBytesHandler(handler, maxBody),
		ReadTimeout:    requestTimeout,
		WriteTimeout:   responseTimeout,
		IdleTimeout:    idleTimeout,
		MaxHeaderBytes: maxHeader,
		ErrorLog:       slog.NewLogLogger(s.log.Handler(), slog.LevelWarn),
		ConnContext: func(ctx context.Context, conn net.Conn) context.Context {
			if portmux.Secure(conn) {
				return context.WithValue(ctx, secureKey{}, true)
			}
			return ctx
		},
		ConnState: func(_ net.Conn, state http.ConnState) {
			switch state {
			case http.StateNew:
				conns.Add(1)
			case http.StateHijacked, http.StateClosed:
				conns.Done()
			}
		},
	}
	serving.Go(func() { _ = server.Serve(l) }) // it ends only when closed
	s.onClose(func() {
		_ = l.Close()
		serving.Wait()
		_ = server.Close()
		conns.Wait()
	})
}

// secureHTTP sets the security headers of every response. With TLS, it sends other machines from HTTP to HTTPS.
func (s *Server) secureHTTP(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Referrer-Policy", "no-referrer")
		from := parseIP(r.RemoteAddr)
		if s.certs != nil && !secure(r) && !s.machine.has(from) && !containsIP(s.cfg.TrustedProxies, from) && r.URL.Path != "/healthz" {
			http.Redirect(w, r, s.URL()+r.URL.RequestURI(), http.StatusTemporaryRedirect)
			return
		}
		if isDownload(r) {
			_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(downloadTimeout)) // fails only if the client has gone
		}
		next.ServeHTTP(w, r)
	})
}

func (s *Server) findRoom(r *http.Request, code signal.Code) (signal.Listing, error) {
	if only, outside := s.onlyRoom(r); outside && code != only {
		return signal.Listing{}, signal.NoSuchRoom.Err()
	}
	room, err := s.hub.LookUp(clientAddr(r, s.cfg.TrustedProxies), code)
	return signal.Listing{Public: room.Public, Name: room.Name}, err
}

// namesEveryone reports whether the statistics name all players to a request.
func (s *Server) namesEveryone(r *http.Request) bool {
	_, outside := s.onlyRoom(r)
	ownNetwork := !outside && !forwarded(r) && !public(parseIP(r.RemoteAddr))
	return s.cfg.NameEveryone || s.cfg.Embedded && ownNetwork
}
