//go:build !js

package stats

import (
	"bytes"
	"context"
	"errors"
	"os"
	"testing"
	"testing/synctest"
	"time"

	"github.com/shunt/shunt/relay/internal/database"
	"github.com/shunt/shunt/signal"
	"github.com/shunt/shunt/signal/hub"
)

func released() (undo func() error, err error) { return func() error { return nil }, nil }

func TestDeletingLeavesNoTraceInTheFilesEvenIfTheVisitGoesOn(t *testing.T) {
	t.Parallel()
	path, events := tempPath(t), sampleRoom(time.Now())
	s := Open(Config{Path: path})
	defer s.Close()
	s.recordAll(events[:9])
	must(t, s.Delete(t.Context(), signal.Key{2}, released))
	for _, e := range events { // the same joins, as after a restart, and new play
		e.Tick += 100
		e.Title, e.Author = "Robert's den", signal.Key{2}
		s.Record(e)
	}
	sum := s.flushedSummary(t)
	if len(sum.MostKnockouts) != 1 || sum.Rounds[0].Results[1].Who != (Who{}) || sum.Rounds[1].Results[1].Who != (Who{}) || sum.Totals.Knockouts != 6 {
		t.Errorf("got %+v", sum.Rounds)
	}
	for _, suffix := range []string{"", "-wal"} {
		if data, err := os.ReadFile(path + suffix); err != nil || bytes.Contains(data, []byte("Robert")) {
			t.Errorf("stats.db%s still has the name (%v)", suffix, err)
		}
	}
	s.Record(hub.Event{Kind: hub.PlayerJoined, At: time.Now(), Visit: 7, Who: person(2, "Bob")})
	if s.flushedSummary(t); !s.HasCareer(t.Context(), signal.Key{2}) {
		t.Error("a new visit began no new career")
	}
}

