//go:build !js

package relay

import (
	"bytes"
	"database/sql"
	"encoding/json"
	"errors"
	"html"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/shunt/shunt/relay/internal/stats"
	"github.com/shunt/shunt/signal"
)

func getPage(t *testing.T, url string) (int, string) {
	t.Helper()
	resp, err := http.Get(url)
	must(t, err)
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	must(t, err)
	return resp.StatusCode, string(body)
}

func awaitTotals(t *testing.T, s *Server, want stats.Totals) {
	t.Helper()
	var got stats.Summary
	for began := time.Now(); got.Totals != want; time.Sleep(20 * time.Millisecond) {
		_, body := getPage(t, s.LocalURL()+"/api/stats")
		must(t, json.Unmarshal([]byte(body), &got))
		if time.Since(began) > patience {
			t.Fatalf("the totals are %+v, want %+v", got.Totals, want)
		}
	}
}

func TestStatisticsCountOnceAcrossARestartAndKeepSecrets(t *testing.T) {
	const password = "correct horse"
	var log bytes.Buffer
	cfg := Config{DataDir: t.TempDir(), Logger: slog.New(slog.NewTextHandler(&log, &slog.HandlerOptions{Level: slog.LevelDebug}))}
	s := start(t, cfg)
	ada, bob := player(s, "Ada"), player(s, "Bob")
	ada.Password, bob.Password = password, password
	host := open(t, ada, signal.Listing{Name: "Secret plans"})
	guest := join(t, bob, host)
	knockout := signal.Report{Tick: 9, Knockout: &signal.Knockout{Victim: signal.Actor{Player: guest.Self()}, By: &signal.Actor{Player: host.Self()}}}
	guest.Send(host.Self(), make([]byte, 77))
	host.Report(knockout)
	host.Report(signal.Report{Tick: 10, Traffic: &signal.Traffic{In: 1, Out: 2}})
	want := stats.Totals{Rooms: 1, Joins: 2, Knockouts: 1, BytesIn: 1, BytesOut: 2, Relayed: 77}
	awaitTotals(t, s, want)
	for _, path := range []string{"/stats", "/api/stats", "/api/rooms", "/players/" + host.Self().Key.String()} {
		status, body := getPage(t, s.LocalURL()+path)
		for _, secret := range []string{string(host.Room().Invite.Code), "Secret plans", "127.0.0.1", password, "Ada", "Bob", guest.Self().Key.String()} {
			if status != http.StatusOK || strings.Contains(body, secret) {
				t.Errorf("%s has status %d, or shows %q", path, status, secret)
			}
		}
	}

	must(t, s.Close())
	cfg.Listen = strings.TrimPrefix(s.LocalURL(), "http://")
	s = start(t, cfg)
	host.Report(knockout)
	for began := time.Now(); s.hub.Counts().Players < 2 || !guest.Stats().Online || !host.Stats().Online; time.Sleep(10 * time.Millisecond) {
		if time.Since(began) > patience {
			t.Fatal("the room did not come back")
		}
	}
	guest.Leave()
	host.Leave()
	want.Leaves, want.RoomsClosed = 2, 1
	awaitTotals(t, s, want)

	must(t, s.Close())
	files, _ := filepath.Glob(filepath.Join(cfg.DataDir, "*"))
	for _, name := range files {
		if data, _ := os.ReadFile(name); bytes.Contains(append(data, log.Bytes()...), []byte(password)) {
			t.Errorf("the password is in %s or the log", name)
		}
	}
}

