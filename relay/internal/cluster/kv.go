//go:build !js

package cluster

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/shunt/shunt/signal/hub"
)

// bucket is a key-value store of JSON values.
//
// Its Get may be answered by a replica that lags, but it is near and works during
// an election. So a value from Get is only a hint, until a compare-and-swap on
// its revision succeeds or the leader gives the same answer.
type bucket struct {
	jetstream.KeyValue
	// leader is the older API, the only one that can ask a bucket's leader.
	leader nats.JetStreamManager
}

// A reader returns a key's value, which is empty if it has none, and its
// revision. The revision is 0 only if the key has never been written.
type reader func(ctx context.Context, key string) (value []byte, revision uint64, err error)

func (b bucket) fromReplica(ctx context.Context, key string) ([]byte, uint64, error) {
	entry, err := b.Get(ctx, key)
	if errors.Is(err, jetstream.ErrKeyNotFound) {
		return nil, 0, nil // Get hides a deletion's revision; a write finds that out
	}
	if err != nil {
		return nil, 0, err
	}
	return entry.Value(), entry.Revision(), nil
}

func (b bucket) fromLeader(ctx context.Context, key string) ([]byte, uint64, error) {
	m, err := b.leader.GetLastMsg(bucketStream(b.Bucket()), "$KV."+b.Bucket()+"."+key, nats.Context(ctx))
	if errors.Is(err, nats.ErrMsgNotFound) {
		return nil, 0, nil
	}
	if err != nil {
		return nil, 0, err
	}
	return m.Data, m.Sequence, nil
}

func bucketStream(name string) string { return "KV_" + name }

// get returns a key's value, or nil if it has none, and its revision.
func get[T any](ctx context.Context, read reader, key string) (*T, uint64, error) {
	data, revision, err := read(ctx, key)
	if len(data) == 0 {
		return nil, revision, err
	}
	value := new(T)
	return value, revision, json.Unmarshal(data, value)
}

// change replaces a key's value with what decide makes of it, by compare-and-swap.
// Nil is no value. It calls decide again if the value was out of date.
func change[T any](ctx context.Context, b bucket, key string, decide func(stored *T) (*T, error)) (*T, error) {
	for read, confirmed := b.fromReplica, false; ; read, confirmed = b.fromLeader, true {
		stored, revision, err := get[T](ctx, read, key)
		if err != nil {
			return nil, err
		}
		next, err := decide(stored)
		if err != nil || next == nil && stored == nil {
			// No write will confirm this decision. ErrElsewhere needs no confirmation:
			// it only sends the player to a relay that answers, and that one checks.
			if confirmed || errors.Is(err, hub.ErrElsewhere) {
				return nil, err
			}
			continue
		}
		if next == nil {
			err = b.Purge(ctx, key, jetstream.LastRevision(revision))
		} else {
			data, _ := json.Marshal(next) // the stored types cannot fail to encode
			_, err = b.Update(ctx, key, data, revision)
		}
		if !lostRace(err) {
			return next, err
		}
	}
}

// writeIfNew writes a key that has never been written, not even by a deletion.
func (b bucket) writeIfNew(ctx context.Context, key string, value []byte) error {
	if _, err := b.Update(ctx, key, value, 0); !lostRace(err) {
		return err
	}
	return nil
}

func lostRace(err error) bool {
	// A replicated store has a code of its own for a write that is still in flight.
	const wrongSequenceInFlight = 10164
	api, ok := errors.AsType[*jetstream.APIError](err)
	return errors.Is(err, jetstream.ErrKeyExists) ||
		ok && (api.ErrorCode == jetstream.JSErrCodeStreamWrongLastSequence || api.ErrorCode == wrongSequenceInFlight)
}
