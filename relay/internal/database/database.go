//go:build !js

// Package database opens the relay's SQLite files, in WAL mode and at the
// latest version of their schema.
package database

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

// DB is one database. Readers never wait for its single writer, except in memory.
type DB struct{ Writer, Reader *sql.DB }

// Open opens or creates the file at path, or a database in memory if path is
// empty. The schema's version is the number of migrations applied to it.
func Open(path string, migrations []string) (*DB, error) {
	source := "file::memory:"
	if path != "" {
		abs, err := filepath.Abs(path)
		if err != nil {
			return nil, err
		}
		if err := create(abs); err != nil {
			return nil, err
		}
		source = (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(abs), "/")}).String()
	}
	source += "?_pragma=busy_timeout(1000)"
	// In WAL mode, NORMAL loses nothing when the program dies, and corrupts
	// nothing when the machine does. What is deleted is overwritten.
	writer, err := sql.Open("sqlite", source+"&_txlock=immediate&_pragma=journal_mode(WAL)&_pragma=synchronous(NORMAL)"+
		"&_pragma=secure_delete(ON)&_pragma=cache_size(-32768)&_pragma=wal_autocheckpoint(8192)&_pragma=journal_size_limit(67108864)")
	if err != nil {
		return nil, err
	}
	writer.SetMaxOpenConns(1)
	db := &DB{Writer: writer, Reader: writer}
	if err := db.migrate(migrations); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	if path != "" {
		reader, err := sql.Open("sqlite", source+"&_pragma=query_only(ON)")
		if err != nil {
			return nil, errors.Join(err, db.Close())
		}
		reader.SetMaxOpenConns(2)
		db.Reader = reader
	}
	return db, nil
}

// create makes a missing file private, which SQLite would not. It never opens
// an existing one: closing it would drop this process's locks on it.
func create(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	f, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	switch {
	case errors.Is(err, os.ErrExist):
		return nil
	case err != nil:
		return err
	}
	return f.Close()
}

func (db *DB) migrate(migrations []string) error {
	var version int
	if err := db.Writer.QueryRow("PRAGMA user_version").Scan(&version); err != nil || version == len(migrations) {
		return err
	}
	return db.Update(context.Background(), func(tx *sql.Tx) error {
		if err := tx.QueryRow("PRAGMA user_version").Scan(&version); err != nil {
			return err
		}
		if version < 0 || version > len(migrations) {
			return fmt.Errorf("its format %d is from a newer relay, and this one reads up to %d", version, len(migrations))
		}
		_, err := tx.Exec(strings.Join(migrations[version:], ";") + fmt.Sprintf("; PRAGMA user_version = %d", len(migrations)))
		return err
	})
}

// Update runs change in a transaction, which is kept only if it returns nil.
func (db *DB) Update(ctx context.Context, change func(*sql.Tx) error) error {
	tx, err := db.Writer.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	if err := change(tx); err != nil {
		_ = tx.Rollback() // SQLite has often rolled back already
		return err
	}
	return tx.Commit()
}

// Scrub empties the write-ahead log, which still holds what was just deleted.
// If a reader is in the way, ordinary use overwrites the log instead.
func (db *DB) Scrub(ctx context.Context) {
	_, _ = db.Writer.ExecContext(ctx, "PRAGMA wal_checkpoint(TRUNCATE)")
}

// Close closes the database.
func (db *DB) Close() error { return errors.Join(db.Reader.Close(), db.Writer.Close()) }

// Damaged reports whether err means that the file is corrupt or no database.
func Damaged(err error) bool {
	e, ok := errors.AsType[*sqlite.Error](err)
	return ok && (e.Code()&0xff == codes.SQLITE_CORRUPT || e.Code()&0xff == codes.SQLITE_NOTADB)
}

// Each calls scan for every row of a query's result.
func Each(rows *sql.Rows, err error) func(scan func(*sql.Rows) error) error {
	return func(scan func(*sql.Rows) error) error {
		if err != nil {
			return err
		}
		defer rows.Close()
		for rows.Next() {
			if err := scan(rows); err != nil {
				return err
			}
		}
		return rows.Err()
	}
}
