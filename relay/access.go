//go:build !js

package relay

import (
	"context"
	"io"
	"net/http"
	"net/netip"
	"strings"
	"time"

	"golang.org/x/time/rate"

	"github.com/shunt/shunt/relay/internal/pace"
	"github.com/shunt/shunt/relay/internal/page"
	"github.com/shunt/shunt/relay/internal/phones"
	"github.com/shunt/shunt/signal"
)

const (
	// Clients from outside may share a tunnel's address, so wrong codes cannot be
	// limited by address. All their attempts wait in one queue instead.
	tryBurst = 100
	tryEvery = 20 * time.Millisecond
	// maxTryWait is the longest wait in that queue.
	maxTryWait = 10 * time.Second
	proofPath  = "/proof"
)

// Access says how friends reach a relay that runs inside a player's game.
type Access struct {
	// URL is the base of invites.
	URL string
	// Room, once set, is all that the relay serves to visitors from outside: those
	// who come through the tunnel, from a public address, or from Router.
	Room signal.Code
	// Router is the home router, since some put their own address on what they forward.
	Router netip.Addr
	// STUN lists other servers for all players to use, as HOST:PORT.
	STUN []string
	// UDP and TCP, if set, are the public addresses that lead to the relay's TURN and web ports.
	UDP, TCP netip.AddrPort
	// HideAddress hands out no STUN or TURN server, since each would show this machine's address.
	HideAddress bool
	// RoundTrip, if set, sends something to the internet and waits for
	// the answer, which takes IdleRoundTrip on an idle connection. Downloads of the browser
	// game slow down when it takes longer. Without it they have a low, fixed speed.
	RoundTrip     func(context.Context) error
	IdleRoundTrip time.Duration
}

// SetAccess replaces what the relay knows of how it is reached.
func (s *Server) SetAccess(a Access) {
	if old := s.access.Swap(&a); a.Room != old.Room {
		s.browserGame.Need() // from a clone it takes minutes to build, so start before the first guest
	}
}

// onlyRoom reports whether a request comes from outside, and the one room that it may have.
func (s *Server) onlyRoom(r *http.Request) (room signal.Code, outside bool) {
	a, from := s.access.Load(), parseIP(r.RemoteAddr)
	if from == tunnelAddr() || a.Room != "" && (public(from) || from == a.Router) {
		return a.Room, true
	}
	return "", false
}

// restrict leaves visitors from outside only what a guest needs.
func (s *Server) restrict(site *page.Site, next http.Handler) http.Handler {
	tries := rate.NewLimiter(rate.Every(tryEvery), tryBurst)
	pacer := pace.New(func() (func(context.Context) error, time.Duration) {
		a := s.access.Load()
		return a.RoundTrip, a.IdleRoundTrip
	})
	s.onClose(pacer.Close)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		room, outside := s.onlyRoom(r)
		switch path := r.URL.Path; {
		case !outside, room != "" && (path == phones.PagePath || path == phones.SocketPath), strings.HasPrefix(path, "/assets/"):
		case path == proofPath:
			w.Header().Set("Cache-Control", "no-store")
			_, _ = io.WriteString(w, s.proof) // the visitor may have gone
			return
		case strings.HasPrefix(path, "/client/"):
			if isDownload(r) {
				w = pacer.Limit(r.Context(), w)
			}
		case room != "" && (path == "/ws" || strings.HasPrefix(path, "/j/")):
			ctx, cancel := context.WithTimeout(r.Context(), maxTryWait)
			defer cancel()
			if tries.Wait(ctx) != nil {
				http.Error(w, "Too many people are trying codes. Try again in a moment.", http.StatusTooManyRequests)
				return
			}
		default:
			site.Problem(w, r, http.StatusNotFound, "This address needs an invite",
				"It leads to one player's game. Ask them for the whole link, which ends in /j/ and a code.")
			return
		}
		next.ServeHTTP(w, r)
	})
}

// iceURLs adds to the relay's own servers, which only its own network can reach.
func (a *Access) iceURLs(own []string, outside bool) []string {
	if a.HideAddress {
		return nil
	}
	var urls []string
	for _, server := range a.STUN {
		urls = append(urls, "stun:"+server)
	}
	if !outside {
		return append(urls, own...)
	}
	if a.UDP.IsValid() {
		urls = append(urls, "stun:"+a.UDP.String(), "turn:"+a.UDP.String()+"?transport=udp")
	}
	if a.TCP.IsValid() {
		urls = append(urls, "turn:"+a.TCP.String()+"?transport=tcp")
	}
	return urls
}
