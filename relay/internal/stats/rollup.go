//go:build !js

package stats

import (
	"cmp"
	"database/sql"
	"maps"
	"slices"
	"time"

	"github.com/shunt/shunt/signal"
	"github.com/shunt/shunt/signal/hub"
)

// rollup sums a batch's new events, so that each row is updated once.
type rollup struct {
	totals  map[string]int64
	minutes map[int64]*Point
	careers map[signal.Key]*Career
	guestOf map[signal.Key]signal.Key // the account of each couch guest in careers
}

func newRollup(b batch) *rollup {
	r := &rollup{totals: map[string]int64{}, minutes: map[int64]*Point{}, careers: map[signal.Key]*Career{}, guestOf: map[signal.Key]signal.Key{}}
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

// career returns the changes to a person's career. Those of a bot
// are summed under the zero key, and are not stored.
func (r *rollup) career(p hub.Person, e *hub.Event) *Career {
	c := r.careers[p.Key]
	if c == nil {
		c = &Career{First: e.At}
		r.careers[p.Key] = c
	}
	if p.GuestOf != (signal.Key{}) {
		r.guestOf[p.Key] = p.GuestOf
	}
	c.Name, c.Last = cmp.Or(p.Name, c.Name), e.At
	if e.Title != "" {
		c.PublicName = cmp.Or(p.Name, c.PublicName)
	}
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
		r.career(e.Who, e).Visits++
	case hub.PlayerLeft:
		if r.totals[totalLeaves]++; e.Path != "" {
			r.totals[pathPrefix+e.Path]++
		}
	case hub.KnockedOut, hub.Sunk:
		r.totals[totalSinkings] += oneIf(e.Kind == hub.Sunk)
		r.career(e.Who, e).Outs++
		if e.By == nil {
			r.totals[totalFalls]++
		} else {
			r.totals[totalKnockouts]++
			r.career(*e.By, e).Knockouts++
		}
	case hub.RoundEnded:
		r.totals[totalRounds]++
		for _, result := range e.Results {
			c := r.career(result.Person, e)
			c.Rounds++
			c.Wins += oneIf(result.Won)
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

// storeCareers starts a career only at a join. So nothing that happens later in a
// visit brings back an account that was deleted during it.
func (r *rollup) storeCareers(tx *sql.Tx) error {
	// SQLite rewrites the index of every column that an update names, so the
	// commonest changes get statements that name no more than they must.
	const update = `UPDATE players SET name = iif(?2 = '', name, ?2), public_name = iif(?3 = '', public_name, ?3),
		last = max(last, ?4), visits = visits + ?5, outs = outs + ?6`
	begin, errBegin := tx.Prepare("INSERT OR IGNORE INTO players VALUES (?1, ?2, '', ?3, ?3, 0, 0, 0, 0, 0, 0, '')")
	plain, errPlain := tx.Prepare(update + " WHERE id = ?1")
	scoring, errScoring := tx.Prepare(update + ", knockouts = knockouts + ?7 WHERE id = ?1")
	full, errFull := tx.Prepare(update + ", knockouts = knockouts + ?7, rounds = rounds + ?8, wins = wins + ?9, points = points + ?10 WHERE id = ?1")
	if err := cmp.Or(errBegin, errPlain, errScoring, errFull); err != nil {
		return err
	}
	delete(r.careers, signal.Key{})
	if err := r.beginGuestCareers(tx); err != nil {
		return err
	}
	// In order of ID, so that each page of the file is visited once.
	for _, key := range slices.SortedFunc(maps.Keys(r.careers), func(a, b signal.Key) int { return cmp.Compare(playerID(a), playerID(b)) }) {
		c, id := r.careers[key], playerID(key)
		var err error
		if c.Visits > 0 {
			_, err = begin.Exec(id, key[:], c.First.Unix())
		}
		switch {
		case err != nil:
		case c.Rounds > 0:
			_, err = full.Exec(id, c.Name, c.PublicName, c.Last.Unix(), c.Visits, c.Outs, c.Knockouts, c.Rounds, c.Wins, c.Points)
		case c.Knockouts > 0:
			_, err = scoring.Exec(id, c.Name, c.PublicName, c.Last.Unix(), c.Visits, c.Outs, c.Knockouts)
		default:
			_, err = plain.Exec(id, c.Name, c.PublicName, c.Last.Unix(), c.Visits, c.Outs)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// beginGuestCareers starts the careers of couch guests, who have no join of their
// own, if the account that they play at has a career or is about to.
func (r *rollup) beginGuestCareers(tx *sql.Tx) error {
	for guest, account := range r.guestOf {
		joins := r.careers[account] != nil && r.careers[account].Visits > 0
		_, err := tx.Exec(`INSERT OR IGNORE INTO players SELECT ?1, ?2, '', ?3, ?3, 0, 0, 0, 0, 0, 0, ''
			WHERE ?4 OR EXISTS (SELECT 1 FROM players WHERE id = ?5)`, playerID(guest), guest[:], r.careers[guest].First.Unix(), joins, playerID(account))
		if err != nil {
			return err
		}
	}
	return nil
}
