package myrooms

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/shunt/shunt/peer/settings"
	"github.com/shunt/shunt/signal"
)

// MaxName is the most characters in a room's name.
const MaxName = signal.MaxTitle

const (
	extension = ".json"
	// backupSuffix names the room as the game last had it. It stands in for what
	// is damaged, and shows what has been edited since.
	backupSuffix = ".last"
	// maxListed bounds the work of listing a folder.
	maxListed = 200
)

// Storage holds the rooms' files.
type Storage interface {
	// List returns the names of the files.
	List() ([]string, error)
	// Read fails with fs.ErrNotExist when there is no such file.
	Read(name string) ([]byte, error)
	// Write replaces a file entirely or not at all.
	Write(name string, data []byte) error
	// Remove deletes a file, if there is one.
	Remove(name string) error
}

// Folder is a player's lasting rooms. Its methods may block, and fail with a *signal.Error.
type Folder struct{ Storage Storage }

// Listed is a room in a Folder, or what is wrong with its file.
type Listed struct {
	Name string
	Room Room
	Err  error
}

// stem is a name as it goes into a file's name: in lower case, with dashes between its words.
func stem(name string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(name), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r)
	}), "-")
}

// SameName reports whether two names are one room's. Letter case and punctuation do not count.
func SameName(a, b string) bool { return stem(a) == stem(b) }

// CheckName says what is wrong with a name for a room.
func CheckName(name string) error {
	if s := stem(name); !filepath.IsLocal(s) || utf8.RuneCountInString(name) > MaxName {
		return fmt.Errorf("a room's name needs a letter or a digit, and has at most %d characters", MaxName)
	}
	return nil
}

func badFile(format string, args ...any) error {
	return &signal.Error{Reason: signal.BadFile, Message: fmt.Sprintf(format, args...)}
}

func (f Folder) files() ([]string, error) {
	names, err := f.Storage.List()
	if err != nil {
		return nil, badFile("Your rooms cannot be listed: %v.", err)
	}
	slices.Sort(names)
	return slices.DeleteFunc(names, func(name string) bool { return filepath.Ext(name) != extension || strings.HasPrefix(name, ".") }), nil
}

// fileOf returns the name of a room's file, which may not exist.
func (f Folder) fileOf(name string) (string, error) {
	if err := CheckName(name); err != nil {
		return "", badFile("That cannot be a room's name: %v.", err)
	}
	files, err := f.files()
	for _, file := range files {
		if SameName(strings.TrimSuffix(file, extension), name) {
			return file, nil
		}
	}
	return stem(name) + extension, err
}

// List reads the first 200 rooms by name, and changes no file.
func (f Folder) List() (rooms []Listed, err error) {
	files, err := f.files()
	for _, name := range files[:min(len(files), maxListed)] {
		listed := Listed{Name: strings.TrimSuffix(name, extension)}
		file := &File{storage: f.Storage, name: name}
		_, listed.Err = file.load(listed.Name)
		listed.Room = file.room
		rooms = append(rooms, listed)
	}
	return rooms, err
}

// Delete removes a room's file. Its code stays held until signal.ReleaseCode, or until that expires.
func (f Folder) Delete(name string) error {
	file, err := f.fileOf(name)
	if err != nil {
		return err
	}
	if err := errors.Join(f.Storage.Remove(file), f.Storage.Remove(file+backupSuffix)); err != nil {
		return badFile("The room cannot be deleted: %v.", err)
	}
	return nil
}

// Dir is the Storage in a folder, which is made on the first Write. Only its owner can read the files.
type Dir string

// List implements Storage.
func (d Dir) List() (names []string, err error) {
	found, err := os.ReadDir(string(d))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range found {
		names = append(names, entry.Name())
	}
	return names, err
}

// Read implements Storage.
func (d Dir) Read(name string) ([]byte, error) {
	f, err := os.Open(filepath.Join(string(d), name))
	if err != nil {
		return nil, err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, maxFile+1))
	if len(data) > maxFile {
		return nil, errors.New("it is larger than 1 MB")
	}
	return data, err
}

// Write implements Storage.
func (d Dir) Write(name string, data []byte) error { return settings.Dir(d).Write(name, data) }

// Remove implements Storage.
func (d Dir) Remove(name string) error {
	if err := os.Remove(filepath.Join(string(d), name)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
