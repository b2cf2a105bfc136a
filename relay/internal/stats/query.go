//go:build !js

package stats

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"maps"
	"strings"
	"time"

	"github.com/shunt/shunt/relay/internal/database"
	"github.com/shunt/shunt/signal"
)

const listLength = 10 // of leaderboards and recent rounds

// Totals are counts since the database was made.
type Totals struct {
	Rooms       int64 `json:"rooms"`
	RoomsClosed int64 `json:"rooms_closed"`
	Joins       int64 `json:"joins"`
	Leaves      int64 `json:"leaves"`
	Knockouts   int64 `json:"knockouts"` // cars and ships put out by another
	Falls       int64 `json:"falls"`     // and those that went out unaided
	Sinkings    int64 `json:"sinkings"`  // how many of both were ships
	Rounds      int64 `json:"rounds"`
	Migrations  int64 `json:"migrations"`
	BytesIn     int64 `json:"bytes_in"`
	BytesOut    int64 `json:"bytes_out"`
	Relayed     int64 `json:"relayed_bytes"`
	Dropped     int64 `json:"dropped_events"`
}

// Point is one interval of a chart.
type Point struct {
	Start   time.Time `json:"start"`
	Players int64     `json:"players"` // the most at once
	Joins   int64     `json:"joins"`
	In      int64     `json:"bytes_in"`
	Out     int64     `json:"bytes_out"`
	Relayed int64     `json:"relayed_bytes"`
}

// Who names a person. A bot or a deleted account has no Key.
type Who struct {
	Key  signal.Key `json:"key,omitzero"`
	Name string     `json:"name"`
	Bot  bool       `json:"bot,omitempty"`
	// PublicName is the last name that the person used in a public room, if any.
	PublicName string `json:"-"`
	// Reserved means that the name is this key's alone. The store never sets it.
	Reserved bool `json:"reserved,omitempty"`
}

// Career is what one account has done.
type Career struct {
	Who
	First     time.Time `json:"first_seen"`
	Last      time.Time `json:"last_seen"`
	Visits    int64     `json:"visits"`
	Rounds    int64     `json:"rounds"`
	Wins      int64     `json:"wins"`
	Points    int64     `json:"points"`
	Knockouts int64     `json:"knockouts"`
	Outs      int64     `json:"outs"`
}

// Round is a finished round, with its winners first.
type Round struct {
	ID      int64         `json:"-"`
	At      time.Time     `json:"at"`
	Room    string        `json:"room"` // the title of a public room
	Mode    string        `json:"mode"`
	Rules   string        `json:"rules,omitempty"`
	Teams   []signal.Team `json:"teams,omitempty"`
	Results []Result      `json:"results"`
}

// Result is one seat's part in a round.
type Result struct {
	Who
	Points int64  `json:"points"`
	Won    bool   `json:"won"`
	Team   string `json:"team,omitempty"`
}

// Summary is what the statistics page shows of the database.
type Summary struct {
	Totals        Totals           `json:"totals"`
	Paths         map[string]int64 `json:"paths"` // that guests ended on
	FailedJoins   map[string]int64 `json:"failed_joins"`
	Hour          []Point          `json:"hour"`
	Day           []Point          `json:"day"`
	Month         []Point          `json:"month"`
	Rounds        []Round          `json:"recent_rounds"`
	MostWins      []Career         `json:"most_wins"`
	MostKnockouts []Career         `json:"most_knockouts"`
}

// snapshot is one consistent view of the database.
type snapshot struct {
	*sql.Tx
	hidden map[int64]bool // as in Store
}

func (s *Store) read(ctx context.Context, query func(snapshot) error) error {
	select {
	case <-s.opened:
	case <-ctx.Done():
		return ctx.Err()
	}
	db := s.db.Load()
	if db == nil {
		return errors.New("the statistics database is not open")
	}
	s.mu.Lock()
	hidden := maps.Clone(s.hidden)
	s.mu.Unlock()
	tx, err := db.Reader.BeginTx(ctx, &sql.TxOptions{ReadOnly: true})
	if err == nil {
		err = query(snapshot{tx, hidden})
		_ = tx.Rollback() // nothing was written
	}
	if err != nil {
		select {
		case s.readFailures <- readFailure{db, err}:
		default:
		}
	}
	return err
}

// Summary reads a fixed number of rows, however many events there have been.
func (s *Store) Summary(ctx context.Context) (Summary, error) {
	sum := Summary{Paths: map[string]int64{}, FailedJoins: map[string]int64{}}
	err := s.read(ctx, func(tx snapshot) error {
		var errs [7]error
		res, now := resolutions(), time.Now()
		errs[0] = sum.readTotals(tx)
		sum.Hour, errs[1] = readSeries(tx, res[0], now)
		sum.Day, errs[2] = readSeries(tx, res[1], now)
		sum.Month, errs[3] = readSeries(tx, res[2], now)
		sum.Rounds, errs[4] = tx.readRounds(tx.Query(selectRounds+"(SELECT id FROM rounds ORDER BY id DESC LIMIT ?)"+roundOrder, listLength))
		sum.MostWins, errs[5] = tx.readCareers(tx.Query(selectCareers+"wins > 0 ORDER BY wins DESC LIMIT ?", listLength))
		sum.MostKnockouts, errs[6] = tx.readCareers(tx.Query(selectCareers+"knockouts > 0 ORDER BY knockouts DESC LIMIT ?", listLength))
		return errors.Join(errs[:]...)
	})
	return sum, err
}

