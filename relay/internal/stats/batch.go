//go:build !js

package stats

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"slices"
	"time"

	"github.com/shunt/shunt/relay/internal/database"
	"github.com/shunt/shunt/signal/hub"
)

// batch is what one transaction stores.
type batch struct {
	at      time.Time
	events  []hub.Event
	counts  map[string]int64
	players int
	relayed int64
	applied uint64 // its sequence number in the journal, if it came from one
}

func (b batch) empty() bool {
	return len(b.events) == 0 && len(b.counts) == 0 && b.players == 0 && b.relayed == 0
}

// serial identifies an event among those of its kind in its room. It is the same
// whichever host or relay reports the event.
func serial(e *hub.Event) int64 {
	switch e.Kind {
	case hub.PlayerJoined, hub.PlayerLeft:
		return int64(e.Visit)
	case hub.HostMigrated:
		return int64(e.Epoch)
	case hub.KnockedOut, hub.Sunk, hub.RoundEnded:
		return int64(e.Tick)<<8 | int64(e.Who.Seat)
	case hub.TrafficMoved: // each host reports only its own bytes
		return int64(e.Epoch)<<32 | int64(e.Tick)
	}
	return 0
}

func (b batch) store(db *database.DB) error {
	return db.Update(context.Background(), func(tx *sql.Tx) error {
		var err error
		prepare := func(query string) *sql.Stmt {
			stmt, failed := tx.Prepare(query) // closed with the transaction
			err = cmp.Or(err, failed)
			return stmt
		}
		event := prepare("INSERT OR IGNORE INTO events VALUES (?, ?, ?, ?, ?, ?, ?)")
		expectEnd := prepare("INSERT OR IGNORE INTO owed VALUES (?1, ?2 + 1, ?3)")
		endSeen := prepare("DELETE FROM owed WHERE room = ? AND kind = ? AND serial = ?")
		if err != nil {
			return err
		}
		sums := newRollup(b)
		var rounds []*hub.Event
		for i := range b.events {
			e := &b.events[i]
			inserted, err := affected(event.Exec(int64(e.Room), int64(e.Kind), serial(e), e.At.Unix(), e.Path, int64(e.In), int64(e.Out)))
			switch {
			case err != nil:
			case e.Kind == hub.RoomClosed, e.Kind == hub.PlayerLeft: // also for a repeat, since the first may have come before the opening or join
				_, err = endSeen.Exec(int64(e.Room), int64(e.Kind), serial(e))
			case inserted > 0 && (e.Kind == hub.RoomOpened || e.Kind == hub.PlayerJoined):
				_, err = expectEnd.Exec(int64(e.Room), int64(e.Kind), serial(e))
			}
			if err != nil {
				return err
			}
			if inserted == 0 {
				continue
			}
			if sums.add(e); e.Kind == hub.RoundEnded {
				rounds = append(rounds, e)
			}
		}
		if b.applied != 0 {
			if _, err := tx.Exec("UPDATE journal SET applied = ?", int64(b.applied)); err != nil {
				return err
			}
		}
		if err := sums.store(tx); err != nil {
			return err
		}
		return storeRounds(tx, rounds)
	})
}

// storeRounds leaves out the names and titles of players who have no career,
// which means that they have deleted their account since they joined.
func storeRounds(tx *sql.Tx, rounds []*hub.Event) error {
	if len(rounds) == 0 {
		return nil
	}
	round, errRound := tx.Prepare(`INSERT INTO rounds (at, title, author, mode, rules, teams)
		SELECT ?1, iif(?3 IS id, ?2, ?7), id, ?4, ?5, ?6 FROM (SELECT 1) LEFT JOIN players ON id = ?3`)
	result, errResult := tx.Prepare(`INSERT INTO results
		SELECT ?1, ?2, id, iif(?3 IS id, ?4, ''), ?5, ?6, ?7, ?8 FROM (SELECT 1) LEFT JOIN players ON id = ?3`)
	if err := cmp.Or(errRound, errResult); err != nil {
		return err
	}
	for _, e := range rounds {
		teams, _ := json.Marshal(e.Teams) // text and numbers always encode
		inserted, err := round.Exec(e.At.Unix(), e.Title, optionalID(e.Author), e.Mode, e.Rules, string(teams), anonymousTitle)
		if err != nil {
			return err
		}
		id, _ := inserted.LastInsertId() // SQLite always has one
		ranked := slices.SortedStableFunc(slices.Values(e.Results), func(a, b hub.Result) int {
			return cmp.Or(cmp.Compare(oneIf(b.Won), oneIf(a.Won)), cmp.Compare(b.Points, a.Points))
		})
		for place, r := range ranked {
			if _, err := result.Exec(id, place+1, optionalID(r.Key), r.Name, r.Bot, r.Points, r.Won, r.Team); err != nil {
				return err
			}
		}
	}
	return nil
}

func oneIf(happened bool) int64 {
	if happened {
		return 1
	}
	return 0
}

func affected(result sql.Result, err error) (int64, error) {
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}
