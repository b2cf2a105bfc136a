//go:build !js

package play

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/shunt/shunt/relay/internal/bundle"
	"github.com/shunt/shunt/relay/internal/page"
	"github.com/shunt/shunt/signal"
)

const hostileName = `"><script>alert(1)</script>`

type fixture struct {
	mux    *http.ServeMux
	status bundle.Status
	paused bool
}

func newFixture() *fixture {
	f, site := &fixture{mux: http.NewServeMux()}, page.NewSite()
	f.mux.HandleFunc("GET /assets/{name}", site.ServeAsset)
	Register(f.mux, Config{
		Site:   site,
		Client: func() bundle.Status { return f.status },
		Built:  func() *bundle.Bundle { return f.status.Bundle },
		Paused: func() bool { return f.paused },
		Find: func(_ *http.Request, code signal.Code) (signal.Listing, error) {
			switch code {
			case "AAAAAA":
				return signal.Listing{Public: true, Name: hostileName}, nil
			case "CCCCCC":
				return signal.Listing{Name: "Secret party"}, nil
			case "DDDDDD":
				return signal.Listing{}, signal.RateLimited.Err()
			}
			return signal.Listing{}, signal.NoSuchRoom.Err()
		},
	})
	return f
}

func (f *fixture) get(path, encoding string) *httptest.ResponseRecorder {
	w, r := httptest.NewRecorder(), httptest.NewRequest(http.MethodGet, path, nil)
	r.Header.Set("Accept-Encoding", encoding)
	f.mux.ServeHTTP(w, r)
	return w
}

func TestEachLinkGetsItsPage(t *testing.T) {
	f := newFixture()
	for path, want := range map[string]struct {
		status int
		words  string
	}{
		"/":            {http.StatusOK, "Public rooms"},
		"/j/AAAAAA":    {http.StatusOK, `og:title" content="Join &#34;&gt;&lt;script&gt;`},
		"/j/CCCCCC":    {http.StatusOK, `og:title" content="Join room CCCCCC`},
		"/j/ccc-ccc).": {http.StatusOK, `data-code="CCCCCC"`},
		"/j/CCCCCC/":   {http.StatusOK, `data-root="../../"`},
		"/j/DDDDDD":    {http.StatusTooManyRequests, "Wait a minute"},
		"/j/EEEEEE":    {http.StatusNotFound, "No room has the code EEEEEE"},
		"/j/EEE":       {http.StatusNotFound, "not a whole invite"},
	} {
		w := f.get(path, "")
		body := w.Body.String()
		if w.Code != want.status || !strings.Contains(body, want.words) || strings.Contains(body, hostileName) || strings.Contains(body, "Secret party") {
			t.Errorf("%s: %d\n%s", path, w.Code, body)
		}
		policy := w.Header().Get("Content-Security-Policy")
		if !strings.HasPrefix(policy, "default-src 'none'") || strings.Contains(policy, "'unsafe-") || w.Header().Get("Cache-Control") != "no-cache" {
			t.Errorf("%s: the headers are %v", path, w.Header())
		}
		for _, link := range regexp.MustCompile(`(?:src|href)="([^"]*\.(?:css|js|svg|png))"`).FindAllStringSubmatch(body, -1) {
			target, _ := (&url.URL{Path: path}).Parse(link[1])
			if got := f.get(target.Path, ""); target.Host != "" || got.Code != http.StatusOK || got.Header().Get("Cache-Control") != page.Forever {
				t.Errorf("%s links to %s, which gives %d", path, target, got.Code)
			}
		}
	}
}

func TestTheClientIsServedUnderItsHashAlone(t *testing.T) {
	f := newFixture()
	status := func() (s clientStatus) {
		if err := json.Unmarshal(f.get("/client/status", "").Body.Bytes(), &s); err != nil {
			t.Fatal(err)
		}
		return s
	}
	f.status.Progress = 0.5
	if got := status(); got != (clientStatus{Progress: 0.5}) {
		t.Errorf("while building: %+v", got)
	}

	var packed bytes.Buffer
	z := gzip.NewWriter(&packed)
	_, _ = z.Write([]byte("the program"))
	_ = z.Close()
	f.status.Bundle = &bundle.Bundle{Hash: "old", Gzip: packed.Bytes(), Brotli: []byte("in Brotli"), Runtime: []byte("the runtime")}
	old := status()
	bodies := map[string]string{"br": "in Brotli", "gzip": packed.String(), "": "the program"}
	for accepted, want := range map[string]string{
		"gzip, deflate, br, zstd": "br", "BR;q=0.5": "br", "gzip, deflate": "gzip", "br;q=0, gzip;q=1.0": "gzip",
		"br ; q=0.000,gzip": "gzip", "": "", "identity": "", "gzip;q=0": "", "brotli, x-gzipped": "", ";;,=": "",
	} {
		w := f.get("/"+old.Wasm, accepted)
		if h := w.Header(); w.Body.String() != bodies[want] || h.Get("Content-Encoding") != want || h.Get("Content-Length") != strconv.Itoa(w.Body.Len()) ||
			h.Get("Content-Type") != "application/wasm" || h.Get("Cache-Control") != page.Forever || h.Get("Vary") != "Accept-Encoding" {
			t.Errorf("accepting %q gives %q with %v", accepted, w.Body, h)
		}
	}
	if old.Size != len(bodies[""]) || !strings.Contains(f.get("/", "").Body.String(), `data-wasm="`+old.Wasm) {
		t.Errorf("the client is said to be %d bytes, or the page does not name it", old.Size)
	}

	f.status.Bundle.Hash = "new"
	if stale, fresh := f.get("/"+old.Runtime, ""), f.get("/"+status().Runtime, ""); stale.Code != http.StatusNotFound || fresh.Body.String() != "the runtime" {
		t.Errorf("after an upgrade, the old address gives %d and the new one %d", stale.Code, fresh.Code)
	}
	fresh := status()
	f.paused = true
	if got := f.get("/"+fresh.Wasm, "gzip").Code; got != http.StatusServiceUnavailable || status().Problem != quotaUsedUp ||
		strings.Contains(f.get("/", "").Body.String(), "data-wasm") {
		t.Errorf("over the cap, the download gives %d", got)
	}
}
