//go:build !js

package stats

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/shunt/shunt/signal"
	"github.com/shunt/shunt/signal/hub"
)

// anonymousTitle replaces a title that a deleted account wrote.
const anonymousTitle = "Somebody's room"

// Delete implements accounts.Careers. It deletes the careers of a player and their
// couch guests, and takes their names and their titles off past rounds.
func (s *Store) Delete(ctx context.Context, key signal.Key, releaseName func() (undo func() error, err error)) error {
	return s.onWriter(ctx, func() error {
		if s.cfg.Journal != nil {
			return s.deleteInCluster(key, releaseName)
		}
		if err := s.flush(); err != nil {
			return err
		}
		// The name goes while the transaction holds the file's lock, so only the commit can fail after it.
		var undo func() error
		err := s.deleteCareer(key, func() error {
			restore, err := releaseName()
			if err == nil {
				undo = restore
			}
			return err
		})
		if err == nil {
			s.cfg.Deleted(key, time.Now())
		} else if undo != nil {
			err = errors.Join(err, undo())
		}
		return err
	})
}

// deleteInCluster needs no database: every relay hides the career as soon as it
// reads the journal's record, and deletes it when it can. If NATS fails after the
// name has gone, the record is sent again until it arrives.
func (s *Store) deleteInCluster(key signal.Key, releaseName func() (undo func() error, err error)) error {
	if err := s.publish(); err != nil {
		return err
	}
	if _, err := releaseName(); err != nil {
		return err
	}
	deletion := record{At: time.Now(), Forget: key}
	s.hide(deletion)
	s.enqueue(deletion)
	return s.send()
}

// hide keeps a deleted account out of all reads until its record has been applied.
func (s *Store) hide(deletion record) {
	s.mu.Lock()
	for _, key := range withCouch(deletion.Forget) {
		s.hidden[playerID(key)] = true
	}
	s.mu.Unlock()
	s.cfg.Deleted(deletion.Forget, deletion.At)
}

func (s *Store) deleteCareer(key signal.Key, beforeCommit func() error) error {
	db := s.db.Load()
	err := db.Update(context.Background(), func(tx *sql.Tx) error {
		for _, query := range []string{
			"UPDATE rounds SET title = :title, author = NULL WHERE title != '' AND author = :id",
			// Older relays stored no author. The game calls a room after its host unless it is given a title.
			`UPDATE rounds SET title = :title WHERE title != '' AND author IS NULL AND title IN (SELECT name || '''s room'
				FROM (SELECT name FROM players WHERE id = :id UNION SELECT name FROM results WHERE player = :id))`,
			"UPDATE results SET player = NULL, name = '' WHERE player = :id",
			"DELETE FROM players WHERE id = :id",
		} {
			for _, key := range withCouch(key) {
				if _, err := tx.Exec(query, sql.Named("id", playerID(key)), sql.Named("title", anonymousTitle)); err != nil {
					return err
				}
			}
		}
		return beforeCommit()
	})
	if err == nil {
		db.TruncateLog(context.Background())
	}
	return err
}

func withCouch(account signal.Key) []signal.Key { return append(hub.CouchKeys(account), account) }
