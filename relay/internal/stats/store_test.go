//go:build !js

package stats

import (
	"bufio"
	"bytes"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/shunt/shunt/relay/internal/database"
	"github.com/shunt/shunt/signal"
	"github.com/shunt/shunt/signal/hub"
)

func person(n byte, name string) hub.Person {
	return hub.Person{Key: signal.Key{n}, Name: name, Seat: n}
}

// sampleRoom is one room from start to end.
func sampleRoom(at time.Time) []hub.Event {
	ada, bob, bot := person(1, "Ada"), person(2, "Robert'); DROP TABLE--"), hub.Person{Name: "Bolt", Seat: 3, Bot: true}
	events := []hub.Event{
		{Kind: hub.RoomOpened},
		{Kind: hub.PlayerJoined, Visit: 1, Who: ada},
		{Kind: hub.PlayerJoined, Visit: 1 << 63, Who: bob},
		{Kind: hub.KnockedOut, Tick: 10, Who: bob, By: &ada},
		{Kind: hub.KnockedOut, Tick: 10, Who: bot, By: &ada},
		{Kind: hub.Sunk, Tick: 20, Who: bot, By: &bob},
		{Kind: hub.KnockedOut, Tick: 30, Who: ada},
		{Kind: hub.TrafficMoved, Tick: 30, In: 100, Out: 300},
		{Kind: hub.RoundEnded, Tick: 40, Title: "Friday", Mode: "sumo", Results: []hub.Result{{Person: bot, Points: -1}, {Person: bob, Points: 1}, {Person: ada, Points: 2, Won: true}}},
		{Kind: hub.HostMigrated, Who: bob},
		{Kind: hub.PlayerLeft, Visit: 1, Who: ada},
		{Kind: hub.PlayerLeft, Visit: 1 << 63, Who: bob, Path: "turn-udp"},
		{Kind: hub.RoomClosed},
	}
	for i := range events {
		events[i].At, events[i].Room, events[i].Epoch = at, hub.FirstRoomID(at), 1
	}
	return events
}

func sampleTotals() Totals {
	return Totals{Rooms: 1, RoomsClosed: 1, Joins: 2, Leaves: 2, Knockouts: 3, Falls: 1, Sinkings: 1, Rounds: 1, Migrations: 1, BytesIn: 100, BytesOut: 300}
}

func knockout(n int) hub.Event {
	return hub.Event{Kind: hub.KnockedOut, At: time.Now(), Room: hub.FirstRoomID(time.Now().Add(time.Hour).Truncate(day)), Tick: uint32(n), By: &hub.Person{}}
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func tempPath(tb testing.TB) string { return filepath.Join(tb.TempDir(), "odd name?#%", "stats.db") }

func (s *Store) recordAll(events []hub.Event) {
	for _, e := range events {
		s.Record(e)
	}
}

func (s *Store) exec(tb testing.TB, query string) {
	tb.Helper()
	must(tb, s.onWriter(tb.Context(), func() error {
		err := s.flush()
		if s.noteResult(err); err == nil {
			_, err = s.db.Load().Writer.Exec(query)
		}
		return err
	}))
}

// flushedSummary returns the summary once all that is queued has been stored.
func (s *Store) flushedSummary(tb testing.TB) Summary {
	tb.Helper()
	s.exec(tb, "SELECT 1")
	sum, err := s.Summary(tb.Context())
	must(tb, err)
	return sum
}

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for began := time.Now(); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Since(began) > time.Minute {
			t.Fatal("never happened: ", what)
		}
	}
}

