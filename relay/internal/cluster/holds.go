//go:build !js

package cluster

import (
	"context"
	"encoding/json"

	"github.com/shunt/shunt/relay/internal/holds"
	"github.com/shunt/shunt/signal"
)

// LoadHolds implements holds.Registry. The bucket has each hold under its code.
func (n *Node) LoadHolds(ctx context.Context, set func(signal.Code, *holds.Hold)) error {
	apply := func(values map[string][]byte, changed []string) {
		for _, code := range changed {
			var hold *holds.Hold
			_ = json.Unmarshal(values[code], &hold) // a released code has no value
			set(signal.Code(code), hold)
		}
	}
	return n.addMirror(ctx, &mirror{bucket: n.holds, pattern: "*", apply: apply, writeBack: n.holds.writeIfNew})
}

// ChangeHold implements holds.Registry.
func (n *Node) ChangeHold(ctx context.Context, code signal.Code, decide func(*holds.Hold) (*holds.Hold, error)) (*holds.Hold, error) {
	if err := n.ready(); err != nil {
		return nil, err
	}
	return change(ctx, n.holds, string(code), decide)
}
