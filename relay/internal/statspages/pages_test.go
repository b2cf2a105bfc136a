//go:build !js

package statspages

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/shunt/shunt/relay/internal/accounts"
	"github.com/shunt/shunt/relay/internal/page"
	"github.com/shunt/shunt/relay/internal/stats"
	"github.com/shunt/shunt/signal"
	"github.com/shunt/shunt/signal/hub"
)

func never(*http.Request) bool { return false }

func serve(tb testing.TB, store *stats.Store, rooms []hub.RoomInfo) func(path string) *httptest.ResponseRecorder {
	names, mux := accounts.Open(accounts.Config{}), http.NewServeMux()
	tb.Cleanup(func() { names.Close() })
	Register(mux, Config{Site: page.NewSite(), Rooms: func() []hub.RoomInfo { return rooms }, Stats: store, Accounts: names, NameEveryone: never})
	return func(path string) *httptest.ResponseRecorder {
		w := httptest.NewRecorder()
		mux.ServeHTTP(w, httptest.NewRequest(http.MethodGet, path, nil))
		return w
	}
}

func room(r signal.PublicRoom, public, alive bool) hub.RoomInfo {
	return hub.RoomInfo{PublicRoom: r, Public: public, Alive: alive, Members: []hub.MemberInfo{{Name: "Ada", Path: "direct"}}}
}

func TestTheListIsFilteredAndOnlyOfLivingPublicRooms(t *testing.T) {
	get := serve(t, nil, []hub.RoomInfo{
		room(signal.PublicRoom{Code: "A", Name: "Friday Night", Mode: "sumo", Players: 2, Game: 1}, true, true),
		room(signal.PublicRoom{Code: "B", Name: "Флот", Mode: "ships", Players: 3, Locked: true, Game: 1}, true, true),
		room(signal.PublicRoom{Code: "C", Mode: "sumo", Players: 4, Capacity: 4, Game: 2}, true, true),
		room(signal.PublicRoom{Code: "PRIVATE", Players: 9}, false, true),
		room(signal.PublicRoom{Code: "DEAD", Players: 9}, true, false),
	})
	for query, want := range map[string]signal.Code{
		"": "CBA", "mode=SUMO": "CA", "q=+night": "A", "q=флот": "B", "open=1": "A", "game=1": "BA", "limit=2": "CB", "q=nothing": "",
	} {
		var rooms []signal.PublicRoom
		var got signal.Code
		err := json.Unmarshal(get("/api/rooms?"+query).Body.Bytes(), &rooms)
		for _, r := range rooms {
			got += r.Code
		}
		if err != nil || rooms == nil || got != want {
			t.Errorf("%q: got %q, %v", query, got, err)
		}
	}
	for _, query := range []string{"limit=-1", "limit=1e99", "game=x", "open=maybe"} {
		if w := get("/api/rooms?" + query); w.Code != http.StatusBadRequest {
			t.Errorf("%q: status %d", query, w.Code)
		}
	}
}

func TestTheDoctorsTrialRoomIsNotShownAsPlay(t *testing.T) {
	store, trial := stats.Open(stats.Config{}), room(signal.PublicRoom{}, false, true)
	defer store.Close()
	trial.Trial = true
	var got struct{ Now live }
	body := serve(t, store, []hub.RoomInfo{trial, room(signal.PublicRoom{}, false, true)})("/api/stats").Body.Bytes()
	if err := json.Unmarshal(body, &got); err != nil || got.Now.Rooms != 1 || got.Now.Players != 1 {
		t.Errorf("now: %+v, %v", got.Now, err)
	}
}

func TestWithoutItsDatabaseThePageStillShowsWhoPlays(t *testing.T) {
	inTheWay := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(inTheWay, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	store := stats.Open(stats.Config{Path: filepath.Join(inTheWay, "stats.db")})
	defer store.Close()
	get := serve(t, store, []hub.RoomInfo{room(signal.PublicRoom{}, true, true)})
	if body := get("/stats").Body.String(); !strings.Contains(body, "cannot be read") || !strings.Contains(body, "Ada") || strings.Contains(body, inTheWay) {
		t.Errorf("the page says %s", body)
	}
	for _, path := range []string{"/api/stats", "/players/" + signal.Key{1}.String()} {
		if w := get(path); w.Code != http.StatusServiceUnavailable {
			t.Errorf("%s: status %d", path, w.Code)
		}
	}
}

func TestAnAxisEndsAtARoundNumber(t *testing.T) {
	for peak, want := range map[int64]int64{0: 2, 7: 8, 101: 200} {
		if got := axisTop(peak); got != want {
			t.Errorf("for %d it ends at %d, want %d", peak, got, want)
		}
	}
}
