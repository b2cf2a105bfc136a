//go:build !js

package relay

import (
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/shunt/shunt/relay/internal/store"
	"github.com/shunt/shunt/signal"
)

type keySet map[signal.Key]struct{}

// bans is the keys that the operator keeps out. Reading it never waits for the disk.
type bans struct {
	data    store.Dir
	writing sync.Mutex
	keys    atomic.Pointer[keySet]
}

func loadBans(data store.Dir) (*bans, error) {
	texts, err := data.Bans()
	if err != nil {
		return nil, err
	}
	keys := keySet{}
	for _, text := range texts {
		var key signal.Key
		if err := key.UnmarshalText([]byte(text)); err != nil {
			return nil, fmt.Errorf("the bans in %s hold %q, which is no key; correct or remove it", data, text)
		}
		keys[key] = struct{}{}
	}
	b := &bans{data: data}
	b.keys.Store(&keys)
	return b, nil
}

func (b *bans) has(key signal.Key) bool {
	_, banned := (*b.keys.Load())[key]
	return banned
}

func (b *bans) list() []string { return b.keys.Load().sorted() }

// set changes nothing unless the change can be saved.
func (b *bans) set(key signal.Key, banned bool) error {
	b.writing.Lock()
	defer b.writing.Unlock()
	keys := b.keys.Load().with(map[signal.Key]bool{key: banned})
	if err := b.data.SaveBans(keys.sorted()); err != nil {
		return fmt.Errorf("save the bans: %w", err)
	}
	b.keys.Store(&keys)
	return nil
}

// follow takes the cluster's verdicts, which hold even if they cannot be saved here.
func (b *bans) follow(verdicts map[signal.Key]bool) error {
	b.writing.Lock()
	defer b.writing.Unlock()
	keys := b.keys.Load().with(verdicts)
	if maps.Equal(keys, *b.keys.Swap(&keys)) {
		return nil
	}
	return b.data.SaveBans(keys.sorted())
}

// shareBans makes this relay's bans the cluster's, and the cluster's its own.
func (s *Server) shareBans() error {
	own := slices.Collect(maps.Keys(*s.bans.keys.Load()))
	if err := s.node.ShareBans(own, s.followBans); err != nil {
		return fmt.Errorf("share the bans with the cluster (--nats): %w", err)
	}
	return nil
}

func (s *Server) followBans(verdicts map[signal.Key]bool) {
	if err := s.bans.follow(verdicts); err != nil {
		s.log.Warn("the cluster's bans hold, but cannot be saved here", "error", err)
	}
	for key, banned := range verdicts {
		if banned {
			s.hub.Expel(key)
		}
	}
}

// setBan bans a key and removes its players, or lifts its ban, on every relay.
func (s *Server) setBan(key signal.Key, banned bool) error {
	if s.node != nil {
		if err := s.node.SetBan(key, banned); err != nil {
			return fmt.Errorf("the cluster did not confirm that; try again when NATS is back: %w", err)
		}
		s.followBans(map[signal.Key]bool{key: banned})
		return nil
	}
	err := s.bans.set(key, banned)
	if err == nil && banned {
		s.hub.Expel(key)
	}
	return err
}

func (keys keySet) with(verdicts map[signal.Key]bool) keySet {
	keys = maps.Clone(keys)
	for key, banned := range verdicts {
		if delete(keys, key); banned {
			keys[key] = struct{}{}
		}
	}
	return keys
}

func (keys keySet) sorted() []string {
	texts := make([]string, 0, len(keys))
	for key := range keys {
		texts = append(texts, key.String())
	}
	slices.Sort(texts)
	return texts
}
