//go:build !js

// Package accounts keeps what a relay holds for a player's key: a reserved
// name, and for a few minutes a link code that moves the key to another device.
package accounts

import (
	"cmp"
	"context"
	"log/slog"

	"github.com/shunt/shunt/relay/internal/database"
	"github.com/shunt/shunt/signal"
)

// Config sets up a Book.
type Config struct {
	Path string // empty for memory
	// Forget deletes whatever else the relay has about a key.
	Forget func(context.Context, signal.Key) error
	Logger *slog.Logger
}

// Book is the relay's accounts. It is a hub.Accounts.
type Book struct {
	names
	cfg   Config
	links links
	turn  chan struct{} // held for db, by a lock that a request can give up on
	db    *database.DB  // nil until it opens
}

// Open loads the reserved names. If it cannot, games go on without them, and it
// tries again at each change; a file that it cannot read is never replaced.
func Open(cfg Config) *Book {
	b := &Book{
		cfg: cfg, turn: make(chan struct{}, 1), links: links{offers: map[string]offer{}},
		names: names{byKey: map[signal.Key]string{}, owners: map[string]signal.Key{}},
	}
	if err := b.connect(); err != nil {
		cmp.Or(cfg.Logger, slog.New(slog.DiscardHandler)).Error("no names are reserved until the accounts can be read", "error", err)
	}
	return b
}

// Handle serves a request from a key that has been proved.
func (b *Book) Handle(ctx context.Context, key signal.Key, req signal.AccountRequest) (signal.Account, error) {
	var o offer
	var err error
	switch req.Action {
	case signal.AccountShow:
	case signal.AccountReserve:
		err = b.reserve(ctx, key, signal.CleanText(req.Name, signal.MaxName))
	case signal.AccountOffer:
		err = b.links.offer(key, req.Link, req.Sealed)
	case signal.AccountRedeem:
		o, err = b.links.redeem(req.Link)
		key = o.owner
	case signal.AccountDelete:
		b.links.withdraw(key)
		if err = b.cfg.Forget(ctx, key); err == nil {
			err = b.reserve(ctx, key, "")
		}
	default:
		err = signal.BadRequest.Err()
	}
	if err != nil {
		return signal.Account{}, err
	}
	return signal.Account{Name: b.NameOf(key), Profile: "/players/" + key.String(), Sealed: o.sealed}, nil
}

// Close closes the database. No request may be in progress.
func (b *Book) Close() error {
	if b.db == nil {
		return nil
	}
	return b.db.Close()
}
