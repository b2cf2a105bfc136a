//go:build !js

package relay

import (
	"net/http"
	"path"
	"strings"
	"time"

	"github.com/shunt/shunt/relay/internal/limit"
)

// Rate limits for one address. Sixteen players in one house make about 70 requests a second
// while the browser game is being built, then download it sixteen times, and ask
// for 8 lists a second if all of them watch the statistics.
const (
	requestBurst     = 500
	requestInterval  = 4 * time.Millisecond
	downloadBurst    = 48
	downloadInterval = 10 * time.Second
	listBurst        = 200
	listInterval     = 50 * time.Millisecond
	// listBytes of a response count as one more list, since its cost grows with the relay.
	listBytes = 32 << 10
)

func isDownload(r *http.Request) bool { return path.Ext(r.URL.Path) == ".wasm" }

// isList reports whether the response is made from the rooms or the statistics.
func isList(r *http.Request) bool {
	return r.URL.Path == "/stats" || strings.HasPrefix(r.URL.Path, "/api/") || strings.HasPrefix(r.URL.Path, "/players/")
}

// rateLimit limits the requests of each address but this machine's. Signaling has limits of its own.
func (s *Server) rateLimit(next http.Handler) http.Handler {
	if s.cfg.MaxPerIP == NoLimit {
		return next
	}
	requests := limit.NewByAddress(requestBurst, requestInterval)
	downloads := limit.NewByAddress(downloadBurst, downloadInterval)
	lists := limit.NewByAddress(listBurst, listInterval)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/ws" || s.local(r) {
			next.ServeHTTP(w, r)
			return
		}
		from, limiter := clientAddr(r, s.cfg.TrustedProxies), requests
		switch {
		case isDownload(r):
			limiter = downloads
		case isList(r):
			limiter, w = lists, &chargingWriter{ResponseWriter: w, charge: func(n int) { lists.Charge(from, n) }}
		}
		if !limiter.Allow(from) {
			w.Header().Set("Retry-After", "10")
			http.Error(w, "Too many requests came from your address. Wait a little and try again.", http.StatusTooManyRequests)
			return
		}
		next.ServeHTTP(w, r)
	})
}

// chargingWriter charges for each listBytes of a response, as it is written.
type chargingWriter struct {
	http.ResponseWriter
	charge    func(n int)
	uncharged int // bytes
}

func (w *chargingWriter) Write(data []byte) (int, error) {
	if w.uncharged += len(data); w.uncharged >= listBytes {
		w.charge(w.uncharged / listBytes)
		w.uncharged %= listBytes
	}
	return w.ResponseWriter.Write(data)
}
