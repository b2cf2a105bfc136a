//go:build !js

package cluster

import (
	"context"
	"maps"
	"sync"

	"golang.org/x/sync/errgroup"
)

// parallelRestores is how many keys are written back at once, since each takes round trips.
const parallelRestores = 32

// mirror is this relay's copy of part of a bucket. It passes changes on to the
// relay, and is what the bucket is restored from if NATS loses it.
type mirror struct {
	bucket  bucket
	pattern string
	// apply is given all values and the keys that have changed. It must not keep the map.
	apply func(values map[string][]byte, changed []string)
	// writeBack stores a value again, unless the bucket has a newer one.
	writeBack func(ctx context.Context, key string, value []byte) error

	stop   context.CancelFunc
	mu     sync.Mutex
	values map[string][]byte
}

// addMirror returns when m has applied what its bucket holds.
func (n *Node) addMirror(ctx context.Context, m *mirror) error {
	m.values = map[string][]byte{}
	if err := n.watch(ctx, m); err != nil {
		return err
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	n.mirrors = append(n.mirrors, m)
	return nil
}

// watch applies the bucket's values in one call before it returns, and then each change.
func (n *Node) watch(ctx context.Context, m *mirror) error {
	watching, stop := context.WithCancel(n.ctx)
	watcher, err := m.bucket.Watch(watching, m.pattern)
	if err != nil {
		stop()
		return err
	}
	m.stop = stop
	loaded := make(chan struct{})
	n.workers.Go(func() {
		batch, caughtUp := map[string][]byte{}, false
		for entry := range watcher.Updates() {
			if entry != nil { // nil follows the values that were there at the start
				batch[entry.Key()] = entry.Value()
			}
			if caughtUp || entry == nil {
				m.update(batch)
				batch = map[string][]byte{}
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
		stop()
		return ctx.Err()
	}
}

func (m *mirror) update(batch map[string][]byte) {
	m.mu.Lock()
	defer m.mu.Unlock()
	changed := make([]string, 0, len(batch))
	for key, value := range batch {
		changed = append(changed, key)
		if m.values[key] = value; len(value) == 0 {
			delete(m.values, key)
		}
	}
	m.apply(m.values, changed)
}

// restoreMirror writes m's values back and watches anew, since the old watch
// waits for revisions that the new bucket has not reached.
func (n *Node) restoreMirror(m *mirror) error {
	m.stop()
	m.mu.Lock()
	values := maps.Clone(m.values)
	m.mu.Unlock()
	writes, ctx := errgroup.WithContext(n.ctx)
	writes.SetLimit(parallelRestores)
	for key, value := range values {
		writes.Go(func() error {
			ctx, cancel := context.WithTimeout(ctx, joinTimeout)
			defer cancel()
			return m.writeBack(ctx, key, value)
		})
	}
	if err := writes.Wait(); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(n.ctx, joinTimeout)
	defer cancel()
	return n.watch(ctx, m)
}

func (m *mirror) has(key string) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.values[key] != nil
}
