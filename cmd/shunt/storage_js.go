package main

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"sync"
	"time"

	"github.com/shunt/shunt/peer/settings"
	"github.com/shunt/shunt/signal"
)

const identityName = "identity.json"

var errNoStorage = errors.New("this browser's storage is full or turned off")

// storage is the settings.Storage in a browser's localStorage.
type storage struct{ page page }

func (s storage) Read(name string) ([]byte, error) {
	text := s.page.Call("read", name)
	if text.IsNull() {
		return nil, fs.ErrNotExist
	}
	return []byte(text.String()), nil
}

func (s storage) Write(name string, data []byte) error {
	if !s.page.Call("write", name, string(data)).Bool() {
		return errNoStorage
	}
	return nil
}

func (s storage) Rename(from, to string) error {
	data, err := s.Read(from)
	if err == nil {
		err = s.Write(to, data)
	}
	if err == nil {
		s.page.Call("write", from, nil)
	}
	return err
}

// A folder is the arenas.Storage or myrooms.Storage under a prefix in a browser's localStorage.
type folder struct {
	storage storage
	prefix  string
}

func (f folder) List() (files []string, err error) {
	names := f.storage.page.Call("storedNames")
	for i := range names.Length() {
		if file, ok := strings.CutPrefix(names.Index(i).String(), f.prefix); ok {
			files = append(files, file)
		}
	}
	return files, nil
}

func (f folder) Read(name string) ([]byte, error)     { return f.storage.Read(f.prefix + name) }
func (f folder) Write(name string, data []byte) error { return f.storage.Write(f.prefix+name, data) }

func (f folder) Remove(name string) error {
	f.storage.page.Call("write", f.prefix+name, nil)
	return nil
}

// An account keeps the identity in a browser's storage, as signal.Home does in a folder.
type account struct {
	storage settings.Storage

	mu      sync.Mutex
	current signal.Identity
}

// openAccount cannot fail: a player whose account cannot be read or kept plays
// under a new one, and the notices say so.
func openAccount(storage settings.Storage, copyNumber uint8) (a *account, notices []string) {
	a = &account{storage: storage, current: signal.NewIdentity()}
	data, err := storage.Read(identityName)
	if err != nil {
		err = storage.Write(identityName, a.current.Export())
	} else if stored, unreadable := signal.ParseIdentity(data); unreadable == nil {
		a.current = stored
	} else if errors.Is(unreadable, errors.ErrUnsupported) {
		err = errors.New("the one in this browser is from a newer Shunt")
	} else {
		notices = append(notices, "The account in this browser was damaged, so you have a new one. If you exported yours, import it under Settings.")
		if err = storage.Rename(identityName, fmt.Sprint(identityName, ".damaged-", time.Now().UnixNano())); err == nil {
			err = storage.Write(identityName, a.current.Export())
		}
	}
	if err != nil {
		notices = append(notices, fmt.Sprintf("Your account lasts only until this page closes: %v.", err))
	}
	a.current.Copy = copyNumber
	return a, notices
}

func (a *account) identity() signal.Identity {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.current
}

// replace keeps the old account under its key, so that a mistaken import loses nothing.
func (a *account) replace(id signal.Identity) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	if old := a.current.Player().Key; old != id.Player().Key {
		if err := a.storage.Write(fmt.Sprintf("identity-%x.json", old[:4]), a.current.Export()); err != nil {
			return err
		}
	}
	if err := a.storage.Write(identityName, id.Export()); err != nil {
		return err
	}
	id.Copy = a.current.Copy
	a.current = id
	return nil
}

// formerIdentities reads the accounts that account.replace has kept.
func (s storage) formerIdentities() (former []signal.Identity) {
	names := s.page.Call("storedNames")
	for i := range names.Length() {
		if name := names.Index(i).String(); strings.HasPrefix(name, "identity-") {
			data, _ := s.Read(name) // if it has just gone, nothing parses
			if id, err := signal.ParseIdentity(data); err == nil {
				former = append(former, id)
			}
		}
	}
	return former
}