// Profile returns a player's career and latest rounds. The career is zero for a
// key that has not played here.
func (s *Store) Profile(ctx context.Context, key signal.Key) (career Career, rounds []Round, err error) {
	err = s.read(ctx, func(tx snapshot) error {
		found, err := tx.readCareers(tx.Query(selectCareers+"id = ? AND key = ?", playerID(key), key[:]))
		if err != nil || len(found) == 0 {
			return err
		}
		career = found[0]
		rounds, err = tx.readRounds(tx.Query(selectRounds+"(SELECT round FROM results WHERE player = ? ORDER BY round DESC LIMIT ?)"+roundOrder, playerID(key), listLength))
		return err
	})
	return career, rounds, err
}

// HasCareer implements accounts.Careers.
func (s *Store) HasCareer(ctx context.Context, key signal.Key) bool {
	careers, err := s.Careers(ctx, []signal.Key{key})
	return err != nil || len(careers) > 0
}

// Careers returns the careers of those keys that have one.
func (s *Store) Careers(ctx context.Context, keys []signal.Key) (map[signal.Key]Career, error) {
	ids := make([]int64, len(keys))
	for i, key := range keys {
		ids[i] = playerID(key)
	}
	list, _ := json.Marshal(ids) // numbers always encode
	careers := map[signal.Key]Career{}
	return careers, s.read(ctx, func(tx snapshot) error {
		found, err := tx.readCareers(tx.Query(selectCareers+"id IN (SELECT value FROM json_each(?))", string(list)))
		for _, c := range found {
			careers[c.Key] = c
		}
		return err
	})
}

func (sum *Summary) readTotals(tx snapshot) error {
	t := &sum.Totals
	fields := map[string]*int64{
		totalRooms: &t.Rooms, totalClosed: &t.RoomsClosed, totalJoins: &t.Joins, totalLeaves: &t.Leaves,
		totalKnockouts: &t.Knockouts, totalFalls: &t.Falls, totalSinkings: &t.Sinkings, totalRounds: &t.Rounds,
		totalMigrations: &t.Migrations, totalIn: &t.BytesIn, totalOut: &t.BytesOut, totalRelayed: &t.Relayed, totalDropped: &t.Dropped,
	}
	return database.Each(tx.Query("SELECT name, value FROM totals"))(func(row *sql.Rows) error {
		var name string
		var value int64
		err := row.Scan(&name, &value)
		if path, ok := strings.CutPrefix(name, pathPrefix); ok {
			sum.Paths[path] = value
		} else if reason, ok := strings.CutPrefix(name, failedPrefix); ok {
			sum.FailedJoins[reason] = value
		} else if field := fields[name]; field != nil {
			*field = value
		}
		return err
	})
}

// readSeries returns every interval up to the present one, empty ones included.
func readSeries(tx snapshot, res resolution, now time.Time) ([]Point, error) {
	span := int64(res.span.Seconds())
	last := now.Unix() / span * span
	first := last - int64(res.points-1)*span
	points := make([]Point, res.points)
	for i := range points {
		points[i].Start = unixTime(first + int64(i)*span)
	}
	const query = "SELECT start, players, joins, bytes_in, bytes_out, relayed FROM buckets WHERE span = ? AND start BETWEEN ? AND ?"
	return points, database.Each(tx.Query(query, span, first, last))(func(row *sql.Rows) error {
		var start int64
		var p Point
		if err := row.Scan(&start, &p.Players, &p.Joins, &p.In, &p.Out, &p.Relayed); err != nil {
			return err
		}
		p.Start = unixTime(start)
		points[(start-first)/span] = p
		return nil
	})
}

func unixTime(seconds int64) time.Time { return time.Unix(seconds, 0).UTC() }

const (
	selectRounds = `SELECT round, at, title, author, mode, rules, teams, key, results.name, coalesce(public_name, ''), bot, results.points, won, team
		FROM rounds JOIN results ON round = rounds.id LEFT JOIN players ON players.id = player WHERE rounds.id IN `
	roundOrder    = " ORDER BY round DESC, place"
	selectCareers = "SELECT key, name, public_name, first, last, visits, rounds, wins, points, knockouts, outs FROM players WHERE "
)

func (tx snapshot) readRounds(rows *sql.Rows, err error) ([]Round, error) {
	rounds, current := []Round{}, int64(-1)
	err = database.Each(rows, err)(func(row *sql.Rows) error {
		var (
			id, at     int64
			key, teams []byte
			author     sql.NullInt64
			round      Round
			result     Result
		)
		if err := row.Scan(&id, &at, &round.Room, &author, &round.Mode, &round.Rules, &teams,
			&key, &result.Name, &result.PublicName, &result.Bot, &result.Points, &result.Won, &result.Team); err != nil {
			return err
		}
		if id != current {
			round.ID, round.At = id, unixTime(at)
			_ = json.Unmarshal(teams, &round.Teams) // if they are damaged, the round is shown without them
			if author.Valid && tx.hidden[author.Int64] {
				round.Room = anonymousTitle
			}
			rounds, current = append(rounds, round), id
		}
		if copy(result.Key[:], key) > 0 && tx.hidden[playerID(result.Key)] {
			result.Who = Who{}
		}
		last := &rounds[len(rounds)-1]
		last.Results = append(last.Results, result)
		return nil
	})
	return rounds, err
}

func (tx snapshot) readCareers(rows *sql.Rows, err error) ([]Career, error) {
	careers := []Career{}
	err = database.Each(rows, err)(func(row *sql.Rows) error {
		var (
			c           Career
			key         []byte
			first, last int64
		)
		err := row.Scan(&key, &c.Name, &c.PublicName, &first, &last, &c.Visits, &c.Rounds, &c.Wins, &c.Points, &c.Knockouts, &c.Outs)
		copy(c.Key[:], key)
		c.First, c.Last = unixTime(first), unixTime(last)
		if !tx.hidden[playerID(c.Key)] {
			careers = append(careers, c)
		}
		return err
	})
	return careers, err
}
