package settings

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"sync"
)

const fileName = "settings.json"

// File is the stored settings. It is safe for concurrent use.
type File struct {
	storage Storage
	problem string

	mu      sync.Mutex
	current Settings
	saved   Settings // current, as it was when last read or written
	unknown entries
	// readOnly is why the stored file must not be replaced: it may hold
	// something that is kept nowhere else.
	readOnly error
}

// Open reads the settings. It cannot fail: whatever is unreadable takes its
// default, the original is set aside, and Problem says so.
func Open(storage Storage) *File {
	f := &File{storage: storage, current: Default(), saved: Default()}
	data, err := storage.Read(fileName)
	var faults []string
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return f
	case errors.Is(err, errTooLarge):
		faults = []string{err.Error()}
	case err != nil:
		f.readOnly = err
		f.problem = fmt.Sprintf("Your settings could not be read, so changes will not be saved: %v.", err)
		return f
	default:
		f.current, f.unknown, faults = decode(data)
		f.saved = f.current
	}
	if len(faults) > 0 {
		f.problem = fmt.Sprintf("Not all of %s could be read: %s. %s", fileName, strings.Join(faults, "; "), f.setAside())
	}
	return f
}

// setAside moves the stored file to a free name, stores what was recovered
// from it, and says how that went.
func (f *File) setAside() string {
	var name string
	for n, err := 1, error(nil); err == nil || errors.Is(err, errTooLarge); n++ {
		name = fmt.Sprintf("settings-damaged-%d.json", n)
		_, err = f.storage.Read(name)
	}
	if f.readOnly = f.storage.Rename(fileName, name); f.readOnly != nil {
		return fmt.Sprintf("It could not be set aside, so changes will not be saved: %v.", f.readOnly)
	}
	if err := f.storage.Write(fileName, encode(f.current, f.unknown)); err != nil {
		return fmt.Sprintf("It is kept as %s, but a new one could not be written: %v.", name, err)
	}
	return fmt.Sprintf("The rest is in use, and the original is kept as %s.", name)
}

// Problem is a message for the player about what Open met, or "".
func (f *File) Problem() string { return f.problem }

// Get returns the current settings.
func (f *File) Get() Settings {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.current
}

// Update changes the settings and saves them. The change holds for this run
// even when saving fails.
func (f *File) Update(change func(*Settings)) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	before := f.current
	change(&f.current)
	if f.current == before {
		return nil
	}
	if err := f.save(); err != nil {
		return fmt.Errorf("saving settings: %w", err)
	}
	return nil
}

// save stores only what this run has changed, since another copy of the game or
// an editor may have changed the rest. Having to set the file aside counts as an
// error, so that the player hears of it.
func (f *File) save() error {
	if f.readOnly != nil {
		return f.readOnly
	}
	stored := Open(f.storage)
	if stored.readOnly != nil {
		return stored.readOnly
	}
	was, into := f.saved.fields(), stored.current.fields()
	for i, now := range f.current.fields() {
		if value := now.write(); !bytes.Equal(value, was[i].write()) {
			text, _ := scalar(value)
			into[i].read(text)
		}
	}
	if err := f.storage.Write(fileName, encode(stored.current, stored.unknown)); err != nil {
		return err
	}
	if f.saved = f.current; stored.problem != "" {
		return errors.New(stored.problem)
	}
	return nil
}