func TestEventsRollUpAndARepeatCountsOnce(t *testing.T) {
	t.Parallel()
	path, events := tempPath(t), sampleRoom(time.Now())
	s := Open(Config{Path: path})
	s.recordAll(events)
	s.recordAll(events)
	s.Record(hub.Event{Kind: hub.JoinFailed, Reason: signal.RoomFull})
	must(t, s.Close()) // a clean stop loses nothing

	s = Open(Config{Path: path})
	defer s.Close()
	for _, e := range events[3:7] {
		e.Epoch = 2 // the next host says it again, to a restarted relay
		s.Record(e)
	}
	sum := s.flushedSummary(t)
	if sum.Totals != sampleTotals() || sum.Paths["turn-udp"] != 1 || sum.FailedJoins["room_full"] != 1 {
		t.Errorf("got %+v, %v, %v", sum.Totals, sum.Paths, sum.FailedJoins)
	}
	for _, series := range [][]Point{sum.Hour, sum.Day, sum.Month} {
		if a, b := series[len(series)-1], series[len(series)-2]; a.Joins+b.Joins != 2 || a.Out+b.Out != 300 {
			t.Errorf("a chart ends in %+v", a)
		}
	}
	if r := sum.Rounds; len(r) != 1 || r[0].Room != "Friday" || r[0].Results[0].Name != "Ada" || !r[0].Results[2].Bot {
		t.Errorf("rounds: %+v", r)
	}
	if len(sum.MostWins) != 1 || len(sum.MostKnockouts) != 2 || sum.MostKnockouts[1].Name != events[2].Who.Name {
		t.Errorf("leaders: %+v, %+v", sum.MostWins, sum.MostKnockouts)
	}
	c, rounds, err := s.Profile(t.Context(), signal.Key{1})
	if err != nil || len(rounds) != 1 || [...]int64{c.Visits, c.Rounds, c.Wins, c.Points, c.Knockouts, c.Outs} != [...]int64{1, 1, 1, 2, 2, 1} {
		t.Errorf("career: %+v, %v", c, err)
	}
}

func TestOldEventsGoButTheirSumsStay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var players atomic.Int64
		players.Store(7)
		s := Open(Config{Retention: time.Hour, Sample: func() Sample { return Sample{Players: int(players.Load()), Relayed: 50} }})
		defer s.Close()
		s.recordAll(sampleRoom(time.Now()))
		s.Record(hub.Event{Kind: hub.PlayerJoined, At: time.Now(), Room: hub.FirstRoomID(time.Now()), Visit: 9, Who: person(9, "Passer-by")})
		rows := func(table string) (n int) {
			must(t, s.read(t.Context(), func(tx snapshot) error { return tx.QueryRow("SELECT count(*) FROM " + table).Scan(&n) }))
			return n
		}
		time.Sleep(2*time.Minute + time.Second)
		players.Store(0)
		time.Sleep(50 * time.Minute)
		if sum := s.flushedSummary(t); rows("events") != 14 || sum.Hour[7].Players != 7 || sum.Hour[9].Players != 7 || sum.Hour[10].Players != 0 {
			t.Errorf("within the hour: %d events, and %+v", rows("events"), sum.Hour[:11])
		}
		time.Sleep(30 * time.Minute)
		sum, want := s.flushedSummary(t), sampleTotals()
		want.Joins, want.Relayed = 3, 50
		if rows("events")+rows("rounds")+rows("results") != 0 || rows("players") != 2 || sum.Totals != want || sum.Month[29].Players != 7 {
			t.Errorf("later: %d events, %d players, %+v", rows("events"), rows("players"), sum.Totals)
		}
	})
}

func TestThoseWhoNeverReturnAreCountedOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		events := sampleRoom(time.Now())
		var rooms atomic.Pointer[[]hub.RoomInfo]
		rooms.Store(&[]hub.RoomInfo{{ID: events[0].Room, Members: []hub.MemberInfo{{Visit: 1 << 63}}}})
		s := Open(Config{Rooms: func() ([]hub.RoomInfo, bool) { return *rooms.Load(), true }})
		defer s.Close()
		after := func(d time.Duration, leaves, closed int64) {
			t.Helper()
			time.Sleep(d)
			if got := s.flushedSummary(t).Totals; got.Leaves != leaves || got.RoomsClosed != closed {
				t.Errorf("got %+v, want %d leaves and %d rooms closed", got, leaves, closed)
			}
		}
		s.recordAll(events[:3])
		after(2*time.Minute, 0, 0)
		after(3*time.Minute, 1, 0)
		rooms.Store(new([]hub.RoomInfo))
		after(5*time.Minute, 2, 1)
		s.recordAll(events) // a hub's own word, however late, adds nothing
		if after(2*time.Minute, 2, 1); len(s.missing) > 0 {
			t.Errorf("still owed: %v", s.missing)
		}
	})
}

