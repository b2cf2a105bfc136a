//go:build !js

package relay

import (
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/synctest"
	"time"
)

func TestOneAddressGetsABoundedShareOfEachKindOfAnswer(t *testing.T) {
	for _, c := range []struct {
		path                string
		size, atOnce, in10s int
	}{
		{"/", 100, requestBurst, requestBurst},
		{"/client/hash/shunt.wasm", 100, downloadBurst, 1},
		{"/stats", 100, listBurst, 200},
		{"/players/key", 100, listBurst, 200},
		{"/api/rooms?limit=10000", 39 * listBytes, listBurst / 40, 5},
	} {
		synctest.Test(t, func(t *testing.T) {
			body := make([]byte, c.size)
			handler := (&Server{}).rateLimit(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(body) }))
			served := func(path, from string) bool {
				w, r := httptest.NewRecorder(), httptest.NewRequest(http.MethodGet, path, nil)
				r.RemoteAddr = from
				handler.ServeHTTP(w, r)
				return w.Code == http.StatusOK
			}
			flood := func() (passed int) {
				for passed < 10_000 && served(c.path, "192.0.2.1:1") {
					passed++
				}
				return passed
			}
			if got := flood(); got != c.atOnce {
				t.Errorf("%s was served %d times at once, want %d", c.path, got, c.atOnce)
			}
			if c.path != "/" && !served("/j/ABCDEF", "192.0.2.1:1") || !served("/ws", "192.0.2.1:1") {
				t.Errorf("too much of %s keeps the address out of games", c.path)
			}
			time.Sleep(10 * time.Second)
			if got := flood(); got != c.in10s {
				t.Errorf("%s was served %d times after 10 s, want %d", c.path, got, c.in10s)
			}
		})
	}
}
