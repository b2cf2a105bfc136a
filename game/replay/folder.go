package replay

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Folder is where a player's replays are kept.
type Folder string

const nameLayout = "2006-01-02-150405"

// Name is what a replay made at a time is called. Names sort by time.
func Name(at time.Time) string { return at.Format(nameLayout) + extension }

// Made is the time in a name that Name or Create gave.
func Made(name string) (at time.Time, ok bool) {
	at, err := time.Parse(nameLayout, name[:min(len(name), len(nameLayout))])
	return at, err == nil
}

// Create makes a file for a replay made at a time, and replaces nothing.
func (dir Folder) Create(at time.Time) (*os.File, error) {
	if err := os.MkdirAll(string(dir), 0o700); err != nil {
		return nil, err
	}
	name := Name(at)
	for n := 2; ; n++ {
		f, err := os.OpenFile(filepath.Join(string(dir), name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if !errors.Is(err, fs.ErrExist) {
			return f, err
		}
		name = fmt.Sprintf("%s_%d%s", strings.TrimSuffix(Name(at), extension), n, extension)
	}
}

// List gives the paths of the replays in the folder, newest first.
func (dir Folder) List() (paths []string, err error) {
	entries, err := os.ReadDir(string(dir))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, e := range slices.Backward(entries) {
		if !e.IsDir() && strings.EqualFold(filepath.Ext(e.Name()), extension) {
			paths = append(paths, filepath.Join(string(dir), e.Name()))
		}
	}
	return paths, err
}

// Claim opens a path that a player has named to record to. It refuses to replace
// anything but a replay, and leaves even that until the caller truncates it.
func Claim(path string) (*os.File, error) {
	f, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o644)
	if err != nil {
		return nil, err
	}
	start := make([]byte, len(magic))
	if n, _ := f.ReadAt(start, 0); n > 0 && errors.Is(checkHeader(start[:n]), errNotReplay) {
		return nil, errors.Join(fmt.Errorf("%q is already there and is not a replay; choose another name", path), f.Close())
	}
	return f, nil
}
