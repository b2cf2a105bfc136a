//go:build !js

package cluster_test

import (
	"bytes"
	"database/sql"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/shunt/shunt/relay"
	"github.com/shunt/shunt/signal"
)

func TestADeletionReachesARelayWhoseDatabaseIsLocked(t *testing.T) {
	t.Parallel()
	ctx, nats, cfg := t.Context(), oneNATS(t), relay.Config{DataDir: dataDir(t)}
	a := startRelay(t, cfg)
	ada := player(a, "Lovelace")
	_, err := signal.ReserveName(ctx, ada, ada.Name)
	must(t, err)
	must(t, a.Close())
	cfg.NATS = nats.ClientURL() // which leaves the name in a carried copy
	link := newProxy(t, nats)
	a, b := startRelay(t, cfg), startRelay(t, relay.Config{NATS: link.url()})
	ada.Relay = a.URL()
	host := enter(t)(signal.Open(ctx, ada, signal.Listing{Public: true, Name: "Lovelace's room"}))
	host.Report(signal.Report{Round: &signal.Round{Scores: []signal.Score{{Actor: signal.Actor{Player: host.Self()}, Won: true}}}})
	everywhere := func(exists bool) {
		t.Helper()
		for _, s := range []*relay.Server{a, b} {
			eventually(t, "each relay shows all of the account or none", func() bool {
				status, _, _ := fetch(t, s.URL()+"/players/"+keyOf(ada))
				_, _, page := fetch(t, s.URL()+"/stats")
				return (status == http.StatusOK) == exists && strings.Contains(page, "Lovelace") == exists && (len(summary(t, s).MostWins) == 1) == exists &&
					(opening(t, s, player(s, "LOVELACE")) == signal.NameReserved) == exists
			})
		}
	}
	everywhere(true)

	ada.Relay = b.URL()
	link.plug(false)
	if err := signal.DeleteAccount(ctx, ada); err == nil {
		t.Fatal("a relay that is cut off deleted the account")
	}
	link.plug(true)
	everywhere(true)

	db, err := sql.Open("sqlite", filepath.Join(cfg.DataDir, "stats.db")+"?_txlock=immediate&_pragma=busy_timeout(5000)")
	must(t, err)
	defer db.Close()
	lock, err := db.Begin()
	must(t, err)
	eventually(t, "the account is deleted", func() bool { return signal.DeleteAccount(ctx, ada) == nil })
	everywhere(false)
	must(t, lock.Rollback())
	must(t, db.Close())
	host.Report(signal.Report{Knockout: &signal.Knockout{Victim: signal.Actor{Player: host.Self()}}})
	eventually(t, "the locked relay catches up", func() bool { return summary(t, a).Totals.Falls == 1 })
	must(t, a.Close())
	files, _ := filepath.Glob(filepath.Join(cfg.DataDir, "*.db*"))
	for _, name := range files {
		if data, _ := os.ReadFile(name); bytes.Contains(data, []byte("Lovelace")) {
			t.Errorf("%s still has the name", name)
		}
	}
	if len(files) != 2 {
		t.Errorf("the files are %v, and not stats.db and a carried copy", files)
	}
}
