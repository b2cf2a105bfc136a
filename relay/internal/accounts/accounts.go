//go:build !js

// Package accounts keeps what a relay holds for a player's key: a reserved
// name, and for a few minutes a link code that moves the key to another device.
package accounts

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/shunt/shunt/signal"
)

const (
	linkSize   = 16  // bytes
	maxSealed  = 128 // bytes
	loadWait   = 30 * time.Second
	retryEvery = 5 * time.Second // after the names could not be loaded
)

// Registry is where accounts are kept: in this relay's file, or by its cluster.
type Registry interface {
	// Load passes every reserved name to set, and then any change that another
	// relay makes. An empty name is a release.
	Load(ctx context.Context, set func(key signal.Key, name string)) error
	// Reserve fails with NameReserved if another relay has just given out one of the skeletons.
	Reserve(ctx context.Context, r Reservation) error
	Offer(ctx context.Context, link []byte, o Offer) error
	// Redeem removes and returns an offer, or fails with BadLinkCode.
	Redeem(ctx context.Context, link []byte) (Offer, error)
	// Withdraw removes a key's offer, if it has one.
	Withdraw(ctx context.Context, key signal.Key) error
}

// Reservation gives a key a name, or none. No two keys may hold one of its skeletons.
type Reservation struct {
	Key       signal.Key `json:"key"`
	Name      string     `json:"name"`
	Skeletons []string   `json:"shapes"`
}

// Offer is an account's secret, encrypted under a code that the relay never sees.
type Offer struct {
	Owner  signal.Key `json:"owner"`
	Sealed []byte     `json:"sealed"`
}

// Careers is the part of the statistics that belongs to accounts.
type Careers interface {
	// HasCareer reports whether key has one, or may have.
	HasCareer(ctx context.Context, key signal.Key) bool
	// Delete deletes key's career if, and only if, releaseName succeeds. It calls
	// undo if it cannot go on after that.
	Delete(ctx context.Context, key signal.Key, releaseName func() (undo func() error, err error)) error
}

// Codes is the held codes of lasting rooms, which go with an account.
type Codes interface {
	// Revoke frees all of key's codes, or none.
	Revoke(ctx context.Context, key signal.Key) (undo func() error, err error)
}

// Config sets up a Service.
type Config struct {
	Path    string   // empty for memory
	Cluster Registry // if set, it takes over from Path, and is given the names there
	Careers Careers
	Codes   Codes
	Logger  *slog.Logger
}

// Service is the relay's accounts. It is a hub.Accounts.
type Service struct {
	names
	careers  Careers
	codes    Codes
	log      *slog.Logger
	file     file
	registry Registry
	changing *semaphore.Weighted // a lock that a request can stop waiting for
	loaded   atomic.Bool

	stopRetrying context.CancelFunc
	retrying     sync.WaitGroup
}

// Open loads the reserved names. If it cannot, games go on with no names at all, and it
// keeps trying. A file that it cannot read is never replaced.
func Open(cfg Config) *Service {
	s := &Service{
		careers: cfg.Careers, codes: cfg.Codes, registry: cfg.Cluster, changing: semaphore.NewWeighted(1),
		log:   cmp.Or(cfg.Logger, slog.New(slog.DiscardHandler)),
		file:  file{path: cfg.Path, links: links{offers: map[string]expiringOffer{}}},
		names: names{byKey: map[signal.Key]string{}, owners: map[string]signal.Key{}},
	}
	if s.registry == nil {
		s.registry = &s.file
	}
	var ctx context.Context
	ctx, s.stopRetrying = context.WithCancel(context.Background())
	if err := s.load(ctx); err != nil {
		s.log.Error("the reserved names cannot be read, so new players get no name and account requests fail", "error", err)
		s.retrying.Go(func() { s.retryLoad(ctx) })
	} else if cfg.Cluster != nil {
		if err := s.moveToCluster(); err != nil {
			s.log.Error("this relay's reserved names have not all reached the cluster; the next start tries again", "error", err)
		}
	}
	return s
}

