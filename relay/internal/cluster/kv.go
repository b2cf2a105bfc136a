//go:build !js

package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"net/url"
	"strings"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/shunt/shunt/signal"
)

// get returns a key's value, or nil if it has none, and its revision.
func get[T any](ctx context.Context, kv jetstream.KeyValue, key string) (*T, uint64, error) {
	entry, err := kv.Get(ctx, key)
	if errors.Is(err, jetstream.ErrKeyNotFound) {
		return nil, 0, nil
	}
	if err != nil {
		return nil, 0, err
	}
	value := new(T)
	return value, entry.Revision(), json.Unmarshal(entry.Value(), value)
}

// change replaces a key's value with what decide makes of it, by compare-and-swap,
// and decides again if another relay came between. Nil is no value.
func change[T any](ctx context.Context, kv jetstream.KeyValue, key string, decide func(held *T) (*T, error)) (*T, error) {
	for {
		held, revision, err := get[T](ctx, kv, key)
		if err != nil {
			return nil, err
		}
		next, err := decide(held)
		if err != nil {
			return nil, err
		}
		data, _ := json.Marshal(next) // the stored types cannot fail to encode
		switch {
		case next == nil && held == nil:
		case next == nil:
			err = kv.Purge(ctx, key, jetstream.LastRevision(revision))
		case held == nil:
			_, err = kv.Create(ctx, key, data)
		default:
			_, err = kv.Update(ctx, key, data, revision)
		}
		if !lostRace(err) {
			return next, err
		}
	}
}

// watch passes to apply the values under prefix+KEY: first all at once, before it
// returns, and then each change. A deletion comes as the zero value.
func watch[T any](ctx context.Context, n *Node, kv jetstream.KeyValue, prefix string, apply func(map[signal.Key]T)) error {
	watcher, err := kv.Watch(n.ctx, prefix+"*")
	if err != nil {
		return err
	}
	loaded := make(chan struct{})
	n.workers.Go(func() {
		values, caughtUp := map[signal.Key]T{}, false
		for entry := range watcher.Updates() {
			var key signal.Key
			if entry != nil && key.UnmarshalText([]byte(strings.TrimPrefix(entry.Key(), prefix))) == nil {
				var value T
				_ = json.Unmarshal(entry.Value(), &value) // a deletion has none
				values[key] = value
			}
			if caughtUp || entry == nil {
				apply(values)
				values = map[signal.Key]T{}
			}
			if !caughtUp && entry == nil {
				caughtUp = true
				close(loaded)
			}
		}
	})
	select {
	case <-loaded:
		return nil
	case <-ctx.Done():
		return errors.Join(ctx.Err(), watcher.Stop())
	}
}

func lostRace(err error) bool {
	// A replicated store has a code of its own for a write that is still in flight.
	const wrongSequenceInFlight = 10164
	api, ok := errors.AsType[*jetstream.APIError](err)
	return errors.Is(err, jetstream.ErrKeyExists) ||
		ok && (api.ErrorCode == jetstream.JSErrCodeStreamWrongLastSequence || api.ErrorCode == wrongSequenceInFlight)
}

// withoutURL drops from an error a URL that may hold a password.
func withoutURL(err error) error {
	if _, ok := errors.AsType[*url.Error](err); ok {
		return errors.New("its address is not a URL such as nats://10.0.0.5:4222")
	}
	return err
}
