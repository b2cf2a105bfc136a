//go:build !js

package stats

import (
	"database/sql"
	"time"

	"github.com/shunt/shunt/relay/internal/database"
	"github.com/shunt/shunt/signal/hub"
)

const (
	sweepEvery = time.Minute
	// missingFor is longer than a hub waits for a lost member, whose leaving it then records itself.
	missingFor = 3 * time.Minute
	maxSwept   = maxQueue / 4 // at a time, to leave the queue to what is happening now
)

// ending is an event that is owed: a room's closing, or a member's leaving.
type ending struct {
	room   hub.RoomID
	kind   hub.EventKind
	serial int64
}

// sweep ends the rooms and visits that no hub has any more, as after a restart
// to which their players did not return.
func (s *Store) sweep() error {
	now := time.Now()
	if now.Sub(s.swept) < sweepEvery {
		return nil
	}
	rooms, sure := s.cfg.Rooms()
	// Only an unbroken watch shows that someone has stayed away.
	if !sure || now.Sub(s.swept) > 2*sweepEvery {
		s.missing = nil
	}
	if s.swept = now; !sure {
		return nil
	}
	present := map[ending]bool{}
	for _, room := range rooms {
		present[ending{room.ID, hub.RoomClosed, 0}] = true
		for _, m := range room.Members {
			present[ending{room.ID, hub.PlayerLeft, int64(m.Visit)}] = true
		}
	}
	missing := map[ending]time.Time{}
	err := database.Each(s.db.Load().Writer.Query("SELECT room, kind, serial FROM owed"))(func(row *sql.Rows) error {
		var e ending
		if err := row.Scan(&e.room, &e.kind, &e.serial); err != nil || present[e] {
			return err
		}
		if missing[e] = s.missing[e]; missing[e].IsZero() {
			missing[e] = now
		}
		return nil
	})
	if err != nil {
		return s.failed(err)
	}
	s.missing = missing
	swept := 0
	for e, since := range missing {
		if now.Sub(since) >= missingFor && swept < maxSwept {
			s.Record(hub.Event{Kind: e.kind, At: now, Room: e.room, Visit: uint64(e.serial)})
			swept++
		}
	}
	return nil
}