func TestAnAccountIsReservedMovedAndDeleted(t *testing.T) {
	s, ctx := start(t, Config{}), t.Context()
	ada, phone := player(s, "Ada"), player(s, "Аdа")
	account, err := signal.ReserveName(ctx, ada, "Ada")
	must(t, err)
	host := open(t, ada, signal.Listing{Public: true})
	c, err := signal.Join(ctx, phone, host.Room().Invite.Code)
	refused(t, signal.NameReserved, c, err)
	if rooms, err := signal.ListRooms(ctx, s.LocalURL(), signal.RoomFilter{Search: "ada", Open: true}); err != nil || len(rooms) != 1 || rooms[0].Name != "Ada's room" {
		t.Errorf("the list is %+v, %v", rooms, err)
	}

	code, err := signal.OfferLink(ctx, ada)
	must(t, err)
	id, moved, err := signal.RedeemLink(ctx, phone, " "+strings.ToLower(strings.ReplaceAll(code, "-", " ")))
	if err != nil || id.Player() != ada.Identity.Player() || moved.Name != "Ada" {
		t.Fatalf("the link gave %v, %+v, %v", id, moved, err)
	}
	if _, _, err := signal.RedeemLink(ctx, phone, code); signal.ReasonOf(err) != signal.BadLinkCode {
		t.Errorf("a used link gave %v", err)
	}
	if status, body := getPage(t, account.Profile); status != http.StatusOK || !strings.Contains(body, "This name is reserved") {
		t.Errorf("the profile has status %d: %s", status, body)
	}

	host.Leave()
	must(t, signal.DeleteAccount(ctx, ada))
	if status, _ := getPage(t, account.Profile); status != http.StatusNotFound {
		t.Errorf("the deleted profile has status %d", status)
	}
	if account, err := signal.LookUpAccount(ctx, ada); err != nil || account.Name != "" {
		t.Errorf("the deleted account is %+v, %v", account, err)
	}
	open(t, phone, signal.Listing{})
}

// awaitText waits until the pages at some paths, taken together, have all of want and none of unwanted.
func awaitText(t *testing.T, s *Server, paths, want, unwanted []string) {
	t.Helper()
	for began := time.Now(); ; time.Sleep(20 * time.Millisecond) {
		var text string
		for _, path := range paths {
			_, body := getPage(t, s.LocalURL()+path)
			text += html.UnescapeString(body)
		}
		has := func(word string) bool { return strings.Contains(text, word) }
		if !slices.ContainsFunc(unwanted, has) && !slices.ContainsFunc(want, func(word string) bool { return !has(word) }) {
			return
		}
		if time.Since(began) > patience {
			t.Fatalf("want %q and not %q in %s", want, unwanted, text)
		}
	}
}

func reportRound(host *signal.Client, tick uint32, players ...*signal.Client) {
	var round signal.Round
	for seat, c := range players {
		round.Scores = append(round.Scores, signal.Score{Actor: signal.Actor{Seat: uint8(seat), Player: c.Self()}, Won: true})
	}
	host.Report(signal.Report{Tick: tick, Round: &round})
}

func TestAnAccountDeletedFromInsideItsRoomStaysDeleted(t *testing.T) {
	s, ctx := start(t, Config{}), t.Context()
	ada, pages := player(s, "Ada"), []string{"/stats", "/api/stats", "/api/rooms"}
	if account, err := signal.LookUpAccount(ctx, ada); err != nil || account.Profile != "" {
		t.Errorf("before there is a profile, the account is %+v, %v", account, err)
	}
	account, err := signal.ReserveName(ctx, ada, "Ada")
	must(t, err)
	host := open(t, ada, signal.Listing{Public: true, Name: "Ada's room"})
	guest := join(t, player(s, "Bob"), host)
	reportRound(host, 1, guest) // Ada has no seat
	awaitText(t, s, pages, []string{`"room":"Ada's room"`}, nil)

	must(t, signal.DeleteAccount(ctx, ada))
	reportRound(host, 2, host, guest)
	awaitTotals(t, s, stats.Totals{Rooms: 1, Joins: 2, Rounds: 2})
	awaitText(t, s, pages, []string{"Somebody's room", "Bob"}, []string{"Ada", host.Self().Key.String()})
	if status, _ := getPage(t, account.Profile); status != http.StatusNotFound {
		t.Errorf("the profile has status %d", status)
	}
}

