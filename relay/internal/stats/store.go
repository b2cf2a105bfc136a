//go:build !js

// Package stats keeps the relay's statistics in SQLite. Events are queued and
// written in batches by one goroutine, so a slow, locked, full or broken
// database does not delay a game.
package stats

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/shunt/shunt/relay/internal/database"
	"github.com/shunt/shunt/signal"
	"github.com/shunt/shunt/signal/hub"
)

const (
	// defaultRetention is how long events and rounds are kept. Totals, charts
	// and careers outlast it.
	defaultRetention = 30 * day

	flushEvery = 250 * time.Millisecond // bounds what a crash loses
	maxQueue   = 1 << 16                // events: over a second of writing at full speed
	maxBatch   = 1 << 15
	closeWait  = 5 * time.Second // for a locked database at a clean stop
)

// Sample is what the relay measures itself.
type Sample struct {
	Players int    // now
	Relayed uint64 // bytes since it started
	Dropped uint64 // reports refused since it started
}

// Config sets up a Store.
type Config struct {
	Path      string // empty for memory
	Retention time.Duration
	Sample    func() Sample // called before each batch
	// Rooms returns the open rooms of the whole cluster, and whether the list is complete.
	Rooms   func() (open []hub.RoomInfo, complete bool)
	Journal Journal // nil for a relay that is alone
	// Deleted is told, at least once, of each account that is deleted anywhere in the cluster.
	Deleted func(key signal.Key, at time.Time)
	Logger  *slog.Logger
}

// Store is the statistics database.
type Store struct {
	cfg          Config
	db           atomic.Pointer[database.DB] // nil until it opens
	opened       chan struct{}               // closed after the first attempt
	tasks        chan func()
	readFailures chan readFailure
	stop         chan struct{}
	done         chan struct{}

	mu      sync.Mutex
	queue   []hub.Event
	counts  map[string]int64 // additions to totals that are not stored as events
	writing int              // events taken from the queue and not yet stored
	health  Health
	hidden  map[int64]bool // the IDs of deleted accounts that the database still holds

	// The rest belongs to run.
	batch            batch
	sampled          Sample
	peakTime         time.Time // when the number of players was last noted
	pruned           time.Time
	abandonedChecked time.Time
	missing          map[endEvent]time.Time // when each was first found missing
	lastErr          error
	readLogged       time.Time
	follower
}

// Health is the state of the queue, since the relay started.
type Health struct {
	Failing bool   `json:"failing"` // the last write did not succeed
	Queued  int    `json:"queued"`
	Dropped uint64 `json:"dropped"`
}

// readFailure tells the writer that a page could not read a database.
type readFailure struct {
	db  *database.DB
	err error
}

// Open returns a store at once. If its file cannot be opened it keeps trying.
func Open(cfg Config) *Store {
	cfg.Retention = cmp.Or(cfg.Retention, defaultRetention)
	cfg.Logger = cmp.Or(cfg.Logger, slog.New(slog.DiscardHandler))
	if cfg.Sample == nil {
		cfg.Sample = func() Sample { return Sample{} }
	}
	if cfg.Rooms == nil {
		cfg.Rooms = func() ([]hub.RoomInfo, bool) { return nil, false }
	}
	if cfg.Deleted == nil {
		cfg.Deleted = func(signal.Key, time.Time) {}
	}
	s := &Store{
		cfg: cfg, counts: map[string]int64{}, hidden: map[int64]bool{},
		tasks: make(chan func()), readFailures: make(chan readFailure, 1),
		opened: make(chan struct{}), stop: make(chan struct{}), done: make(chan struct{}),
	}
	s.deletedAt = map[signal.Key]time.Time{}
	go s.run()
	return s
}

// Record queues an event, or drops and counts it if the queue is full.
func (s *Store) Record(e hub.Event) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case e.Kind == hub.JoinFailed: // only counted, so that strangers cannot fill the queue
		s.counts[failedPrefix+string(e.Reason)]++
	case len(s.queue)+s.writing >= maxQueue:
		s.counts[totalDropped]++
		s.health.Dropped++
	default:
		s.queue = append(s.queue, e)
	}
}

// Health returns the state of the queue.
func (s *Store) Health() Health {
	s.mu.Lock()
	defer s.mu.Unlock()
	h := s.health
	h.Queued = len(s.queue) + s.writing
	return h
}

