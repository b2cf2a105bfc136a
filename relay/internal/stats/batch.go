//go:build !js

package stats

import (
	"cmp"
	"context"
	"database/sql"
	"maps"
	"slices"
	"time"

	"github.com/shunt/shunt/relay/internal/database"
	"github.com/shunt/shunt/signal"
	"github.com/shunt/shunt/signal/hub"
)

// batch is what one transaction stores.
type batch struct {
	at      time.Time
	events  []hub.Event
	counts  map[string]int64
	players int
	relayed int64
	applied uint64 // its place in the journal, if it came from one
}

func (b batch) empty() bool {
	return len(b.events) == 0 && len(b.counts) == 0 && b.players == 0 && b.relayed == 0
}

// serial tells an event from others of its kind in its room, and is the same
// whoever reports it.
func serial(e *hub.Event) int64 {
	switch e.Kind {
	case hub.PlayerJoined, hub.PlayerLeft:
		return int64(e.Visit)
	case hub.HostMigrated:
		return int64(e.Epoch)
	case hub.KnockedOut, hub.Sunk, hub.RoundEnded:
		return int64(e.Tick)<<8 | int64(e.Who.Seat)
	case hub.TrafficMoved: // each host's own bytes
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
		round := prepare("INSERT INTO rounds (at, title, mode) VALUES (?, ?, ?)")
		result := prepare("INSERT INTO results VALUES (?, ?, ?, ?, ?, ?, ?)")
		owe := prepare("INSERT OR IGNORE INTO owed VALUES (?1, ?2 + 1, ?3)")
		settle := prepare("DELETE FROM owed WHERE room = ? AND kind = ? AND serial = ?")
		if err != nil {
			return err
		}
		sums := newRollup(b)
		for i := range b.events {
			e := &b.events[i]
			inserted, err := affected(event.Exec(int64(e.Room), int64(e.Kind), serial(e), e.At.Unix(), e.Path, int64(e.In), int64(e.Out)))
			switch {
			case err != nil:
			case e.Kind == hub.RoomClosed, e.Kind == hub.PlayerLeft: // a repeat too, in case it overtook its beginning
				_, err = settle.Exec(int64(e.Room), int64(e.Kind), serial(e))
			case inserted > 0 && (e.Kind == hub.RoomOpened || e.Kind == hub.PlayerJoined):
				_, err = owe.Exec(int64(e.Room), int64(e.Kind), serial(e))
			}
			if err != nil {
				return err
			}
			if inserted == 0 {
				continue
			}
			if sums.add(e); e.Kind == hub.RoundEnded {
				if err := storeRound(round, result, e); err != nil {
					return err
				}
			}
		}
		if b.applied != 0 {
			if _, err := tx.Exec("UPDATE journal SET applied = ?", int64(b.applied)); err != nil {
				return err
			}
		}
		return sums.store(tx)
	})
}

func storeRound(round, result *sql.Stmt, e *hub.Event) error {
	inserted, err := round.Exec(e.At.Unix(), e.Title, e.Mode)
	if err != nil {
		return err
	}
	id, _ := inserted.LastInsertId() // SQLite always has one
	ranked := slices.SortedStableFunc(slices.Values(e.Results), func(a, b hub.Result) int {
		return cmp.Or(cmp.Compare(count(b.Won), count(a.Won)), cmp.Compare(b.Points, a.Points))
	})
	for place, r := range ranked {
		player := sql.NullInt64{Int64: playerID(r.Key), Valid: r.Key != signal.Key{}}
		if _, err := result.Exec(id, place+1, player, r.Name, r.Bot, r.Points, r.Won); err != nil {
			return err
		}
	}
	return nil
}

func count(happened bool) int64 {
	if happened {
		return 1
	}
	return 0
}

// rollup sums a batch's new events, so that each row is updated once.
type rollup struct {
	totals  map[string]int64
	minutes map[int64]*Point
	careers map[signal.Key]*Career
}

func newRollup(b batch) *rollup {
	r := &rollup{totals: map[string]int64{}, minutes: map[int64]*Point{}, careers: map[signal.Key]*Career{}}
	maps.Copy(r.totals, b.counts)
	if b.players > 0 || b.relayed > 0 {
		*r.minute(b.at) = Point{Players: int64(b.players), Relayed: b.relayed}
		r.totals[totalRelayed] += b.relayed
	}
	return r
}

func (r *rollup) minute(at time.Time) *Point {
	start := at.Unix() / 60 * 60
	if r.minutes[start] == nil {
		r.minutes[start] = &Point{}
	}
	return r.minutes[start]
}

