//go:build !js

package play

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/shunt/shunt/relay/internal/bundle"
	"github.com/shunt/shunt/relay/internal/page"
	"github.com/shunt/shunt/signal"
	"github.com/shunt/shunt/signal/locale"
)

func getIn(target, accepted string) *httptest.ResponseRecorder {
	mux := http.NewServeMux()
	Register(mux, Config{
		Site: page.NewSite(), Built: func() *bundle.Bundle { return nil },
		Find: func(*http.Request, signal.Code) (signal.Listing, error) { return signal.Listing{}, nil },
	})
	r, w := httptest.NewRequest(http.MethodGet, target, nil), httptest.NewRecorder()
	r.Header.Set("Accept-Language", accepted)
	mux.ServeHTTP(w, r)
	return w
}

func TestPagesFollowTheBrowsersLanguage(t *testing.T) {
	for _, test := range []struct{ target, accepted, tag, text string }{
		{"/j/K7M2XQ", "nl, en;q=0.5, de-CH;q=0.8", "de", "Dein Name"},
		{"/j/K7M2XQ", "zh-CN,zh;q=0.9", "zh-Hans", "你的名字"},
		{"/j/K7M2XQ", "\";;=", "en", "Your name"},
		{"/j/K7M2XQ?lang=ru", "de", "ru", "Твоё имя"},
		{"/j/K7", "es-MX", "es", "Abrir el juego"},
	} {
		w := getIn(test.target, test.accepted)
		if body := w.Body.String(); !strings.Contains(body, `<html lang="`+test.tag+`">`) || !strings.Contains(body, test.text) || w.Header().Get("Vary") != "Accept-Language" {
			t.Errorf("%s in %q gives %v and %s", test.target, test.accepted, w.Header(), body)
		}
	}
}

func TestABrowserCanFetchACatalogue(t *testing.T) {
	var c locale.Catalogue
	if err := json.Unmarshal(getIn("/client/catalogue?lang=pl", "de").Body.Bytes(), &c); err != nil || c.Plural(5, "%d point", "%d points") != "%d punktów" {
		t.Errorf("got %q: %v", c.Tag, err)
	}
}
