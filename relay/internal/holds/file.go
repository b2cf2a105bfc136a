//go:build !js

package holds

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
	return []string{"CREATE TABLE holds (code TEXT PRIMARY KEY, key BLOB NOT NULL, used INTEGER NOT NULL) STRICT"}
}

// file is the Registry of a relay that is alone. It is made with the first hold.
type file struct {
	path string
	db   *database.DB // nil until it opens
}

func (f *file) missing() bool {
	_, err := os.Stat(f.path)
	return f.db == nil && errors.Is(err, fs.ErrNotExist)
}

func (f *file) open() (err error) {
	if f.db == nil {
		f.db, err = database.Open(f.path, migrations())
	}
	return err
}

func (f *file) LoadHolds(_ context.Context, set func(signal.Code, *Hold)) error {
	if f.missing() {
		return nil
	}
	err := f.open()
	if err == nil {
		err = f.read(set, "")
	}
	if err != nil {
		_ = f.close() // the first error says more
		return fmt.Errorf("%s: %w; restore it, or remove it, and each room takes its code again when it next opens", f.path, err)
	}
	return nil
}

// read passes one code's hold to set, or all for the code "".
func (f *file) read(set func(signal.Code, *Hold), only signal.Code) error {
	query := "SELECT code, key, used FROM holds WHERE code = ?"
	if only == "" {
		query = "SELECT code, key, used FROM holds WHERE code != ?"
	}
	return database.Each(f.db.Reader.Query(query, string(only)))(func(row *sql.Rows) error {
		var code string
		var key []byte
		var used int64
		if err := row.Scan(&code, &key, &used); err != nil {
			return err
		}
		hold := Hold{Used: time.Unix(used, 0).UTC()}
		copy(hold.Key[:], key)
		set(signal.Code(code), &hold)
		return nil
	})
}

func (f *file) ChangeHold(ctx context.Context, code signal.Code, decide func(*Hold) (*Hold, error)) (*Hold, error) {
	var stored *Hold
	if err := f.open(); err != nil {
		return nil, err
	}
	if err := f.read(func(_ signal.Code, h *Hold) { stored = h }, code); err != nil {
		return nil, err
	}
	next, err := decide(stored)
	switch {
	case err != nil, next == stored:
	case next == nil:
		_, err = f.db.Writer.Exec("DELETE FROM holds WHERE code = ?", string(code))
		f.db.TruncateLog(ctx) // so that a deleted account's key leaves the disk
	default:
		_, err = f.db.Writer.Exec("REPLACE INTO holds VALUES (?, ?, ?)", string(code), next.Key[:], next.Used.Unix())
	}
	return next, err
}

func (f *file) close() (err error) {
	if f.db != nil {
		err, f.db = f.db.Close(), nil
	}
	return err
}

// moveToCluster gives the cluster the holds that this relay took while it was alone.
// Each then leaves the file, so that one released later does not come back.
func (s *Service) moveToCluster(ctx context.Context) error {
	own := map[signal.Code]*Hold{}
	if err := s.file.LoadHolds(ctx, func(code signal.Code, h *Hold) { own[code] = h }); err != nil {
		return err
	}
	for code, hold := range own {
		err := s.locked(ctx, func(ctx context.Context) error {
			return s.change(ctx, code, func(stored *Hold) (*Hold, error) {
				if stored != nil {
					return stored, nil
				}
				return hold, nil
			})
		})
		if err == nil {
			_, err = s.file.ChangeHold(ctx, code, func(*Hold) (*Hold, error) { return nil, nil })
		}
		if err != nil {
			return err
		}
	}
	return s.file.close()
}