func TestNobodyIsCountedOutWhileOtherRelaysCannotBeHeard(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		events := sampleRoom(time.Now())
		var deaf atomic.Bool
		s := Open(Config{Rooms: func() ([]hub.RoomInfo, bool) { return nil, !deaf.Load() }})
		defer s.Close()
		s.recordAll(events[:3])
		time.Sleep(2 * abandonedCheckEvery)
		deaf.Store(true)
		time.Sleep(2 * abandonedAfter)
		deaf.Store(false)
		time.Sleep(2 * abandonedCheckEvery)
		if got := s.flushedSummary(t).Totals; got.Leaves != 0 || got.RoomsClosed != 0 {
			t.Errorf("counted %d leaves and %d rooms closed", got.Leaves, got.RoomsClosed)
		}
	})
}

func TestALockedDatabaseQueuesThenDropsAndCounts(t *testing.T) {
	if testing.Short() {
		t.Skip("a full queue takes too long under the race detector")
	}
	t.Parallel()
	path := tempPath(t)
	s := Open(Config{Path: path})
	defer s.Close()
	s.flushedSummary(t)
	other, err := database.Open(path, migrations())
	must(t, err)
	defer other.Close()
	lock, err := other.Writer.Begin()
	must(t, err)

	distinct := 1000
	for n := range maxQueue + 5 {
		s.Record(knockout(n % distinct))
	}
	eventually(t, "the failure shows", func() bool { return s.Health().Failing })
	if _, err := s.Summary(t.Context()); err != nil || s.Health() != (Health{Failing: true, Queued: maxQueue, Dropped: 5}) {
		t.Errorf("while locked: %+v, %v", s.Health(), err)
	}
	must(t, lock.Rollback())
	if sum := s.flushedSummary(t); sum.Totals.Knockouts != int64(distinct) || sum.Totals.Dropped != 5 || s.Health().Failing {
		t.Errorf("afterwards: %+v", sum.Totals)
	}
}

func TestAFullDatabaseLosesNothingOnceThereIsRoom(t *testing.T) {
	t.Parallel()
	s := Open(Config{Path: tempPath(t)})
	defer s.Close()
	s.exec(t, "PRAGMA max_page_count = 1")
	for n := range 500 {
		s.Record(knockout(n))
	}
	eventually(t, "the failure shows", func() bool { return s.Health().Failing })
	_, err := s.db.Load().Writer.Exec("PRAGMA max_page_count = 100000")
	must(t, err)
	if got := s.flushedSummary(t).Totals.Knockouts; got != 500 {
		t.Errorf("counted %d", got)
	}
}

func TestADamagedFileIsSetAsideAndANewerOneLeftAlone(t *testing.T) {
	t.Parallel()
	path, junk := filepath.Join(t.TempDir(), "stats.db"), bytes.Repeat([]byte("not a database "), 500)
	must(t, os.WriteFile(path, junk, 0o600))
	s := Open(Config{Path: path})
	s.recordAll(sampleRoom(time.Now()))
	if got := s.flushedSummary(t).Totals; got != sampleTotals() {
		t.Errorf("got %+v", got)
	}
	s.exec(t, "PRAGMA user_version = 99")
	must(t, s.Close())

	s = Open(Config{Path: path})
	if _, err := s.Summary(t.Context()); err == nil || !s.Health().Failing {
		t.Error("a newer file was opened")
	}
	must(t, s.Close())
	aside, _ := filepath.Glob(path + ".damaged-*")
	if len(aside) != 1 {
		t.Fatalf("set aside %v", aside)
	}
	if kept, _ := os.ReadFile(aside[0]); !bytes.Equal(kept, junk) {
		t.Error("the damaged file was changed")
	}
}

