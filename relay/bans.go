//go:build !js

package relay

import (
	"fmt"
	"maps"
	"sync"
	"sync/atomic"

	"github.com/shunt/shunt/relay/internal/store"
	"github.com/shunt/shunt/signal"
)

// banChanges has new bans, and nil for those that are lifted.
type banChanges = map[signal.Key]*store.Ban

// bans is the keys that the operator keeps out. Reading it never waits for the disk.
type bans struct {
	data    store.Dir
	writing sync.Mutex
	current atomic.Pointer[store.Bans] // replaced, never changed
}

func loadBans(data store.Dir) (*bans, error) {
	saved, err := data.Bans()
	b := &bans{data: data}
	b.current.Store(&saved)
	return b, err
}

func (b *bans) all() store.Bans { return *b.current.Load() }

func (b *bans) has(key signal.Key) bool {
	_, banned := b.all()[key]
	return banned
}

// update saves and applies changes. If they cannot be saved, it applies them only if forced to.
func (b *bans) update(changes banChanges, force bool) error {
	b.writing.Lock()
	defer b.writing.Unlock()
	next := maps.Clone(b.all())
	for key, ban := range changes {
		if delete(next, key); ban != nil {
			next[key] = *ban
		}
	}
	if maps.Equal(next, b.all()) {
		return nil
	}
	err := b.data.SaveBans(next)
	if err == nil || force {
		b.current.Store(&next)
	}
	return err
}

// applyClusterBans takes changes that the cluster has already stored.
func (s *Server) applyClusterBans(changes banChanges) {
	if err := s.bans.update(changes, true); err != nil {
		s.log.Warn("the cluster's bans apply, but cannot be saved here", "error", err)
	}
	s.expel(changes)
}

func (s *Server) expel(changes banChanges) {
	for key, ban := range changes {
		if ban != nil {
			s.hub.Expel(key)
		}
	}
}

// setBan bans a key and removes its players, on every relay. A nil ban lifts it.
func (s *Server) setBan(key signal.Key, ban *store.Ban) error {
	changes := banChanges{key: ban}
	if s.node != nil {
		if err := s.node.SetBan(key, ban); err != nil {
			return fmt.Errorf("the cluster did not confirm that; try again when NATS is back: %w", err)
		}
		s.applyClusterBans(changes)
		return nil
	}
	if err := s.bans.update(changes, false); err != nil {
		return fmt.Errorf("save the bans: %w", err)
	}
	s.expel(changes)
	return nil
}
