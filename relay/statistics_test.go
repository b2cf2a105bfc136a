//go:build !js

package relay

import (
	"bytes"
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/shunt/shunt/relay/internal/stats"
	"github.com/shunt/shunt/signal"
)

func boardPage(t *testing.T, url string) (int, string) {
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
		_, body := boardPage(t, s.LocalURL()+"/api/stats")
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
		status, body := boardPage(t, s.LocalURL()+path)
		for _, secret := range []string{string(host.Room().Invite.Code), "Secret plans", "127.0.0.1", password} {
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
	if status, body := boardPage(t, account.Profile); status != http.StatusOK || !strings.Contains(body, "This name is reserved") {
		t.Errorf("the profile has status %d: %s", status, body)
	}

	host.Leave()
	must(t, signal.DeleteAccount(ctx, ada))
	if status, _ := boardPage(t, account.Profile); status != http.StatusNotFound {
		t.Errorf("the deleted profile has status %d", status)
	}
	if account, err := signal.LookUpAccount(ctx, ada); err != nil || account.Name != "" {
		t.Errorf("the deleted account is %+v, %v", account, err)
	}
	open(t, phone, signal.Listing{})
}
