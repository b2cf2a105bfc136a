//go:build !js

package relay

import (
	"net/http"
	"path"
	"strings"
	"time"

	"github.com/shunt/shunt/relay/internal/limit"
)

// What one address may ask for. A house of sixteen makes about 70 requests a second
// while the browser game is being built, then downloads it sixteen times, and asks
// for 8 lists a second if all of them watch the statistics.
const (
	requestBurst  = 500
	requestEvery  = 4 * time.Millisecond
	downloadBurst = 48
	downloadEvery = 10 * time.Second
	listBurst     = 200
	listEvery     = 50 * time.Millisecond
	// listBytes of an answer count as one more list, since its cost grows with the relay.
	listBytes = 32 << 10
)

func download(r *http.Request) bool { return path.Ext(r.URL.Path) == ".wasm" }

// list reports a request whose answer is made from the rooms or the statistics.
func list(r *http.Request) bool {
	return r.URL.Path == "/stats" || strings.HasPrefix(r.URL.Path, "/api/") || strings.HasPrefix(r.URL.Path, "/players/")
}

// ration limits each stranger's requests. Signaling has limits of its own.
func (s *Server) ration(next http.Handler) http.Handler {
	if s.cfg.MaxPerIP == NoLimit {
		return next
	}
	requests := limit.NewByAddress(requestBurst, requestEvery)
	downloads := limit.NewByAddress(downloadBurst, downloadEvery)
	lists := limit.NewByAddress(listBurst, listEvery)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/ws" || s.local(r) {
			next.ServeHTTP(w, r)
			return
		}
		from, allowance := clientAddr(r, s.cfg.TrustedProxies), requests
		switch {
		case download(r):
			allowance = downloads
		case list(r):
			allowance, w = lists, &weighed{ResponseWriter: w, charge: func(n int) { lists.Charge(from, n) }}
		}
		if !allowance.Allow(from) {
			w.Header().Set("Retry-After", "10")
			http.Error(w, "Too many requests came from your address. Wait a little and try again.", http.StatusTooManyRequests)
			return
		}
		next.ServeHTTP(w, r)
	})
}

// weighed charges for each listBytes of an answer, as it is written.
type weighed struct {
	http.ResponseWriter
	charge func(n int)
	unpaid int // bytes
}

func (w *weighed) Write(data []byte) (int, error) {
	if w.unpaid += len(data); w.unpaid >= listBytes {
		w.charge(w.unpaid / listBytes)
		w.unpaid %= listBytes
	}
	return w.ResponseWriter.Write(data)
}
