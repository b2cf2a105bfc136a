//go:build !js

// Package holds keeps the codes of lasting rooms for their owners' keys, in a file or in the cluster.
package holds

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/shunt/shunt/signal"
)

const (
	// MaxPerKey is how many codes one key may hold.
	MaxPerKey = 20
	// Life is how long a hold lasts while its room stays shut.
	Life = 180 * 24 * time.Hour
	// maxHolds bounds the memory, since keys cost nothing to make.
	maxHolds = 100_000
	// renewAfter avoids a write at each opening.
	renewAfter = 24 * time.Hour
	// sweepEvery is how often expired holds are deleted, and a store that could not be read is tried again.
	sweepEvery = time.Minute
	storeWait  = 10 * time.Second
)

// Hold is a code's entry.
type Hold struct {
	Key  signal.Key `json:"key"`
	Used time.Time  `json:"used"` // to within renewAfter
}

func (h Hold) expired() bool { return time.Since(h.Used) > Life+renewAfter }

// Registry stores holds. A nil *Hold is none.
type Registry interface {
	// LoadHolds passes each hold to set, and later each change that another relay makes.
	LoadHolds(ctx context.Context, set func(signal.Code, *Hold)) error
	// ChangeHold replaces a code's hold with what decide makes of it, in one step, and returns that.
	ChangeHold(ctx context.Context, code signal.Code, decide func(stored *Hold) (*Hold, error)) (*Hold, error)
}

// Config sets up a Service.
type Config struct {
	Path    string   // empty for memory
	Cluster Registry // if set, it takes over from Path, and is given the holds there
	// NoKeyLimit is for the built-in relay, which is not running when a room is deleted, and so hears of no release.
	NoKeyLimit bool
	Logger     *slog.Logger
}

// Service is a hub.Holds.
type Service struct {
	log        *slog.Logger
	noKeyLimit bool
	file       file
	registry   Registry
	changing   *semaphore.Weighted // a lock that a request can stop waiting for
	loaded     atomic.Bool
	stop       context.CancelFunc
	sweeping   sync.WaitGroup

	mu    sync.Mutex
	holds map[signal.Code]Hold
}

// Open loads the holds. If it cannot, lasting rooms are refused and it keeps trying.
// A file that it cannot read is never replaced.
func Open(cfg Config) *Service {
	s := &Service{
		log: cmp.Or(cfg.Logger, slog.New(slog.DiscardHandler)), file: file{path: cfg.Path}, registry: cfg.Cluster,
		changing: semaphore.NewWeighted(1), holds: map[signal.Code]Hold{}, noKeyLimit: cfg.NoKeyLimit,
	}
	if s.registry == nil {
		s.registry = &s.file
	}
	var ctx context.Context
	ctx, s.stop = context.WithCancel(context.Background())
	if err := s.locked(ctx, func(context.Context) error { return nil }); err != nil {
		s.log.Error("the held codes cannot be read, so no lasting room can open", "error", err)
	} else if cfg.Cluster != nil {
		if err := s.moveToCluster(ctx); err != nil {
			s.log.Error("this relay's held codes have not all reached the cluster; the next start tries again", "error", err)
		}
	}
	s.sweeping.Go(func() { s.sweep(ctx) })
	return s
}

// Loaded reports whether the holds are known.
func (s *Service) Loaded() bool { return s.loaded.Load() }

// locked runs a change once the holds are loaded, and while no other runs.
func (s *Service) locked(ctx context.Context, change func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, storeWait)
	defer cancel()
	if err := s.changing.Acquire(ctx, 1); err != nil {
		return err
	}
	defer s.changing.Release(1)
	if !s.Loaded() {
		if err := s.registry.LoadHolds(ctx, s.set); err != nil {
			return err
		}
		s.loaded.Store(true)
	}
	return change(ctx)
}

func (s *Service) set(code signal.Code, hold *Hold) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if delete(s.holds, code); hold != nil {
		s.holds[code] = *hold
	}
}

func (s *Service) get(code signal.Code) (hold Hold, held bool, total int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	hold, held = s.holds[code]
	return hold, held && !hold.expired(), len(s.holds)
}

