//go:build !js

package cluster

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/shunt/shunt/relay/internal/accounts"
	"github.com/shunt/shunt/signal"
)

// The names bucket holds a reservation under "key.KEY", and its owner under
// "shape.HASH" for each of its skeletons. The links bucket holds an offer under
// "link.LINK", and that entry's key under "owner.KEY".
const keyPrefix = "key."

// Load implements accounts.Registry.
func (n *Node) Load(ctx context.Context, set func(signal.Key, string)) error {
	apply := func(values map[string][]byte, changed []string) {
		for _, name := range changed {
			var key signal.Key
			if key.UnmarshalText([]byte(strings.TrimPrefix(name, keyPrefix))) == nil {
				var r accounts.Reservation
				_ = json.Unmarshal(values[name], &r) // a released name has no value
				set(key, r.Name)
			}
		}
	}
	return n.addMirror(ctx, &mirror{bucket: n.names, pattern: keyPrefix + "*", apply: apply, writeBack: n.restoreName})
}

// restoreName reserves a name again, unless its key has been written since the loss.
func (n *Node) restoreName(ctx context.Context, key string, value []byte) error {
	_, revision, err := n.names.fromLeader(ctx, key)
	var r accounts.Reservation
	if err != nil || revision != 0 || json.Unmarshal(value, &r) != nil {
		return err
	}
	if err = n.reserve(ctx, r); signal.ReasonOf(err) != signal.NameReserved {
		return err
	}
	n.log.Warn("a reserved name was not restored, since another key has taken it", "key", r.Key)
	return n.names.Purge(ctx, key) // which tells every relay
}

// Reserve implements accounts.Registry.
func (n *Node) Reserve(ctx context.Context, r accounts.Reservation) error {
	if err := n.ready(); err != nil {
		return err
	}
	return n.reserve(ctx, r)
}

// reserve takes the new skeletons before it frees the old, so a failure midway never leaves a name unguarded.
func (n *Node) reserve(ctx context.Context, r accounts.Reservation) error {
	var err error
	for _, skeleton := range r.Skeletons {
		err = errors.Join(err, n.setSkeleton(ctx, skeleton, r.Key, &r.Key))
	}
	var before []string
	_, failed := change(ctx, n.names, keyPrefix+r.Key.String(), func(stored *accounts.Reservation) (*accounts.Reservation, error) {
		if before = nil; stored != nil {
			before = stored.Skeletons
		}
		if err != nil || r.Name == "" {
			return nil, err
		}
		return &r, nil
	})
	free, keep := before, r.Skeletons
	if err != nil {
		free, keep = r.Skeletons, before
	} else if failed != nil {
		return failed // it may have been written, so both names stay guarded
	}
	for _, skeleton := range free {
		if !slices.Contains(keep, skeleton) {
			_ = n.setSkeleton(ctx, skeleton, r.Key, nil) // at worst it stays this key's
		}
	}
	return err
}

// setSkeleton gives a skeleton to next, or to nobody, unless it is another key's.
func (n *Node) setSkeleton(ctx context.Context, skeleton string, key signal.Key, next *signal.Key) error {
	_, err := change(ctx, n.names, fmt.Sprintf("shape.%x", sha256.Sum256([]byte(skeleton))), func(owner *signal.Key) (*signal.Key, error) {
		if owner != nil && *owner != key {
			return nil, signal.NameReserved.Err()
		}
		return next, nil
	})
	return err
}

func linkKey(link []byte) string     { return fmt.Sprintf("link.%x", link) }
func ownerKey(key signal.Key) string { return "owner." + key.String() }

// Offer implements accounts.Registry.
func (n *Node) Offer(ctx context.Context, link []byte, o accounts.Offer) error {
	_, err := change(ctx, n.links, ownerKey(o.Owner), func(*string) (*string, error) { return new(linkKey(link)), nil })
	if err == nil {
		_, err = change(ctx, n.links, linkKey(link), func(*accounts.Offer) (*accounts.Offer, error) { return &o, nil })
	}
	return err
}

// Redeem implements accounts.Registry.
func (n *Node) Redeem(ctx context.Context, link []byte) (o accounts.Offer, err error) {
	if err := n.ready(); err != nil {
		return o, err
	}
	_, err = change(ctx, n.links, linkKey(link), func(stored *accounts.Offer) (*accounts.Offer, error) {
		if stored == nil {
			return nil, signal.BadLinkCode.Err()
		}
		o = *stored
		return nil, nil
	})
	return o, err
}

// Withdraw implements accounts.Registry.
func (n *Node) Withdraw(ctx context.Context, key signal.Key) error {
	if err := n.ready(); err != nil {
		return err
	}
	link, _, err := get[string](ctx, n.links.fromLeader, ownerKey(key))
	if err != nil || link == nil {
		return err
	}
	return errors.Join(n.links.Purge(ctx, *link), n.links.Purge(ctx, ownerKey(key)))
}
