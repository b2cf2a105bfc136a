//go:build !js

package stats

import (
	"database/sql"
	"encoding/binary"
	"time"

	"github.com/shunt/shunt/signal"
)

// migrations lists the changes to the schema. Add to the end, and never edit a released one.
func migrations() []string {
	return []string{`
-- One row for each fact, so that a repeat is known. Room IDs rise with time, which
-- keeps both new rows and expired ones together. No row here names a person.
CREATE TABLE events (
	room INTEGER NOT NULL, kind INTEGER NOT NULL, serial INTEGER NOT NULL, at INTEGER NOT NULL,
	detail TEXT NOT NULL, bytes_in INTEGER NOT NULL, bytes_out INTEGER NOT NULL,
	PRIMARY KEY (room, kind, serial)
) STRICT, WITHOUT ROWID;

-- The rest is rolled up from events as they arrive, so that no page reads them.
CREATE TABLE totals (name TEXT PRIMARY KEY, value INTEGER NOT NULL) STRICT, WITHOUT ROWID;
CREATE TABLE buckets (
	span INTEGER NOT NULL, start INTEGER NOT NULL, players INTEGER NOT NULL, joins INTEGER NOT NULL,
	bytes_in INTEGER NOT NULL, bytes_out INTEGER NOT NULL, relayed INTEGER NOT NULL,
	PRIMARY KEY (span, start)
) STRICT, WITHOUT ROWID;
CREATE TABLE players (
	id INTEGER PRIMARY KEY, key BLOB NOT NULL, name TEXT NOT NULL, first INTEGER NOT NULL, last INTEGER NOT NULL,
	visits INTEGER NOT NULL, rounds INTEGER NOT NULL, wins INTEGER NOT NULL, points INTEGER NOT NULL,
	knockouts INTEGER NOT NULL, outs INTEGER NOT NULL
) STRICT;
CREATE INDEX players_by_wins ON players (wins) WHERE wins > 0;
CREATE INDEX players_by_knockouts ON players (knockouts) WHERE knockouts > 0;
CREATE INDEX passers_by ON players (first) WHERE rounds = 0;
CREATE TABLE rounds (id INTEGER PRIMARY KEY, at INTEGER NOT NULL, title TEXT NOT NULL, mode TEXT NOT NULL) STRICT;
CREATE TABLE results (
	round INTEGER NOT NULL, place INTEGER NOT NULL, player INTEGER, name TEXT NOT NULL,
	bot INTEGER NOT NULL, points INTEGER NOT NULL, won INTEGER NOT NULL,
	PRIMARY KEY (round, place)
) STRICT, WITHOUT ROWID;
CREATE INDEX results_by_player ON results (player, round) WHERE player IS NOT NULL`, `
-- How far a cluster's journal has been applied.
CREATE TABLE journal (id INTEGER PRIMARY KEY CHECK (id = 1), applied INTEGER NOT NULL) STRICT;
INSERT INTO journal VALUES (1, 0)`, `
-- The events that must still come: the closing (2) of each room that has opened (1),
-- and the leaving (4) of each member who has joined (3).
CREATE TABLE owed (room INTEGER NOT NULL, kind INTEGER NOT NULL, serial INTEGER NOT NULL, PRIMARY KEY (room, kind, serial)) STRICT, WITHOUT ROWID;
INSERT INTO owed SELECT room, kind + 1, serial FROM events WHERE kind IN (1, 3)
	EXCEPT SELECT room, kind, serial FROM events WHERE kind IN (2, 4)`, `
-- A round's author is the player who wrote its title, and its teams are JSON. A
-- player's public_name is the last name that they used in a public room.
ALTER TABLE rounds ADD COLUMN author INTEGER;
ALTER TABLE rounds ADD COLUMN rules TEXT NOT NULL DEFAULT '';
ALTER TABLE rounds ADD COLUMN teams TEXT NOT NULL DEFAULT 'null';
ALTER TABLE results ADD COLUMN team TEXT NOT NULL DEFAULT '';
ALTER TABLE players ADD COLUMN public_name TEXT NOT NULL DEFAULT '';
CREATE INDEX rounds_by_author ON rounds (author) WHERE title != '';
UPDATE players SET public_name = coalesce((SELECT results.name FROM results JOIN rounds ON rounds.id = round
	WHERE player = players.id AND title != '' ORDER BY round DESC LIMIT 1), '')`,
	}
}

// playerID is the first 8 bytes of a key. They are unique enough, and much
// cheaper to index than all 32.
func playerID(key signal.Key) int64 { return int64(binary.BigEndian.Uint64(key[:])) }

// optionalID is NULL for the zero key.
func optionalID(key signal.Key) sql.NullInt64 {
	return sql.NullInt64{Int64: playerID(key), Valid: key != signal.Key{}}
}

// resolution describes the buckets of one chart.
type resolution struct {
	span   time.Duration
	points int
	kept   time.Duration // zero for ever
}

const day = 24 * time.Hour

// resolutions are those of an hour, a day and a month.
func resolutions() [3]resolution {
	return [3]resolution{{time.Minute, 60, day}, {30 * time.Minute, 48, 31 * day}, {day, 30, 0}}
}

// The names in the totals table. Paths and refusals add their own after a prefix.
const (
	totalRooms      = "rooms"
	totalClosed     = "rooms_closed"
	totalJoins      = "joins"
	totalLeaves     = "leaves"
	totalKnockouts  = "knockouts"
	totalSinkings   = "sinkings"
	totalFalls      = "falls"
	totalRounds     = "rounds"
	totalMigrations = "migrations"
	totalIn         = "bytes_in"
	totalOut        = "bytes_out"
	totalRelayed    = "relayed_bytes"
	totalDropped    = "dropped"
	pathPrefix      = "path:"
	failedPrefix    = "failed:"
)