func TestDeletingTakesAwayTheTitlesThatThePlayerWrote(t *testing.T) {
	t.Parallel()
	s, ada, bob := Open(Config{}), person(1, "Ada"), person(2, "Bob")
	defer s.Close()
	s.recordAll(sampleRoom(time.Now())[:3])
	cases := []struct {
		title  string
		author signal.Key
		want   string
	}{
		{"Ada's room", ada.Key, anonymousTitle}, {"Party at Ada's", ada.Key, anonymousTitle}, {"Ada's room", signal.Key{}, anonymousTitle},
		{"Ada's room", bob.Key, "Ada's room"}, {"Bob's room", signal.Key{}, "Bob's room"}, {"", signal.Key{}, ""},
	}
	for tick, c := range cases { // Ada has no seat in any
		s.Record(hub.Event{Kind: hub.RoundEnded, At: time.Now(), Tick: uint32(tick), Title: c.title, Author: c.author, Results: []hub.Result{{Person: bob}}})
	}
	must(t, s.Delete(t.Context(), ada.Key, released))
	rounds := s.flushedSummary(t).Rounds
	for i, c := range cases {
		if got := rounds[len(cases)-1-i].Room; got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func lock(t *testing.T, path string) (unlock func()) {
	other, err := database.Open(path, migrations())
	must(t, err)
	t.Cleanup(func() { other.Close() })
	tx, err := other.Writer.Begin()
	must(t, err)
	return func() { must(t, tx.Rollback()) }
}

func TestADeletionThatFailsChangesNothing(t *testing.T) {
	t.Parallel()
	path, ada := tempPath(t), signal.Key{1}
	s := Open(Config{Path: path, Deleted: func(signal.Key, time.Time) { t.Error("a deletion was announced") }})
	defer s.Close()
	s.recordAll(sampleRoom(time.Now()))
	s.flushedSummary(t)
	unlock := lock(t, path)
	whileLocked := s.Delete(t.Context(), ada, func() (func() error, error) { t.Error("the name was released"); return released() })
	unlock()
	nameKept := s.Delete(t.Context(), ada, func() (func() error, error) { return nil, errors.New("accounts.db is locked") })

	// A deferred constraint fails at the commit, as a full disk does.
	s.exec(t, "PRAGMA foreign_keys = ON; CREATE TABLE pin (id REFERENCES players DEFERRABLE INITIALLY DEFERRED); INSERT INTO pin SELECT id FROM players")
	undone := false
	atCommit := s.Delete(t.Context(), ada, func() (func() error, error) { return func() error { undone = true; return nil }, nil })
	if whileLocked == nil || nameKept == nil || atCommit == nil || !undone || s.flushedSummary(t).Rounds[0].Results[0].Name != "Ada" {
		t.Errorf("got %v, %v and %v; undone: %v", whileLocked, nameKept, atCommit, undone)
	}
}

// loopback is the journal of a cluster of one.
type loopback struct {
	entries chan Entry
	last    uint64
}

func (l *loopback) Append(_ context.Context, _ string, data []byte) error {
	l.last++
	l.entries <- Entry{l.last, data}
	return nil
}

func (l *loopback) Follow(context.Context, uint64) (<-chan Entry, func(), error) {
	return l.entries, func() {}, nil
}

func TestInAClusterALockedDatabaseHidesWhatItCannotYetDelete(t *testing.T) {
	t.Parallel()
	path, journal, told := tempPath(t), &loopback{entries: make(chan Entry, 100)}, make(chan signal.Key, 1)
	s := Open(Config{Path: path, Journal: journal, Deleted: func(key signal.Key, _ time.Time) { told <- key }})
	defer s.Close()
	events := sampleRoom(time.Now())
	events[8].Author = signal.Key{1}
	s.recordAll(events)
	s.flushedSummary(t)
	unlock := lock(t, path)
	must(t, s.onWriter(t.Context(), func() error { // as another relay would
		s.enqueue(record{Events: []hub.Event{knockout(1)}})
		s.enqueue(record{Forget: signal.Key{1}})
		s.enqueue(record{Events: []hub.Event{{Kind: hub.PlayerJoined, At: events[0].At, Visit: 9, Who: person(1, "Ada")}}}) // published late
		return nil
	}))
	check := func(sum Summary) {
		t.Helper()
		if r := sum.Rounds[0]; len(sum.MostWins) > 0 || r.Room != anonymousTitle || r.Results[0].Who != (Who{}) || s.HasCareer(t.Context(), signal.Key{1}) {
			t.Errorf("got %+v", r)
		}
	}
	<-told
	sum, err := s.Summary(t.Context())
	must(t, err)
	check(sum)
	unlock()
	if check(s.flushedSummary(t)); len(s.hidden) > 0 {
		t.Error("the career is only hidden")
	}
}

func TestACareerIsKeptWhileItsPlayerIsInARoom(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		rooms := []hub.RoomInfo{{Members: []hub.MemberInfo{{Player: signal.Player{Key: signal.Key{1}}}}}}
		s := Open(Config{Retention: time.Minute, Rooms: func() ([]hub.RoomInfo, bool) { return rooms, false }})
		defer s.Close()
		s.recordAll(sampleRoom(time.Now())[:3])
		time.Sleep(2 * pruneEvery)
		if !s.HasCareer(t.Context(), signal.Key{1}) || s.HasCareer(t.Context(), signal.Key{2}) {
			t.Error("the wrong career has expired")
		}
	})
}

func TestACouchGuestHasACareerUntilTheAccountIsDeleted(t *testing.T) {
	t.Parallel()
	s, ada := Open(Config{}), person(1, "Ada")
	defer s.Close()
	guest := hub.Person{Key: hub.CouchKeys(ada.Key)[6], GuestOf: ada.Key, Name: "Gran", Seat: 5}
	round := hub.Event{Kind: hub.RoundEnded, At: time.Now(), Tick: 9, Results: []hub.Result{{Person: guest, Points: 3, Won: true}}}
	s.recordAll([]hub.Event{{Kind: hub.PlayerJoined, At: time.Now(), Visit: 1, Who: ada}, round})
	s.flushedSummary(t)
	if career, rounds, err := s.Profile(t.Context(), guest.Key); err != nil || career.Name != "Gran" || career.Wins != 1 || len(rounds) != 1 {
		t.Fatalf("got %+v, %v, %v", career, rounds, err)
	}
	must(t, s.Delete(t.Context(), ada.Key, released))
	round.Tick++
	s.Record(round)
	sum := s.flushedSummary(t)
	if s.HasCareer(t.Context(), guest.Key) || sum.Rounds[0].Results[0].Who != (Who{}) || sum.Rounds[1].Results[0].Who != (Who{}) {
		t.Errorf("the guest is still there: %+v", sum.Rounds)
	}
}
