//go:build !js

package accounts

import (
	"slices"
	"strings"
	"sync"

	"github.com/shunt/shunt/signal"
)

// maxNames bounds the memory that names take, at about 50 MB.
const maxNames = 200_000

// names holds the reserved names in memory, so that no join waits for the disk.
type names struct {
	mu     sync.RWMutex
	byKey  map[signal.Key]string
	owners map[string]signal.Key // by skeleton
}

// MayUse reports whether key may play under name.
func (n *names) MayUse(key signal.Key, name string) bool {
	forms := skeletons(name)
	n.mu.RLock()
	defer n.mu.RUnlock()
	return !slices.ContainsFunc(forms, func(s string) bool {
		owner, taken := n.owners[s]
		return taken && owner != key
	})
}

// NameOf returns the name that key has reserved, or "".
func (n *names) NameOf(key signal.Key) string {
	n.mu.RLock()
	defer n.mu.RUnlock()
	return n.byKey[key]
}

// OwnerOf returns the key that has reserved exactly this name, in any letter case.
func (n *names) OwnerOf(name string) (signal.Key, bool) {
	n.mu.RLock()
	defer n.mu.RUnlock()
	for key, reserved := range n.byKey {
		if strings.EqualFold(reserved, name) {
			return key, true
		}
	}
	return signal.Key{}, false
}

func (n *names) set(key signal.Key, name string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, s := range skeletons(n.byKey[key]) {
		if n.owners[s] == key {
			delete(n.owners, s)
		}
	}
	delete(n.byKey, key)
	for _, s := range skeletons(name) {
		n.byKey[key] = name
		if _, taken := n.owners[s]; !taken {
			n.owners[s] = key
		}
	}
}

// check says why key may not reserve name, if it may not.
func (n *names) check(key signal.Key, name string) error {
	forms := skeletons(name)
	// The game gives these to players with no name, who could then not join.
	common := slices.ContainsFunc([]string{"player", "guest", "host", "driver", "couch guest", "anonymous"}, func(word string) bool {
		return slices.ContainsFunc(forms, func(s string) bool { return s == skeleton(word) })
	})
	switch {
	case name == "":
		return nil
	case len(forms) == 0 || common:
		return &signal.Error{Reason: signal.NameReserved, Message: "That name cannot be reserved. Choose one of your own, with a letter or digit in it."}
	case !n.MayUse(key, name):
		return signal.NameReserved.Err()
	}
	n.mu.RLock()
	defer n.mu.RUnlock()
	if len(n.byKey) >= maxNames && n.byKey[key] == "" {
		return &signal.Error{Reason: signal.RelayFull, Message: "This relay can hold no more names. You can still play under any free one."}
	}
	return nil
}
