//go:build !js

package cluster

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/shunt/shunt/relay/internal/store"
	"github.com/shunt/shunt/signal"
)

// The bans bucket holds true under a banned key, and false under one whose ban was
// lifted, so that a relay which was down meanwhile does not bring it back. A ban's
// name and date are under "details.KEY", where older relays do not look.
const detailsPrefix = "details."

// ShareBans adds this relay's bans, except those that the cluster has lifted. It passes
// the cluster's bans to apply in one call, and then each change. A lifted ban is nil.
func (n *Node) ShareBans(own store.Bans, apply func(map[signal.Key]*store.Ban)) error {
	ctx, cancel := context.WithTimeout(n.ctx, joinTimeout)
	defer cancel()
	m := &mirror{bucket: n.bans, pattern: ">", writeBack: n.bans.writeIfNew, apply: func(values map[string][]byte, changed []string) {
		apply(decodeBans(values, changed))
	}}
	if err := n.addMirror(ctx, m); err != nil {
		return err
	}
	for key, ban := range own {
		if m.has(key.String()) {
			continue
		}
		if err := n.writeBan(key, &ban, n.bans.writeIfNew); err != nil {
			return err
		}
	}
	return nil
}

func decodeBans(values map[string][]byte, changed []string) map[signal.Key]*store.Ban {
	bans := map[signal.Key]*store.Ban{}
	for _, changedKey := range changed {
		name, onlyDetails := strings.CutPrefix(changedKey, detailsPrefix)
		var key signal.Key
		var banned bool
		switch {
		case key.UnmarshalText([]byte(name)) != nil || json.Unmarshal(values[name], &banned) != nil:
		case banned:
			bans[key] = &store.Ban{}
			_ = json.Unmarshal(values[detailsPrefix+name], bans[key]) // an older relay's ban has none
		case !onlyDetails:
			bans[key] = nil
		}
	}
	return bans
}

// SetBan bans a key on every relay, or lifts its ban if ban is nil.
func (n *Node) SetBan(key signal.Key, ban *store.Ban) error {
	if err := n.ready(); err != nil {
		return err
	}
	return n.writeBan(key, ban, func(ctx context.Context, key string, value []byte) error {
		_, err := n.bans.Put(ctx, key, value)
		return err
	})
}

func (n *Node) writeBan(key signal.Key, ban *store.Ban, write func(ctx context.Context, key string, value []byte) error) error {
	ctx, cancel := context.WithTimeout(n.ctx, storeTimeout)
	defer cancel()
	details, _ := json.Marshal(ban) // neither value can fail to encode
	banned, _ := json.Marshal(ban != nil)
	writeDetails := func() error { return write(ctx, detailsPrefix+key.String(), details) }
	writeBanned := func() error { return write(ctx, key.String(), banned) }
	// In this order, no relay sees a ban without its details.
	first, second := writeDetails, writeBanned
	if ban == nil {
		first, second = second, first
	}
	if err := first(); err != nil {
		return err
	}
	return second()
}