func TestADamagedColumnNameOrAnEmptyFileIsSetAsideAndLogged(t *testing.T) {
	t.Parallel()
	for _, version := range []string{"3", "4"} {
		sample, err := os.ReadFile("testdata/stats-v" + version + ".db")
		must(t, err)
		for want, data := range map[string][]byte{"no column mode": bytes.ReplaceAll(sample, []byte("mode TEXT"), []byte("mxde TEXT")), "it is empty": nil} {
			var log bytes.Buffer
			path := filepath.Join(t.TempDir(), "stats.db")
			must(t, os.WriteFile(path, data, 0o600))
			s := Open(Config{Path: path, Logger: slog.New(slog.NewTextHandler(&log, nil))})
			s.flushedSummary(t)
			must(t, s.Close())
			if aside, _ := filepath.Glob(path + ".damaged-*"); len(aside) != 1 || !strings.Contains(log.String(), want) {
				t.Errorf("set aside %v, and logged %q; want %q", aside, &log, want)
			}
		}
	}
}

func TestDamageThatOnlyAReadFindsIsSetAsideToo(t *testing.T) {
	t.Parallel()
	s := Open(Config{Path: tempPath(t)})
	defer s.Close()
	s.exec(t, "ALTER TABLE rounds RENAME COLUMN mode TO mxde")
	if _, err := s.Summary(t.Context()); err == nil {
		t.Fatal("the damaged file was read")
	}
	eventually(t, "a new file is in use", func() bool { _, err := s.Summary(t.Context()); return err == nil })
}

func TestEachVersionOfTheDatabaseStillOpens(t *testing.T) {
	t.Parallel()
	for i := range migrations() {
		name := fmt.Sprintf("stats-v%d.db", i+1)
		t.Run(name, func(t *testing.T) { openSample(t, name) })
	}
}

func openSample(t *testing.T, name string) {
	sample, err := os.ReadFile(filepath.Join("testdata", name))
	must(t, err)
	path := filepath.Join(t.TempDir(), "stats.db")
	must(t, os.WriteFile(path, sample, 0o600))
	s := Open(Config{Path: path, Retention: 200 * 365 * day})
	defer s.Close()
	s.recordAll(sampleRoom(time.Unix(1_700_000_000, 0))) // which it already holds
	if sum := s.flushedSummary(t); sum.Totals != sampleTotals() || len(sum.Rounds) != 1 || sum.MostWins[0].Name != "Ada" || sum.MostWins[0].PublicName != "Ada" {
		t.Errorf("got %+v", sum.Totals)
	}
}

// writeUntilKilled prints how many events are known to be stored, as it records more.
func writeUntilKilled(path string) {
	s := Open(Config{Path: path})
	for n := 1; ; n++ {
		s.Record(knockout(n))
		if n%20 == 0 {
			fmt.Println(n - s.Health().Queued)
			time.Sleep(time.Millisecond)
		}
	}
}

func TestAKillCorruptsNothingAndKeepsEveryFinishedBatch(t *testing.T) {
	const variable = "SHUNT_TEST_STATS_FILE"
	if path := os.Getenv(variable); path != "" {
		writeUntilKilled(path)
	}
	t.Parallel()
	path := tempPath(t)
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), variable+"="+path)
	out, err := child.StdoutPipe()
	must(t, err)
	must(t, child.Start())
	var stored int64
	for lines := bufio.NewReader(out); stored < 2000; {
		_, err := fmt.Fscanln(lines, &stored)
		must(t, err)
	}
	must(t, child.Process.Kill())
	_ = child.Wait()

	s := Open(Config{Path: path})
	defer s.Close()
	total := s.flushedSummary(t).Totals.Knockouts
	var verdict string
	var rows int64
	must(t, s.read(t.Context(), func(tx snapshot) error {
		return tx.QueryRow("SELECT (SELECT * FROM pragma_integrity_check), count(*) FROM events").Scan(&verdict, &rows)
	}))
	if verdict != "ok" || total != rows || total < stored {
		t.Errorf("%s, with %d counted, %d rows and %d known stored", verdict, total, rows, stored)
	}
}
