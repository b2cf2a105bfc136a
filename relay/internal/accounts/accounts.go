//go:build !js

// Package accounts keeps what a relay holds for a player's key: a reserved
// name, and for a few minutes a link code that moves the key to another device.
package accounts

import (
	"cmp"
	"context"
	"log/slog"
	"time"

	"github.com/shunt/shunt/signal"
)

const (
	linkSize  = 16  // bytes
	maxSealed = 128 // bytes
	loadWait  = 30 * time.Second
)

// Registry is where accounts are kept: in this relay's file, or by its cluster.
type Registry interface {
	// Load passes every reserved name to set, and then any change that another
	// relay makes. An empty name is a release.
	Load(ctx context.Context, set func(key signal.Key, name string)) error
	// Reserve fails with NameReserved if another relay has just given out one of the shapes.
	Reserve(ctx context.Context, r Reservation) error
	Offer(ctx context.Context, link []byte, o Offer) error
	// Redeem removes and returns an offer, or fails with BadLinkCode.
	Redeem(ctx context.Context, link []byte) (Offer, error)
	// Withdraw removes a key's offer, if it has one.
	Withdraw(ctx context.Context, key signal.Key) error
}

// Reservation gives a key a name, or none. No two keys may hold one of its shapes.
type Reservation struct {
	Key    signal.Key `json:"key"`
	Name   string     `json:"name"`
	Shapes []string   `json:"shapes"`
}

// Offer is an account's secret, encrypted under a code that the relay never sees.
type Offer struct {
	Owner  signal.Key `json:"owner"`
	Sealed []byte     `json:"sealed"`
}

// Config sets up a Book.
type Config struct {
	Path    string   // empty for memory
	Cluster Registry // if set, it takes over from Path, and is given the names there
	// Forget deletes whatever else the relay has about a key.
	Forget func(context.Context, signal.Key) error
	Logger *slog.Logger
}

// Book is the relay's accounts. It is a hub.Accounts.
type Book struct {
	names
	forget   func(context.Context, signal.Key) error
	file     file
	registry Registry
	turn     chan struct{} // held to change a name, by a lock that a request can give up on
	loaded   bool
}

// Open loads the reserved names. If it cannot, games go on without them, and it
// tries again at each change; a file that it cannot read is never replaced.
func Open(cfg Config) *Book {
	b := &Book{
		forget: cfg.Forget, registry: cfg.Cluster, turn: make(chan struct{}, 1),
		file:  file{path: cfg.Path, links: links{offers: map[string]expiring{}}},
		names: names{byKey: map[signal.Key]string{}, owners: map[string]signal.Key{}},
	}
	if b.registry == nil {
		b.registry = &b.file
	}
	ctx, cancel := context.WithTimeout(context.Background(), loadWait)
	defer cancel()
	log := cmp.Or(cfg.Logger, slog.New(slog.DiscardHandler))
	if err := b.load(ctx); err != nil {
		log.Error("no names are reserved until the accounts can be read", "error", err)
	} else if cfg.Cluster != nil {
		if err := b.carryOver(log); err != nil {
			log.Error("this relay's reserved names have not all reached the cluster; the next start tries again", "error", err)
		}
	}
	return b
}

func (b *Book) load(ctx context.Context) (err error) {
	if !b.loaded {
		err = b.registry.Load(ctx, b.set)
		b.loaded = err == nil
	}
	return err
}

// Handle serves a request from a key that has been proved.
func (b *Book) Handle(ctx context.Context, key signal.Key, req signal.AccountRequest) (signal.Account, error) {
	var o Offer
	var err error
	switch action, link := req.Action, len(req.Link) == linkSize; {
	case action == signal.AccountShow:
	case action == signal.AccountReserve:
		err = b.reserve(ctx, key, signal.CleanText(req.Name, signal.MaxName))
	case action == signal.AccountOffer && link && len(req.Sealed) > 0 && len(req.Sealed) <= maxSealed:
		if err = b.registry.Withdraw(ctx, key); err == nil {
			err = b.registry.Offer(ctx, req.Link, Offer{Owner: key, Sealed: req.Sealed})
		}
	case action == signal.AccountRedeem && link:
		o, err = b.registry.Redeem(ctx, req.Link)
		key = o.Owner
	case action == signal.AccountDelete:
		err = cmp.Or(b.registry.Withdraw(ctx, key), b.reserve(ctx, key, ""), b.forget(ctx, key))
	default:
		err = signal.BadRequest.Err()
	}
	if err != nil {
		return signal.Account{}, err
	}
	return signal.Account{Name: b.NameOf(key), Profile: "/players/" + key.String(), Sealed: o.Sealed}, nil
}

// reserve gives key a name, or none if it is empty. It holds once it is stored.
func (b *Book) reserve(ctx context.Context, key signal.Key, name string) error {
	select {
	case b.turn <- struct{}{}:
		defer func() { <-b.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if err := b.load(ctx); err != nil {
		return err
	}
	return b.store(ctx, key, name)
}

func (b *Book) store(ctx context.Context, key signal.Key, name string) error {
	if err := b.check(key, name); err != nil {
		return err
	}
	if err := b.registry.Reserve(ctx, Reservation{Key: key, Name: name, Shapes: shapes(name)}); err != nil {
		return err
	}
	b.set(key, name)
	return nil
}

// Close closes the file. No request may be in progress.
func (b *Book) Close() error {
	if b.file.db == nil {
		return nil
	}
	return b.file.db.Close()
}