// codes lists the codes whose holds match, the longest unused first.
func (s *Service) codes(match func(Hold) bool) (codes []signal.Code) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for code, hold := range s.holds {
		if match(hold) {
			codes = append(codes, code)
		}
	}
	slices.SortFunc(codes, func(a, b signal.Code) int { return s.holds[a].Used.Compare(s.holds[b].Used) })
	return codes
}

// Keeper implements hub.Holds.
func (s *Service) Keeper(code signal.Code) (signal.Key, bool) {
	if hold, held, _ := s.get(code); held {
		return hold.Key, true
	}
	return signal.Key{}, false
}

// Hold implements hub.Holds. In a cluster, a key that asks several relays at the same moment can pass its limit by one at each.
func (s *Service) Hold(ctx context.Context, key signal.Key, code signal.Code) error {
	if hold, held, _ := s.get(code); held && hold.Key == key && time.Since(hold.Used) < renewAfter {
		return nil
	}
	return s.locked(ctx, func(ctx context.Context) error {
		return s.change(ctx, code, func(stored *Hold) (*Hold, error) {
			var err error
			if stored == nil || stored.expired() {
				err = s.checkLimits(key)
			} else if stored.Key != key {
				err = signal.CodeTaken.Err()
			}
			return &Hold{Key: key, Used: time.Now().UTC().Truncate(time.Second)}, err
		})
	})
}

func (s *Service) checkLimits(key signal.Key) error {
	own := s.codes(func(h Hold) bool { return h.Key == key && !h.expired() })
	if len(own) >= MaxPerKey && !s.noKeyLimit {
		oldest := strings.Trim(fmt.Sprint(own[:3]), "[]")
		return &signal.Error{Reason: signal.TooManyRooms, Message: fmt.Sprintf(
			"This relay holds at most %d rooms for an account. Delete one under My rooms, or with 'shunt rooms --delete CODE'. Longest unused: %s.", MaxPerKey, oldest)}
	}
	if _, _, total := s.get(""); total >= maxHolds {
		return &signal.Error{Reason: signal.RelayFull, Message: "This relay holds as many lasting rooms as it can. Use another, or host an ordinary room."}
	}
	return nil
}

func (s *Service) change(ctx context.Context, code signal.Code, decide func(*Hold) (*Hold, error)) error {
	hold, err := s.registry.ChangeHold(ctx, code, decide)
	if err == nil {
		s.set(code, hold)
	}
	return err
}

// Release implements hub.Holds.
func (s *Service) Release(ctx context.Context, key signal.Key, code signal.Code) error {
	return s.locked(ctx, func(ctx context.Context) error {
		return s.deleteIf(ctx, code, func(h Hold) bool { return h.Key == key })
	})
}

// ReleaseAll implements hub.Holds.
func (s *Service) ReleaseAll(ctx context.Context, key signal.Key) error {
	_, err := s.Revoke(ctx, key)
	return err
}

// Revoke implements accounts.Codes.
func (s *Service) Revoke(ctx context.Context, key signal.Key) (undo func() error, err error) {
	deleted, err := s.deleteAll(ctx, func(h Hold) bool { return h.Key == key })
	undo = func() (err error) {
		for _, code := range deleted {
			err = errors.Join(err, s.Hold(context.WithoutCancel(ctx), key, code))
		}
		return err
	}
	if err != nil {
		return nil, errors.Join(err, undo())
	}
	return undo, nil
}

func (s *Service) deleteAll(ctx context.Context, match func(Hold) bool) (deleted []signal.Code, err error) {
	err = s.locked(ctx, func(ctx context.Context) error {
		for _, code := range s.codes(match) {
			if err := s.deleteIf(ctx, code, match); err != nil {
				return err
			}
			deleted = append(deleted, code)
		}
		return nil
	})
	return deleted, err
}

func (s *Service) deleteIf(ctx context.Context, code signal.Code, match func(Hold) bool) error {
	return s.change(ctx, code, func(stored *Hold) (*Hold, error) {
		if stored != nil && match(*stored) {
			return nil, nil
		}
		return stored, nil
	})
}

func (s *Service) sweep(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(sweepEvery):
			if _, err := s.deleteAll(ctx, Hold.expired); err != nil && !errors.Is(err, context.Canceled) {
				s.log.Debug("cannot delete the expired holds", "error", err)
			}
		}
	}
}

// Close closes the file. No request may be in progress.
func (s *Service) Close() error {
	s.stop()
	s.sweeping.Wait()
	return s.file.close()
}
