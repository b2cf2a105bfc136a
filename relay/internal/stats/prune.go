//go:build !js

package stats

import (
	"context"
	"database/sql"
	"time"

	"github.com/shunt/shunt/relay/internal/database"
	"github.com/shunt/shunt/signal"
	"github.com/shunt/shunt/signal/hub"
)

const (
	pruneEvery = 10 * time.Minute
	// pruneStep is how many rows of a table go between two batches, so that a
	// backlog does not hold up new events.
	pruneStep = 2000
)

// prune deletes a step's worth of what has expired. It is already rolled up.
func (s *Store) prune() error {
	now := time.Now()
	if now.Sub(s.pruned) < pruneEvery {
		return nil
	}
	cutoff, more := now.Add(-s.cfg.Retention), false
	err := s.db.Load().Update(context.Background(), func(tx *sql.Tx) error {
		const oldRounds = "SELECT id FROM (SELECT id, at FROM rounds ORDER BY id LIMIT :step) WHERE at < :cutoff"
		for _, query := range []string{
			`DELETE FROM events WHERE (room, kind, serial) IN
				(SELECT room, kind, serial FROM events WHERE room < :room AND at < :cutoff LIMIT :step)`,
			"DELETE FROM results WHERE round IN (" + oldRounds + ")",
			"DELETE FROM rounds WHERE id IN (" + oldRounds + ")",
			`DELETE FROM players WHERE id IN
				(SELECT id FROM players WHERE rounds = 0 AND first < :cutoff AND last < :cutoff LIMIT :step)`,
		} {
			deleted, err := tx.Exec(query, sql.Named("room", int64(hub.FirstRoomID(cutoff))), sql.Named("cutoff", cutoff.Unix()), sql.Named("step", pruneStep))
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
	return err
}

func forget(ctx context.Context, db *database.DB, key signal.Key) error {
	defer db.Scrub(ctx)
	return db.Update(ctx, func(tx *sql.Tx) error {
		// A room is called after its host unless given a title.
		const retitle = `UPDATE rounds SET title = 'Somebody' || ?2 WHERE id IN
			(SELECT round FROM results JOIN rounds ON rounds.id = round WHERE player = ?1 AND title = name || ?2)`
		if _, err := tx.Exec(retitle, playerID(key), "'s room"); err != nil {
			return err
		}
		if _, err := tx.Exec("UPDATE results SET player = NULL, name = '' WHERE player = ?", playerID(key)); err != nil {
			return err
		}
		_, err := tx.Exec("DELETE FROM players WHERE id = ?", playerID(key))
		return err
	})
}
