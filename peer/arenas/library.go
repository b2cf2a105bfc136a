// Package arenas finds arenas by name, and keeps a player's own: in the folder
// arenas of the game's home, or in a browser's storage.
package arenas

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/arena"
	"github.com/shunt/shunt/peer/settings"
)

const (
	extension = ".json"
	// maxFiles bounds the work of listing a library.
	maxFiles = 500
)

// ErrUnknown is wrapped by the error for a name that is no arena and no file.
var ErrUnknown = errors.New("there is no such arena")

// Storage holds a player's arena files.
type Storage interface {
	// List returns the names of the files.
	List() ([]string, error)
	// Read need not return more than arena.MaxFile+1 bytes.
	Read(name string) ([]byte, error)
	// Write replaces a file entirely or not at all.
	Write(name string, data []byte) error
	// Remove deletes a file.
	Remove(name string) error
}

// Library is the built-in arenas and those in Storage, which may be nil. Its methods may block.
type Library struct{ Storage Storage }

// Entry is a file in a library: its arena, or what is wrong with it.
type Entry struct {
	File string
	Map  *game.Map
	Err  error
}

// BuiltIn lists the arenas that come with the game.
func BuiltIn() (list []*game.Map) {
	for _, mode := range game.Modes() {
		for _, a := range mode.Arenas() {
			list = append(list, a.Map())
		}
	}
	return list
}

// open reads an arena file. Its errors name the file.
func open(path string) (*game.Map, error) {
	data, err := readFile(path)
	if err != nil {
		return nil, err
	}
	return parse(path, data)
}

func readFile(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, arena.MaxFile+1))
}

func parse(name string, data []byte) (*game.Map, error) {
	m, err := game.ParseMap(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return m, nil
}

func isArenaFile(name string) bool { return strings.EqualFold(filepath.Ext(name), extension) }

func (l Library) files() ([]string, error) {
	if l.Storage == nil {
		return nil, nil
	}
	names, err := l.Storage.List()
	names = slices.DeleteFunc(names, func(name string) bool { return !isArenaFile(name) || strings.HasPrefix(name, ".") })
	slices.Sort(names)
	return names, err
}

// List reads the player's own arenas, in the order of their files' names. With an error, it returns those that it could list.
func (l Library) List() (entries []Entry, err error) {
	names, err := l.files()
	if len(names) > maxFiles {
		names, err = names[:maxFiles], fmt.Errorf("there are %d arena files, and only the first %d are read", len(names), maxFiles)
	}
	for _, name := range names {
		entries = append(entries, l.read(name))
	}
	return entries, err
}

func (l Library) read(name string) Entry {
	e := Entry{File: name}
	data, err := l.Storage.Read(name)
	if e.Err = err; err == nil {
		e.Map, e.Err = parse(name, data)
	}
	return e
}

// Find returns the arena that a player has named. It tries a Link, a built-in
// arena's ID, a file's path, the name of a file in the library with or without its
// extension, and last an arena's own name. Letter case counts only in a path.
func (l Library) Find(name string) (*game.Map, error) {
	if m, err := ParseLink(name); !errors.Is(err, ErrNoLink) {
		return m, err
	}
	is := func(text string) bool { return strings.EqualFold(text, strings.TrimSpace(name)) }
	maps := BuiltIn()
	if i := slices.IndexFunc(maps, func(m *game.Map) bool { return is(m.About().ID) }); i >= 0 {
		return maps[i], nil
	}
	if info, err := os.Stat(name); err == nil && !info.IsDir() {
		return open(name)
	}
	var known []string
	for _, m := range maps {
		known = append(known, m.About().ID)
	}
	entries, listErr := l.List()
	for _, e := range entries {
		stem := e.File[:len(e.File)-len(extension)]
		if is(e.File) || is(stem) {
			return e.Map, e.Err
		}
		if e.Err == nil {
			maps, known = append(maps, e.Map), append(known, stem)
		}
	}
	// The player's own come first, since a changed copy of a built-in arena may keep its name.
	for _, m := range slices.Backward(maps) {
		if is(m.About().Name) {
			return m, nil
		}
	}
	return nil, errors.Join(fmt.Errorf("%w: %q is no file, and not one of: %s", ErrUnknown, name, strings.Join(known, ", ")), listErr)
}

// Save keeps a copy of an arena and returns its file's name. It replaces nothing, and adds nothing if the library has that arena.
func (l Library) Save(m *game.Map) (file string, err error) {
	entries, err := l.List()
	if err != nil {
		return "", err
	}
	if i := slices.IndexFunc(entries, func(e Entry) bool { return e.Err == nil && e.Map.ID() == m.ID() }); i >= 0 {
		return entries[i].File, nil
	}
	return l.add(m)
}

// Replace stores a changed arena in place of an entry, and returns its file's name, which follows the
// arena's. If the entry has no file, or one that was written by hand or has changed since, it adds a file.
func (l Library) Replace(old Entry, m *game.Map) (file string, err error) {
	if old.File == "" {
		return l.add(m)
	}
	if data, err := l.Storage.Read(old.File); err != nil || !bytes.Equal(data, old.Map.Document().Encode()) {
		return l.add(m)
	}
	if FileName(old.Map) == FileName(m) {
		return old.File, l.Storage.Write(old.File, m.Document().Encode())
	}
	if file, err = l.add(m); err != nil {
		return "", err
	}
	return file, l.Storage.Remove(old.File)
}

// add writes an arena under a name that no file has.
func (l Library) add(m *game.Map) (file string, err error) {
	if l.Storage == nil {
		return "", errors.New("there is nowhere to keep arenas")
	}
	names, err := l.files()
	if err != nil {
		return "", err
	}
	if len(names) >= maxFiles {
		return "", fmt.Errorf("there are %d arena files already; remove some", maxFiles)
	}
	file = FileName(m)
	stem := strings.TrimSuffix(file, extension)
	for n := 2; slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, file) }); n++ {
		file = fmt.Sprintf("%s-%d%s", stem, n, extension)
	}
	return file, l.Storage.Write(file, m.Document().Encode())
}

// FileName is a name for an arena's file that is safe on every system, whatever the arena is called.
func FileName(m *game.Map) string {
	stem := strings.Join(strings.FieldsFunc(strings.ToLower(m.About().Name), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r)
	}), "-")
	// Windows keeps these names for devices.
	device := slices.Contains([]string{"con", "prn", "aux", "nul", "com", "lpt"}, strings.TrimRight(stem, "0123456789"))
	if stem == "" || device {
		stem = strings.TrimSuffix("arena-"+stem, "-")
	}
	return stem + extension
}

// Dir is the Storage in a folder, which is made on the first Write.
type Dir string

// List implements Storage.
func (d Dir) List() (names []string, err error) {
	entries, err := os.ReadDir(string(d))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, e := range entries {
		if info, err := os.Stat(filepath.Join(string(d), e.Name())); err == nil && info.Mode().IsRegular() {
			names = append(names, e.Name())
		}
	}
	return names, err
}

// Read implements Storage.
func (d Dir) Read(name string) ([]byte, error) { return readFile(filepath.Join(string(d), name)) }

// Write implements Storage.
func (d Dir) Write(name string, data []byte) error { return settings.Dir(d).Write(name, data) }

// Remove implements Storage.
func (d Dir) Remove(name string) error { return os.Remove(filepath.Join(string(d), name)) }
