//go:build !js

package cluster

import (
	"cmp"
	"context"

	"github.com/nats-io/nats.go"

	"github.com/shunt/shunt/signal"
)

// The bans store holds true under a banned key, and false under one whose ban was
// lifted, so that a relay which was down meanwhile does not bring it back.

// ShareBans adds this relay's bans, except those that the cluster has lifted.
// It then passes all verdicts to apply at once, and each later one as it comes.
func (n *Node) ShareBans(own []signal.Key, apply func(banned map[signal.Key]bool)) error {
	ctx, cancel := context.WithTimeout(n.ctx, joinWait)
	defer cancel()
	var first map[signal.Key]bool
	err := watch(ctx, n, n.bans, "", func(verdicts map[signal.Key]bool) {
		if apply(verdicts); first == nil {
			first = verdicts
		}
	})
	if err != nil {
		return err
	}
	for _, key := range own {
		if _, known := first[key]; known {
			continue
		}
		if err := n.changeBan(key, func(held *bool) *bool { return cmp.Or(held, new(true)) }); err != nil {
			return err
		}
	}
	return nil
}

// SetBan bans a key on every relay, or lifts its ban.
func (n *Node) SetBan(key signal.Key, banned bool) error {
	return n.changeBan(key, func(*bool) *bool { return &banned })
}

func (n *Node) changeBan(key signal.Key, decide func(held *bool) *bool) error {
	if !n.Healthy() {
		return nats.ErrDisconnected
	}
	ctx, cancel := context.WithTimeout(n.ctx, storeWait)
	defer cancel()
	_, err := change(ctx, n.bans, key.String(), func(held *bool) (*bool, error) { return decide(held), nil })
	return err
}