// Loaded reports whether the reserved names are known.
func (s *Service) Loaded() bool { return s.loaded.Load() }

// MayUse implements hub.Accounts. Until the names are loaded, any name may be someone else's.
func (s *Service) MayUse(key signal.Key, name string) bool {
	return name == "" || s.Loaded() && s.names.MayUse(key, name)
}

func (s *Service) load(ctx context.Context) error {
	if s.Loaded() {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, loadWait)
	defer cancel()
	return s.locked(ctx, func() (err error) {
		if !s.Loaded() {
			err = s.registry.Load(ctx, s.set)
			s.loaded.Store(err == nil)
		}
		return err
	})
}

func (s *Service) retryLoad(ctx context.Context) {
	for !s.Loaded() {
		select {
		case <-ctx.Done():
			return
		case <-time.After(retryEvery):
			_ = s.load(ctx) // the first failure was logged
		}
	}
	s.log.Info("the reserved names have been read")
}

func (s *Service) locked(ctx context.Context, change func() error) error {
	if err := s.changing.Acquire(ctx, 1); err != nil {
		return err
	}
	defer s.changing.Release(1)
	return change()
}

// Handle serves a request from a player who has proved that they hold key.
func (s *Service) Handle(ctx context.Context, key signal.Key, req signal.AccountRequest) (signal.Account, error) {
	var offer Offer
	err := s.load(ctx)
	switch action, hasLink := req.Action, len(req.Link) == linkSize; {
	case err != nil, action == signal.AccountShow:
	case action == signal.AccountReserve:
		err = s.locked(ctx, func() error { return s.reserve(ctx, key, signal.CleanText(req.Name, signal.MaxName)) })
	case action == signal.AccountOffer && hasLink && len(req.Sealed) > 0 && len(req.Sealed) <= maxSealed:
		if err = s.registry.Withdraw(ctx, key); err == nil {
			err = s.registry.Offer(ctx, req.Link, Offer{Owner: key, Sealed: req.Sealed})
		}
	case action == signal.AccountRedeem && hasLink:
		offer, err = s.registry.Redeem(ctx, req.Link)
		key = offer.Owner
	case action == signal.AccountDelete:
		err = s.locked(ctx, func() error { return s.delete(ctx, key) })
	default:
		err = signal.BadRequest.Err()
	}
	if err != nil {
		return signal.Account{}, err
	}
	account := signal.Account{Name: s.NameOf(key), Sealed: offer.Sealed}
	if account.Name != "" || s.careers.HasCareer(ctx, key) {
		account.Profile = "/players/" + key.String()
	}
	return account, nil
}

// reserve gives key a name, or none if it is empty.
func (s *Service) reserve(ctx context.Context, key signal.Key, name string) error {
	if err := s.check(key, name); err != nil {
		return err
	}
	if err := s.registry.Reserve(ctx, Reservation{Key: key, Name: name, Skeletons: skeletons(name)}); err != nil {
		return err
	}
	s.set(key, name)
	return nil
}

// delete removes the name, the held codes and the career, or none of them.
func (s *Service) delete(ctx context.Context, key signal.Key) error {
	return s.careers.Delete(ctx, key, func() (undo func() error, err error) {
		name := s.NameOf(key)
		if err := s.registry.Withdraw(ctx, key); err != nil {
			return nil, err
		}
		holdAgain, err := s.codes.Revoke(ctx, key)
		if err != nil {
			return nil, err
		}
		if err := s.reserve(ctx, key, ""); err != nil {
			return nil, errors.Join(err, holdAgain())
		}
		return func() error { return errors.Join(s.reserve(context.WithoutCancel(ctx), key, name), holdAgain()) }, nil
	})
}

// Close closes the file. No request may be in progress.
func (s *Service) Close() error {
	s.stopRetrying()
	s.retrying.Wait()
	return s.file.close()
}
