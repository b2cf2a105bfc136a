package settings

import (
	"errors"
	"io"
	"os"
	"path/filepath"
)

// maxFile bounds a settings file, in bytes; a real one is under 1 kB.
const maxFile = 64 << 10

var errTooLarge = errors.New("it is larger than 64 kB")

// Storage holds small named documents: files in a folder, or a browser's
// localStorage.
type Storage interface {
	// Read fails with fs.ErrNotExist when there is no such document.
	Read(name string) ([]byte, error)
	// Write replaces a document entirely or not at all.
	Write(name string, data []byte) error
	// Rename gives a document a name that no other has.
	Rename(from, to string) error
}

// Dir is the Storage in a folder, which is made on the first Write.
type Dir string

func (d Dir) path(name string) string { return filepath.Join(string(d), name) }

// Read implements Storage.
func (d Dir) Read(name string) ([]byte, error) {
	f, err := os.Open(d.path(name))
	if err != nil {
		return nil, err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, maxFile+1))
	if len(data) > maxFile {
		return nil, errTooLarge
	}
	return data, err
}

// Write implements Storage.
func (d Dir) Write(name string, data []byte) error {
	if err := os.MkdirAll(string(d), 0o700); err != nil {
		return err
	}
	tmp, err := os.CreateTemp(string(d), name+".*.tmp")
	if err != nil {
		return err
	}
	defer os.Remove(tmp.Name())
	_, err = tmp.Write(data)
	if err := errors.Join(err, tmp.Sync(), tmp.Close()); err != nil {
		return err
	}
	return os.Rename(tmp.Name(), d.path(name))
}

// Rename implements Storage.
func (d Dir) Rename(from, to string) error { return os.Rename(d.path(from), d.path(to)) }
