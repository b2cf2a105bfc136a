// Package store keeps the relay's small files in its data folder: secrets, bans
// and the month's traffic. Each is versioned JSON, replaced atomically and
// readable only by its owner.
package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	version = 1
	// maxFile bounds a file in bytes; it has room for 80,000 bans with their details.
	maxFile = 32 << 20
)

// Dir is a data folder. The empty Dir keeps nothing.
type Dir string

type header struct {
	Version int `json:"version"`
}

// read fills into from a file and reports whether there was one. A file that it
// cannot use is an error and is left as it is.
func read[T any](d Dir, name string, into *T) (bool, error) {
	if d == "" {
		return false, nil
	}
	path := filepath.Join(string(d), name)
	f, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, maxFile))
	if err != nil {
		return false, err
	}
	if err := decode(data, into); err != nil {
		return false, unusable(path, err)
	}
	return true, nil
}

func decode[T any](data []byte, into *T) error {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // some editors add a byte order mark
	if err != nil {
		return err
	}
	var h header
	if err := json.Unmarshal(data, &h); err != nil {
		return err
	}
	if h.Version != version {
		return fmt.Errorf("it has version %d, and this release reads version %d", h.Version, version)
	}
	return json.Unmarshal(data, into)
}

func unusable(path string, cause error) error {
	return fmt.Errorf("cannot use %s: %w; restore it, or move it away to start again without it", path, cause)
}

// write saves value under name, by way of a temporary file that publish moves or links there.
func write[T any](d Dir, name string, value T, publish func(from, to string) error) error {
	if d == "" {
		return nil
	}
	data, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	if len(data) >= maxFile {
		return fmt.Errorf("%s would pass its limit of %d bytes", name, maxFile)
	}
	if err := os.MkdirAll(string(d), 0o700); err != nil {
		return err
	}
	f, err := os.CreateTemp(string(d), name+".*")
	if err != nil {
		return err
	}
	defer os.Remove(f.Name())
	_, err = f.Write(append(data, '\n'))
	if err := errors.Join(err, f.Sync(), f.Close()); err != nil {
		return err
	}
	return publish(f.Name(), filepath.Join(string(d), name))
}
