//go:build !js

package accounts

import (
	"context"
	"database/sql"
	"fmt"
	"time"

	"github.com/shunt/shunt/relay/internal/database"
	"github.com/shunt/shunt/signal"
)

// migrations only ever grows: a released entry is never edited.
func migrations() []string {
	return []string{"CREATE TABLE names (key BLOB PRIMARY KEY, name TEXT NOT NULL, since INTEGER NOT NULL) STRICT"}
}

// file is the Registry of a relay that is alone.
type file struct {
	links
	path string
	db   *database.DB // nil until it opens
}

func (f *file) Load(_ context.Context, set func(signal.Key, string)) error {
	db, err := database.Open(f.path, migrations())
	if err == nil {
		err = database.Each(db.Reader.Query("SELECT key, name FROM names ORDER BY since"))(func(row *sql.Rows) error {
			var raw []byte
			var key signal.Key
			var name string
			err := row.Scan(&raw, &name)
			copy(key[:], raw)
			set(key, name)
			return err
		})
		if err == nil {
			f.db = db
			return nil
		}
		_ = db.Close() // the first error says more
	}
	return fmt.Errorf("%s: %w", f.path, err)
}

func (f *file) Reserve(ctx context.Context, r Reservation) (err error) {
	if r.Name == "" {
		_, err = f.db.Writer.ExecContext(ctx, "DELETE FROM names WHERE key = ?", r.Key[:])
		f.db.Scrub(ctx)
	} else {
		_, err = f.db.Writer.ExecContext(ctx, "REPLACE INTO names VALUES (?, ?, ?)", r.Key[:], r.Name, time.Now().Unix())
	}
	return err
}
