//go:build !js

package stats

import (
	"context"
	"database/sql"
	"encoding/json"
	"time"

	"github.com/shunt/shunt/signal/hub"
)

const (
	pruneEvery = 10 * time.Minute
	// pruneStep is how many rows of a table are deleted between two batches, so that a
	// backlog does not hold up new events.
	pruneStep = 2000
)

// prune deletes some of what has expired. The totals, charts and careers already include it.
func (s *Store) prune() error {
	now := time.Now()
	if now.Sub(s.pruned) < pruneEvery {
		return nil
	}
	cutoff, present, more := now.Add(-s.cfg.Retention), s.presentPlayers(), false
	err := s.db.Load().Update(context.Background(), func(tx *sql.Tx) error {
		const oldRounds = "SELECT id FROM (SELECT id, at FROM rounds ORDER BY id LIMIT :step) WHERE at < :cutoff"
		for _, query := range []string{
			`DELETE FROM events WHERE (room, kind, serial) IN
				(SELECT room, kind, serial FROM events WHERE room < :room AND at < :cutoff LIMIT :step)`,
			"DELETE FROM results WHERE round IN (" + oldRounds + ")",
			"DELETE FROM rounds WHERE id IN (" + oldRounds + ")",
			// A career must last as long as its player's visit, and the titles that they wrote.
			`DELETE FROM players WHERE id IN (SELECT id FROM players WHERE rounds = 0 AND first < :cutoff AND last < :cutoff
				AND id NOT IN (SELECT value FROM json_each(:present))
				AND NOT EXISTS (SELECT 1 FROM rounds WHERE author = players.id AND title != '') LIMIT :step)`,
		} {
			deleted, err := tx.Exec(query, sql.Named("room", int64(hub.FirstRoomID(cutoff))), sql.Named("cutoff", cutoff.Unix()),
				sql.Named("step", pruneStep), sql.Named("present", present))
			if err != nil {
				return err
			}
			n, _ := deleted.RowsAffected()
			more = more || n >= pruneStep
		}
		for _, res := range resolutions() {
			if res.kept == 0 {
				continue
			}
			if _, err := tx.Exec("DELETE FROM buckets WHERE span = ? AND start < ?", int64(res.span.Seconds()), now.Add(-res.kept).Unix()); err != nil {
				return err
			}
		}
		return nil
	})
	if err == nil && !more {
		s.pruned = now
	}
	return s.failed(err)
}

// presentPlayers returns the IDs of the players who are in a room, as a JSON array.
func (s *Store) presentPlayers() string {
	ids := []int64{}
	rooms, _ := s.cfg.Rooms()
	for _, room := range rooms {
		for _, m := range room.Members {
			ids = append(ids, playerID(m.Player.Key))
		}
	}
	list, _ := json.Marshal(ids) // numbers always encode
	return string(list)
}
