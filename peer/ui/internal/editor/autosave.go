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
	library arenas.Library
	latest  atomic.Pointer[game.Map]
	// stored has no File until the arena is in the library.
	stored  atomic.Pointer[arenas.Entry]
	writing sync.Mutex
}

func newAutosave(library arenas.Library, e arenas.Entry) *autosave {
	s := &autosave{library: library}
	s.stored.Store(&e)
	return s
}

// holds reports whether the file has an arena.
func (s *autosave) holds(m *game.Map) bool {
	e := s.stored.Load()
	return e.File != "" && e.Map.ID() == m.ID()
}

// flush writes the latest arena, if there is one and it is not written yet.
func (s *autosave) flush() error {
	s.writing.Lock()
	defer s.writing.Unlock()
	m := s.latest.Load()
	if m == nil || s.holds(m) {
		return nil
	}
	file, err := s.library.Replace(*s.stored.Load(), m)
	if err == nil {
		s.stored.Store(&arenas.Entry{File: file, Map: m})
	}
	return err
}

// remove deletes the file, and drops any change that waits to be written.
func (s *autosave) remove() error {
	s.writing.Lock()
	defer s.writing.Unlock()
	s.latest.Store(nil)
	if e := s.stored.Swap(&arenas.Entry{}); e.File != "" {
		return s.library.Storage.Remove(e.File)
	}
	return nil
}
