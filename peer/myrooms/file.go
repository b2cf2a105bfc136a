package myrooms

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"github.com/shunt/shunt/signal"
)

// File is one lasting room. It is safe for concurrent use, and only Save waits for the storage.
type File struct {
	storage Storage
	name    string
	problem string
	isNew   bool

	mu   sync.Mutex
	room Room
	last Room // as the game had it when it last saved
	// standingsUnused says that Merge has passed over the file's standings, so an edit of them is still only in the file.
	standingsUnused bool

	saving sync.Mutex
	stored Room // what this run has read from the file or written to it
}

// Open reads a room, or returns a new one that Save will store. What is damaged
// is taken from the game's last copy, the original is kept aside, and Problem says
// so. With no such copy Open fails, and leaves the file as it is.
func (f Folder) Open(name string) (*File, error) {
	fileName, err := f.fileOf(name)
	if err != nil {
		return nil, err
	}
	file := &File{storage: f.Storage, name: fileName}
	damaged, err := file.load(name)
	if err != nil {
		return nil, err
	} else if damaged == nil {
		return file, nil
	}
	aside, err := file.setAside(*damaged)
	if err == nil {
		err = f.Storage.Write(fileName, encode(&file.room))
	}
	if err != nil {
		return nil, badFile("%s It cannot be mended: %v.", file.problem, err)
	}
	file.problem += fmt.Sprintf(" The game's last copy stands in for that, and the original is kept as %s.", aside)
	return file, nil
}

// load reads the file, and returns its content if the backup had to stand in for any of it.
func (f *File) load(name string) (damaged *[]byte, err error) {
	blank := defaults(signal.CleanText(name, signal.MaxTitle))
	f.room, f.last = blank, blank
	data, err := f.storage.Read(f.name)
	if f.isNew = errors.Is(err, fs.ErrNotExist); f.isNew {
		return nil, nil
	} else if err != nil {
		return nil, badFile("The room's file %s cannot be read: %v.", f.name, err)
	}
	hasBackup := f.readBackup()
	var faults []string
	doc, err := parse(data)
	if err != nil {
		f.room, faults = f.last, []string{err.Error()}
	} else {
		unreadable := doc.read(&f.room)
		for _, e := range entries() {
			if fault := unreadable[e.key]; fault != nil {
				faults = append(faults, fmt.Sprintf("in %q, %s", e.key, strings.TrimSuffix(fault.Error(), ".")))
				e.copy(&f.room, &f.last)
			}
		}
	}
	if f.stored = f.room; !hasBackup {
		f.last = f.room
	}
	if len(faults) == 0 {
		if keys := doc.unknown(); len(keys) > 0 {
			f.problem = fmt.Sprintf("The room's file %s has entries that mean nothing to this Shunt: %.40q.", f.name, keys[:min(len(keys), 5)])
		}
		return nil, nil
	}
	f.problem = fmt.Sprintf("The room's file %s has a fault: %s.", f.name, strings.Join(faults, "; "))
	if !hasBackup || errors.Is(err, errNewer) {
		return nil, badFile("%s It is left as it is.", f.problem)
	}
	return &data, nil
}

// readBackup sets f.last, and reports whether there is a whole backup.
func (f *File) readBackup() bool {
	data, err := f.storage.Read(f.name + backupSuffix)
	if err != nil {
		return false
	}
	doc, err := parse(data)
	return err == nil && len(doc.read(&f.last)) == 0
}

// setAside keeps a copy of a file's content under a free name.
func (f *File) setAside(data []byte) (name string, err error) {
	taken, err := f.storage.List()
	if err != nil {
		return "", err
	}
	for n := 1; name == "" || slices.Contains(taken, name); n++ {
		name = fmt.Sprintf("%s.kept-%d", f.name, n)
	}
	return name, f.storage.Write(name, data)
}

// Problem is a message for the player about what Open met, or "".
func (f *File) Problem() string { return f.problem }

// IsNew reports whether there was no such room when it was opened.
func (f *File) IsNew() bool { return f.isNew }

// Room returns the room.
func (f *File) Room() Room {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.room
}

// Set replaces the room, in memory.
func (f *File) Set(r Room) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.room = r
}

// Merge returns a room as its guests have kept it going, with the entries that were
// changed here since the game last saved: in the file, or by Set. The standings stay those of the guests.
func (f *File) Merge(live Room) Room {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.standingsUnused = true
	for _, e := range entries() {
		if e.key != "standings" && !e.same(&f.room, &f.last) {
			e.copy(&live, &f.room)
		}
	}
	return live
}

// Save writes the entries that have changed in this run, and leaves the rest of the
// file, which an editor may have changed. If it must write over an edit, it first
// keeps a copy of the file, and returns that copy's name.
func (f *File) Save() (keptAs string, err error) {
	f.saving.Lock()
	defer f.saving.Unlock()
	f.mu.Lock()
	room := f.room
	if f.standingsUnused {
		f.stored.Standings, f.standingsUnused = f.last.Standings, false
	}
	f.mu.Unlock()
	whole := encode(&room)
	old, err := f.storage.Read(f.name)
	data, losesEdit := whole, false
	if err == nil {
		data, losesEdit = f.update(old, &room)
	} else if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	if err == nil && losesEdit {
		keptAs, err = f.setAside(old)
	}
	if err == nil && !bytes.Equal(data, old) {
		err = f.storage.Write(f.name, data)
	}
	if err == nil {
		f.stored = room
		err = f.storage.Write(f.name+backupSuffix, whole)
	}
	if err != nil {
		return keptAs, badFile("The room cannot be saved: %v.", err)
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.last = room
	return keptAs, nil
}

// update returns a file's new content, and whether that drops something which a person wrote.
func (f *File) update(old []byte, room *Room) (data []byte, losesEdit bool) {
	doc, err := parse(old)
	if err != nil {
		return encode(room), true
	}
	inFile := f.stored
	faults := doc.read(&inFile)
	for _, e := range entries() {
		if !e.same(room, &f.stored) {
			edited := faults[e.key] != nil || !e.same(&inFile, &f.stored) && !e.same(&inFile, room)
			losesEdit = doc.set(e.key, e.write(room)) || edited || losesEdit
		}
	}
	return doc.root.Pack(), losesEdit
}
