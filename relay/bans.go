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
	keys := maps.Clone(*b.keys.Load())
	if delete(keys, key); banned {
		keys[key] = struct{}{}
	}
	if err := b.data.SaveBans(keys.sorted()); err != nil {
		return fmt.Errorf("save the bans: %w", err)
	}
	b.keys.Store(&keys)
	return nil
}

func (keys keySet) sorted() []string {
	texts := make([]string, 0, len(keys))
	for key := range keys {
		texts = append(texts, key.String())
	}
	slices.Sort(texts)
	return texts
}