// career returns the changes to a person's career. Those of a bot or a couch
// guest gather under the zero key, and are not stored.
func (r *rollup) career(p hub.Person, at time.Time) *Career {
	c := r.careers[p.Key]
	if c == nil {
		c = &Career{First: at}
		r.careers[p.Key] = c
	}
	c.Name, c.Last = cmp.Or(p.Name, c.Name), at
	return c
}

func (r *rollup) add(e *hub.Event) {
	switch e.Kind {
	case hub.RoomOpened:
		r.totals[totalRooms]++
	case hub.RoomClosed:
		r.totals[totalClosed]++
	case hub.HostMigrated:
		r.totals[totalMigrations]++
	case hub.PlayerJoined:
		r.totals[totalJoins]++
		r.minute(e.At).Joins++
		r.career(e.Who, e.At).Visits++
	case hub.PlayerLeft:
		if r.totals[totalLeaves]++; e.Path != "" {
			r.totals[pathPrefix+e.Path]++
		}
	case hub.KnockedOut, hub.Sunk:
		r.totals[totalSinkings] += count(e.Kind == hub.Sunk)
		r.career(e.Who, e.At).Outs++
		if e.By == nil {
			r.totals[totalFalls]++
		} else {
			r.totals[totalKnockouts]++
			r.career(*e.By, e.At).Knockouts++
		}
	case hub.RoundEnded:
		r.totals[totalRounds]++
		for _, result := range e.Results {
			c := r.career(result.Person, e.At)
			c.Rounds++
			c.Wins += count(result.Won)
			c.Points += int64(result.Points)
		}
	case hub.TrafficMoved:
		r.totals[totalIn] += int64(e.In)
		r.totals[totalOut] += int64(e.Out)
		r.minute(e.At).In += int64(e.In)
		r.minute(e.At).Out += int64(e.Out)
	}
}

func (r *rollup) store(tx *sql.Tx) error {
	for name, n := range r.totals {
		if _, err := tx.Exec("INSERT INTO totals VALUES (?, ?) ON CONFLICT DO UPDATE SET value = value + excluded.value", name, n); err != nil {
			return err
		}
	}
	bucket, err := tx.Prepare(`INSERT INTO buckets VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
		players = max(players, excluded.players), joins = joins + excluded.joins, bytes_in = bytes_in + excluded.bytes_in,
		bytes_out = bytes_out + excluded.bytes_out, relayed = relayed + excluded.relayed`)
	if err != nil {
		return err
	}
	for start, p := range r.minutes {
		for _, res := range resolutions() {
			span := int64(res.span.Seconds())
			if _, err := bucket.Exec(span, start/span*span, p.Players, p.Joins, p.In, p.Out, p.Relayed); err != nil {
				return err
			}
		}
	}
	return r.storeCareers(tx)
}

func (r *rollup) storeCareers(tx *sql.Tx) error {
	// SQLite rewrites the index of every column that an update names, so the
	// commonest changes get statements that name no more than they must.
	const touch = "UPDATE players SET name = iif(?2 = '', name, ?2), last = max(last, ?3), visits = visits + ?4, outs = outs + ?5"
	plain, errPlain := tx.Prepare(touch + " WHERE id = ?1")
	scoring, errScoring := tx.Prepare(touch + ", knockouts = knockouts + ?6 WHERE id = ?1")
	full, errFull := tx.Prepare(`INSERT INTO players VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
		name = iif(excluded.name = '', name, excluded.name), last = max(last, excluded.last), visits = visits + excluded.visits,
		rounds = rounds + excluded.rounds, wins = wins + excluded.wins, points = points + excluded.points,
		knockouts = knockouts + excluded.knockouts, outs = outs + excluded.outs`)
	if err := cmp.Or(errPlain, errScoring, errFull); err != nil {
		return err
	}
	delete(r.careers, signal.Key{})
	// In order, neighbours share their pages.
	for _, key := range slices.SortedFunc(maps.Keys(r.careers), func(a, b signal.Key) int { return cmp.Compare(playerID(a), playerID(b)) }) {
		c, id := r.careers[key], playerID(key)
		var updated int64
		var err error
		switch {
		case c.Rounds > 0:
		case c.Knockouts > 0:
			updated, err = affected(scoring.Exec(id, c.Name, c.Last.Unix(), c.Visits, c.Outs, c.Knockouts))
		default:
			updated, err = affected(plain.Exec(id, c.Name, c.Last.Unix(), c.Visits, c.Outs))
		}
		if err == nil && updated == 0 {
			_, err = full.Exec(id, key[:], c.Name, c.First.Unix(), c.Last.Unix(), c.Visits, c.Rounds, c.Wins, c.Points, c.Knockouts, c.Outs)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func affected(result sql.Result, err error) (int64, error) {
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}