// onWriter runs task on the writer's goroutine. Once it has begun, it is waited for.
func (s *Store) onWriter(ctx context.Context, task func() error) error {
	result := make(chan error, 1)
	select {
	case s.tasks <- func() { result <- task() }:
		return <-result
	case <-s.done:
		return errors.New("the statistics are closed")
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Close stores what is queued, and reports how much it could not.
func (s *Store) Close() error {
	close(s.stop)
	<-s.done
	var err error
	if left := s.Health().Queued; left > 0 {
		err = fmt.Errorf("%d events were not stored in %s: %w", left, s.cfg.Path, s.lastErr)
	}
	if db := s.db.Load(); db != nil {
		err = errors.Join(err, db.Close())
	}
	return err
}

func (s *Store) run() {
	defer close(s.done)
	defer s.stopFollowing()
	s.noteResult(s.connect())
	close(s.opened)
	tick := time.NewTicker(flushEvery)
	defer tick.Stop()
	for {
		select {
		case task := <-s.tasks: // first, since a locked database makes each tick slow
			task()
		default:
		}
		select {
		case <-tick.C:
			err := s.flush()
			if err == nil {
				err = s.prune()
			}
			if err == nil {
				err = s.endAbandoned()
			}
			s.noteResult(err)
		case task := <-s.tasks:
			task()
		case failure := <-s.readFailures:
			s.readFailed(failure)
		case <-s.stop:
			for began := time.Now(); ; <-tick.C {
				if s.noteResult(s.flush()); s.lastErr == nil || s.Health().Queued == 0 || time.Since(began) > closeWait {
					return
				}
			}
		}
	}
}

// noteResult logs each change between working and failing.
func (s *Store) noteResult(err error) {
	switch {
	case err != nil && s.lastErr == nil:
		s.cfg.Logger.Error("statistics cannot be stored; games are not affected", "file", s.cfg.Path, "error", err)
	case err == nil && s.lastErr != nil:
		s.cfg.Logger.Info("statistics are being stored again")
	}
	s.lastErr = err
	s.mu.Lock()
	defer s.mu.Unlock()
	s.health.Failing = err != nil
}

func (s *Store) connect() error {
	if s.db.Load() != nil {
		return nil
	}
	db, err := database.Open(s.cfg.Path, migrations())
	if database.Damaged(err) {
		if err = s.setAside(err); err == nil {
			db, err = database.Open(s.cfg.Path, migrations())
		}
	}
	s.db.Store(db)
	return err
}

// failed returns err. If the cause is a damaged file, it first sets that aside.
func (s *Store) failed(err error) error {
	damage := err
	if err != nil && !database.Damaged(err) {
		damage = s.db.Load().CheckSchema()
	}
	if database.Damaged(damage) {
		return errors.Join(err, s.setAside(damage))
	}
	return err
}

// readFailed finds the damage that only reading runs into, and logs once a minute at most.
func (s *Store) readFailed(f readFailure) {
	if f.db != s.db.Load() {
		return
	}
	if err := s.failed(f.err); time.Since(s.readLogged) > time.Minute {
		s.readLogged = time.Now()
		s.cfg.Logger.Error("statistics cannot be read; games are not affected", "file", s.cfg.Path, "error", err)
	}
}

// setAside renames a damaged file, so that it can be repaired and a new one made.
func (s *Store) setAside(damage error) error {
	if db := s.db.Swap(nil); db != nil {
		_ = db.Close() // it is damaged anyway
	}
	s.stopFollowing()
	aside := fmt.Sprintf("%s.damaged-%d", s.cfg.Path, time.Now().UnixNano())
	s.cfg.Logger.Error("the statistics database is damaged; starting a new one", "error", damage, "kept_as", aside)
	_ = os.Rename(s.cfg.Path+"-wal", aside+"-wal") // there may be none
	return os.Rename(s.cfg.Path, aside)
}

// flush stores all that was queued when it began. A batch that fails is kept
// for the next attempt.
func (s *Store) flush() error {
	if s.cfg.Journal != nil {
		return errors.Join(s.publish(), s.follow())
	}
	s.collect()
	if err := s.connect(); err != nil {
		return err
	}
	for !s.batch.empty() {
		part := s.batch
		part.events = part.events[:min(len(part.events), maxBatch)]
		if err := part.store(s.db.Load()); err != nil {
			return s.failed(err)
		}
		s.batch = batch{events: s.batch.events[len(part.events):]}
		s.mu.Lock()
		s.writing = len(s.batch.events)
		s.mu.Unlock()
	}
	s.batch = batch{}
	return nil
}

// collect moves the queue and the relay's own measurements into the batch.
func (s *Store) collect() {
	sample, b := s.cfg.Sample(), &s.batch
	b.at = time.Now()
	b.relayed += int64(sample.Relayed - s.sampled.Relayed)
	if minute := b.at.Truncate(time.Minute); sample.Players > s.sampled.Players || minute.After(s.peakTime) {
		b.players, s.peakTime = max(b.players, sample.Players), minute
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if refused := sample.Dropped - s.sampled.Dropped; refused > 0 {
		s.counts[totalDropped] += int64(refused)
		s.health.Dropped += refused
	}
	s.sampled = sample
	for name, n := range s.counts {
		if b.counts == nil {
			b.counts = map[string]int64{}
		}
		b.counts[name] += n
	}
	clear(s.counts)
	if len(b.events) == 0 {
		b.events = s.queue
	} else if len(s.queue) > 0 {
		b.events = slices.Concat(b.events, s.queue)
	}
	s.queue, s.writing = nil, len(b.events)
}
