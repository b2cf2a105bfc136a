//go:build !js

package accounts

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/shunt/shunt/relay/internal/database"
	"github.com/shunt/shunt/signal"
)

// migrations lists the changes to the schema. Add to the end, and never edit a released one.
func migrations() []string {
	return []string{"CREATE TABLE names (key BLOB PRIMARY KEY, name TEXT NOT NULL, since INTEGER NOT NULL) STRICT"}
}

// file is the Registry of a relay that is alone.
type file struct {
	links
	path string
	db   *database.DB // nil until it opens
	// existed is set once Load has seen the file. If it then goes, the operator may be about to put a backup there.
	existed bool
}

func (f *file) open() (err error) {
	if f.db == nil {
		f.db, err = database.Open(f.path, migrations())
	}
	return err
}

func (f *file) Load(_ context.Context, set func(signal.Key, string)) error {
	_, err := os.Stat(f.path)
	if f.existed = f.existed || !errors.Is(err, fs.ErrNotExist); !f.existed {
		return nil // the first reservation makes it
	}
	if err == nil {
		err = f.open()
	}
	if err == nil {
		if err = readNames(f.db.Reader, set); err != nil {
			_ = f.close() // the first error says more
		}
	} else if !database.Damaged(err) {
		// On a full disk the names can still be read, and so protected.
		if db, failure := database.OpenReadOnly(f.path); failure == nil {
			defer db.Close()
			if readNames(db, set) == nil {
				return nil
			}
		}
	}
	switch {
	case database.Damaged(err):
		return fmt.Errorf("%s: %w; restore it from a backup, or remove it and restart the relay to free every name", f.path, err)
	case err != nil:
		return fmt.Errorf("%s: %w", f.path, err)
	}
	return nil
}

func readNames(db *sql.DB, set func(signal.Key, string)) error {
	return database.Each(db.Query("SELECT key, name FROM names ORDER BY since"))(func(row *sql.Rows) error {
		var raw []byte
		var key signal.Key
		var name string
		err := row.Scan(&raw, &name)
		copy(key[:], raw)
		set(key, name)
		return err
	})
}

func (f *file) Reserve(ctx context.Context, r Reservation) error {
	err := f.open()
	switch {
	case err != nil:
	case r.Name == "":
		// Once begun it is not interrupted, so that the result says what happened.
		_, err = f.db.Writer.Exec("DELETE FROM names WHERE key = ?", r.Key[:])
		f.db.TruncateLog(ctx)
	default:
		_, err = f.db.Writer.Exec("REPLACE INTO names VALUES (?, ?, ?)", r.Key[:], r.Name, time.Now().Unix())
	}
	return err
}

func (f *file) close() (err error) {
	if f.db != nil {
		err, f.db = f.db.Close(), nil
	}
	return err
}