func TestWithAnyDatabaseLockedNothingIsDeleted(t *testing.T) {
	cfg := Config{DataDir: t.TempDir()}
	s, ctx := start(t, cfg), t.Context()
	ada := player(s, "Ada")
	_, err := signal.ReserveName(ctx, ada, "Ada")
	must(t, err)
	host, err := signal.OpenLasting(ctx, ada, "", signal.Listing{})
	must(t, err)
	defer host.Close()
	reportRound(host, 1, host)
	awaitTotals(t, s, stats.Totals{Rooms: 1, Joins: 1, Rounds: 1})
	for _, name := range []string{"stats.db", "accounts.db", "holds.db"} {
		db, err := sql.Open("sqlite", filepath.Join(cfg.DataDir, name)+"?_txlock=immediate&_pragma=busy_timeout(5000)")
		must(t, err)
		lock, err := db.Begin()
		must(t, err)
		if err := signal.DeleteAccount(ctx, ada); signal.ReasonOf(err) != signal.RelayUnavailable {
			t.Errorf("with %s locked, deleting gave %v", name, err)
		}
		must(t, errors.Join(lock.Rollback(), db.Close()))
		awaitText(t, s, []string{"/players/" + host.Self().Key.String()}, []string{"This name is reserved", `id="wins">1<`}, nil)
		if _, held := s.holds.Keeper(host.Room().Invite.Code); !held {
			t.Errorf("with %s locked, the room's code was freed", name)
		}
	}
}

func TestOnlyPlayersWhoChoseToBeSeenAreNamed(t *testing.T) {
	for name, cfg := range map[string]Config{"default": {}, "operator": {NameEveryone: true}, "built in": {Embedded: true}} {
		t.Run(name, func(t *testing.T) {
			s := start(t, cfg)
			reserved, seen := player(s, "Reserved"), player(s, "InPublic")
			_, err := signal.ReserveName(t.Context(), reserved, reserved.Name)
			must(t, err)
			open(t, seen, signal.Listing{Public: true}).Leave()
			seen.Name = "InPrivate"
			host := open(t, reserved, signal.Listing{})
			hidden := join(t, player(s, "Unlisted"), host)
			reportRound(host, 1, host, hidden, join(t, seen, host))
			awaitTotals(t, s, stats.Totals{Rooms: 2, RoomsClosed: 1, Joins: 4, Leaves: 1, Rounds: 1})
			pages, private := []string{"/stats", "/api/stats", "/players/" + host.Self().Key.String()}, []string{"Unlisted", "InPrivate", hidden.Self().Key.String()}
			if name == "default" {
				awaitText(t, s, pages, []string{"Reserved", "InPublic", "Anonymous"}, private)
			} else {
				awaitText(t, s, pages, private, []string{"Anonymous"})
			}
			stranger, proxied := httptest.NewRequest(http.MethodGet, "/stats", nil), httptest.NewRequest(http.MethodGet, "/stats", nil)
			proxied.RemoteAddr, proxied.Header["X-Forwarded-For"] = "127.0.0.1:1", []string{"192.0.2.1"}
			if s.namesEveryone(stranger) != cfg.NameEveryone || s.namesEveryone(proxied) != cfg.NameEveryone {
				t.Error("a visitor from the internet sees the wrong names")
			}
		})
	}
}

func TestWithAnEmptyAccountsFileNobodyIsNamedAndTheOperatorIsTold(t *testing.T) {
	cfg := Config{DataDir: t.TempDir()}
	must(t, os.WriteFile(filepath.Join(cfg.DataDir, "accounts.db"), nil, 0o600))
	s := start(t, cfg)
	if status, body := getPage(t, s.LocalURL()+"/healthz"); status != http.StatusServiceUnavailable || !strings.Contains(body, "reserved names") {
		t.Errorf("the check gave %d: %s", status, body)
	}
	if name := open(t, player(s, "Bob"), signal.Listing{}).Room().Members[0].Name; name != "" {
		t.Errorf("the host plays as %q", name)
	}
	awaitText(t, s, []string{"/stats", "/metrics"}, []string{"reserved names cannot be read", "shunt_names_loaded 0", "shunt_holds_loaded 1"}, nil)
}
