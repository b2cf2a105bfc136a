package editor

import (
	"sync"
	"sync/atomic"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/peer/arenas"
)

// autosave keeps one file of the library up to date with an arena. The window
// only stores to latest and loads from stored, so it never waits for the disk.
type autosave struct {
	library        arenas.Library
	latest, stored atomic.Pointer[game.Map]

	mu    sync.Mutex
	entry arenas.Entry
}

func newAutosave(library arenas.Library, e arenas.Entry) *autosave {
	s := &autosave{library: library, entry: e}
	if e.File != "" {
		s.stored.Store(e.Map)
	}
	return s
}

// flush writes the latest arena, if there is one and it is not written yet.
func (s *autosave) flush() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	m := s.latest.Load()
	if m == nil || m == s.stored.Load() {
		return nil
	}
	file, err := s.library.Replace(s.entry, m)
	if err == nil {
		s.entry = arenas.Entry{File: file, Map: m}
		s.stored.Store(m)
	}
	return err
}

// remove deletes the file, and drops any change that waits to be written.
func (s *autosave) remove() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.latest.Store(nil); s.entry.File == "" {
		return nil
	}
	return s.library.Storage.Remove(s.entry.File)
}
