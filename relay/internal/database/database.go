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

// errDamaged marks damage that SQLite itself does not report.
var errDamaged = errors.New("the file is damaged")

// DB is one database. Readers never wait for its single writer, except in memory.
type DB struct {
	Writer, Reader *sql.DB
	migrations     []string
}

// Open opens or creates the file at path, or a database in memory if path is
// empty. The schema's version is the number of migrations applied to it.
func Open(path string, migrations []string) (_ *DB, err error) {
	if path != "" {
		created, failure := create(path)
		if failure != nil {
			return nil, failure
		}
		defer func() {
			if created && err != nil {
				_ = os.Remove(path) // or the next attempt would take it for a damaged file
			}
		}()
	}
	// In WAL mode, NORMAL loses nothing when the program dies, and corrupts
	// nothing when the machine does. What is deleted is overwritten.
	writer, err := connect(path, 1, "_txlock=immediate&_pragma=journal_mode(WAL)&_pragma=synchronous(NORMAL)"+
		"&_pragma=secure_delete(ON)&_pragma=cache_size(-32768)&_pragma=wal_autocheckpoint(8192)&_pragma=journal_size_limit(67108864)")
	if err != nil {
		return nil, err
	}
	db := &DB{Writer: writer, Reader: writer, migrations: migrations}
	if err = db.migrate(); err == nil && path != "" {
		db.Reader, err = connect(path, 2, "_pragma=query_only(ON)")
	}
	if err != nil {
		return nil, errors.Join(err, writer.Close())
	}
	return db, nil
}

// OpenReadOnly opens an existing file for one reader. Unlike Open it works on a
// full disk, because with an exclusive lock SQLite needs no shared-memory file.
func OpenReadOnly(path string) (*sql.DB, error) {
	return connect(path, 1, "mode=rw&_pragma=locking_mode(EXCLUSIVE)&_pragma=query_only(ON)")
}

func connect(path string, connections int, options string) (*sql.DB, error) {
	source := "file::memory:"
	if path != "" {
		abs, err := filepath.Abs(path)
		if err != nil {
			return nil, err
		}
		source = (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(abs), "/")}).String()
	}
	db, err := sql.Open("sqlite", source+"?_pragma=busy_timeout(1000)&"+options)
	if err == nil {
		db.SetMaxOpenConns(connections)
	}
	return db, err
}

// create makes a missing file private, which SQLite would not. It never opens
// an existing one: closing it would drop this process's locks on it.
func create(path string) (created bool, err error) {
	if info, err := os.Stat(path); err == nil {
		if info.Size() == 0 { // SQLite would silently start a new database in it
			return false, fmt.Errorf("%w: it is empty", errDamaged)
		}
		return false, nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return false, err
	}
	f, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if err != nil {
		return false, err
	}
	return true, f.Close()
}

func (db *DB) migrate() error {
	version, err := db.checkSchema()
	if err != nil || version == len(db.migrations) {
		return err
	}
	return db.Update(context.Background(), func(tx *sql.Tx) error {
		_, err := tx.Exec(strings.Join(db.migrations[version:], ";") + fmt.Sprintf("; PRAGMA user_version = %d", len(db.migrations)))
		return err
	})
}

// CheckSchema fails if the file lacks a column that its version should have.
// SQLite accepts any schema that parses, so it does not notice a damaged name.
func (db *DB) CheckSchema() error {
	_, err := db.checkSchema()
	return err
}

func (db *DB) checkSchema() (version int, err error) {
	if err := db.Reader.QueryRow("PRAGMA user_version").Scan(&version); err != nil || version == 0 {
		return 0, err
	}
	if version < 0 || version > len(db.migrations) {
		return 0, fmt.Errorf("its format %d is from a newer relay, and this one reads up to %d", version, len(db.migrations))
	}
	model, err := connect("", 1, "")
	if err != nil {
		return 0, err
	}
	defer model.Close()
	if _, err := model.Exec(strings.Join(db.migrations[:version], ";")); err != nil {
		return 0, err
	}
	const columns = "SELECT t.name, c.name FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table'"
	return version, Each(model.Query(columns))(func(row *sql.Rows) error {
		var table, column string
		if err := row.Scan(&table, &column); err != nil {
			return err
		}
		err := db.Reader.QueryRow("SELECT name FROM pragma_table_info(?) WHERE name = ?", table, column).Scan(&column)
		if errors.Is(err, sql.ErrNoRows) {
			return fmt.Errorf("%w: table %s has no column %s", errDamaged, table, column)
		}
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

// TruncateLog empties the write-ahead log, which still holds what was just deleted.
// If a reader is in the way, ordinary use overwrites the log instead.
func (db *DB) TruncateLog(ctx context.Context) {
	_, _ = db.Writer.ExecContext(ctx, "PRAGMA wal_checkpoint(TRUNCATE)")
}

// Close closes the database.
func (db *DB) Close() error { return errors.Join(db.Reader.Close(), db.Writer.Close()) }

// Damaged reports whether err means that the file is corrupt, empty or not a database.
func Damaged(err error) bool {
	e, ok := errors.AsType[*sqlite.Error](err)
	return errors.Is(err, errDamaged) || ok && (e.Code()&0xff == codes.SQLITE_CORRUPT || e.Code()&0xff == codes.SQLITE_NOTADB)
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
