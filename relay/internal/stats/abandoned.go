//go:build !js

package stats

import (
	"database/sql"
	"time"

	"github.com/shunt/shunt/relay/internal/database"
	"github.com/shunt/shunt/signal/hub"
)

const (
	abandonedCheckEvery = time.Minute
	// abandonedAfter is longer than a hub waits for a lost member, so the hub's own record comes first.
	abandonedAfter = 3 * time.Minute
	maxAbandoned   = maxQueue / 4 // at a time, so that the queue has room for new events
)

// endEvent is a row of the table owed: a room's closing or a member's leaving that has not been recorded yet.
type endEvent struct {
	room   hub.RoomID
	kind   hub.EventKind
	serial int64
}

// endAbandoned records the end of rooms and visits that no hub has any more. That
// happens when players do not return after a restart.
func (s *Store) endAbandoned() error {
	now := time.Now()
	if now.Sub(s.abandonedChecked) < abandonedCheckEvery {
		return nil
	}
	rooms, complete := s.cfg.Rooms()
	// After a gap in the checks, anyone may have been back in the meantime.
	if !complete || now.Sub(s.abandonedChecked) > 2*abandonedCheckEvery {
		s.missing = nil
	}
	if s.abandonedChecked = now; !complete {
		return nil
	}
	present := map[endEvent]bool{}
	for _, room := range rooms {
		present[endEvent{room.ID, hub.RoomClosed, 0}] = true
		for _, m := range room.Members {
			present[endEvent{room.ID, hub.PlayerLeft, int64(m.Visit)}] = true
		}
	}
	missing := map[endEvent]time.Time{}
	err := database.Each(s.db.Load().Writer.Query("SELECT room, kind, serial FROM owed"))(func(row *sql.Rows) error {
		var e endEvent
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
	recorded := 0
	for e, since := range missing {
		if now.Sub(since) >= abandonedAfter && recorded < maxAbandoned {
			s.Record(hub.Event{Kind: e.kind, At: now, Room: e.room, Visit: uint64(e.serial)})
			recorded++
		}
	}
	return nil
}
