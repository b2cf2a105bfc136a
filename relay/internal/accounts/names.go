//go:build !js

package accounts

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/shunt/shunt/relay/internal/database"
	"github.com/shunt/shunt/signal"
)

// maxNames bounds the memory that names take, at about 50 MB.
const maxNames = 200_000

// migrations only ever grows: a released entry is never edited.
func migrations() []string {
	return []string{"CREATE TABLE names (key BLOB PRIMARY KEY, name TEXT NOT NULL, since INTEGER NOT NULL) STRICT"}
}

// names holds the reserved names in memory, so that no join waits for the disk.
type names struct {
	mu     sync.RWMutex
	byKey  map[signal.Key]string
	owners map[string]signal.Key // by shape
}

// MayUse reports whether key may play under name.
func (n *names) MayUse(key signal.Key, name string) bool {
	looks := shapes(name)
	n.mu.RLock()
	defer n.mu.RUnlock()
	return !slices.ContainsFunc(looks, func(s string) bool {
		owner, taken := n.owners[s]
		return taken && owner != key
	})
}

// NameOf returns the name that key has reserved, or "".
func (n *names) NameOf(key signal.Key) string {
	n.mu.RLock()
	defer n.mu.RUnlock()
	return n.byKey[key]
}

func (n *names) set(key signal.Key, name string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, s := range shapes(n.byKey[key]) {
		if n.owners[s] == key {
			delete(n.owners, s)
		}
	}
	delete(n.byKey, key)
	for _, s := range shapes(name) {
		n.byKey[key] = name
		if _, taken := n.owners[s]; !taken {
			n.owners[s] = key
		}
	}
}

// check says why key may not reserve name, if it may not.
func (n *names) check(key signal.Key, name string) error {
	looks := shapes(name)
	// Reserving what the game calls the nameless would shut them all out.
	common := slices.ContainsFunc([]string{"player", "guest", "host", "driver", "couch guest"}, func(word string) bool {
		return slices.ContainsFunc(looks, func(s string) bool { return s == shape(word) })
	})
	switch {
	case name == "":
		return nil
	case len(looks) == 0 || common:
		return &signal.Error{Reason: signal.NameReserved, Message: "That name cannot be reserved. Choose one of your own, with a letter or digit in it."}
	case !n.MayUse(key, name):
		return signal.NameReserved.Err()
	}
	n.mu.RLock()
	defer n.mu.RUnlock()
	if len(n.byKey) >= maxNames && n.byKey[key] == "" {
		return &signal.Error{Reason: signal.RelayFull, Message: "This relay can hold no more names. You can still play under any free one."}
	}
	return nil
}

// connect opens the database and loads its names, unless that is done.
func (b *Book) connect() error {
	if b.db != nil {
		return nil
	}
	db, err := database.Open(b.cfg.Path, migrations())
	if err == nil {
		err = database.Each(db.Reader.Query("SELECT key, name FROM names ORDER BY since"))(func(row *sql.Rows) error {
			var raw []byte
			var key signal.Key
			var name string
			err := row.Scan(&raw, &name)
			copy(key[:], raw)
			b.set(key, name)
			return err
		})
		if err == nil {
			b.db = db
			return nil
		}
		_ = db.Close() // the first error says more
	}
	return fmt.Errorf("%s: %w", b.cfg.Path, err)
}

// reserve gives key a name, or none if it is empty. It holds once it is on disk.
func (b *Book) reserve(ctx context.Context, key signal.Key, name string) error {
	select {
	case b.turn <- struct{}{}:
		defer func() { <-b.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if err := b.connect(); err != nil {
		return err
	}
	if err := b.check(key, name); err != nil {
		return err
	}
	var err error
	if name == "" {
		_, err = b.db.Writer.ExecContext(ctx, "DELETE FROM names WHERE key = ?", key[:])
		b.db.Scrub(ctx)
	} else {
		_, err = b.db.Writer.ExecContext(ctx, "REPLACE INTO names VALUES (?, ?, ?)", key[:], name, time.Now().Unix())
	}
	if err == nil {
		b.set(key, name)
	}
	return err
}
