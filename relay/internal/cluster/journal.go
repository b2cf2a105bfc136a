//go:build !js

package cluster

import (
	"context"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/shunt/shunt/relay/internal/stats"
)

const (
	journalSubject = subjects + "statistics"
	// A relay that is down for less than this misses nothing.
	journalLife = 3 * 24 * time.Hour
	journalSize = 1 << 30 // bytes
	readAhead   = 32      // pages
)

// Append implements stats.Journal.
func (n *Node) Append(ctx context.Context, id string, page []byte) error {
	if !n.Healthy() {
		return nats.ErrDisconnected
	}
	_, err := n.js.Publish(ctx, journalSubject, page, jetstream.WithMsgID(id))
	return err
}

// Follow implements stats.Journal.
func (n *Node) Follow(ctx context.Context, after uint64) (<-chan stats.Entry, func(), error) {
	info, err := n.journal.Info(ctx)
	if err != nil {
		return nil, nil, err
	}
	if after > info.State.LastSeq { // the stream has been made anew
		after = 0
	}
	following, stop := context.WithCancel(n.ctx)
	pages := make(chan stats.Entry, readAhead)
	n.workers.Go(func() {
		for following.Err() == nil {
			// One request a page would be too slow between continents, so pages
			// are pushed; after any trouble, a new reader starts where this one ended.
			after = n.read(following, after, pages)
			select {
			case <-time.After(checkEvery):
			case <-following.Done():
			}
		}
	})
	return pages, stop, nil
}

// read passes on pages until its reader fails, and returns the last one's place.
func (n *Node) read(ctx context.Context, after uint64, pages chan<- stats.Entry) uint64 {
	if !n.Healthy() {
		return after
	}
	opening, cancel := context.WithTimeout(ctx, storeWait)
	defer cancel()
	reader, err := n.journal.CreateConsumer(opening, jetstream.ConsumerConfig{
		DeliverPolicy: jetstream.DeliverByStartSequencePolicy, OptStartSeq: after + 1,
		AckPolicy: jetstream.AckNonePolicy, InactiveThreshold: time.Minute, MemoryStorage: true, Replicas: 1,
	})
	if err != nil {
		return after
	}
	messages, err := reader.Messages(jetstream.PullMaxMessages(readAhead), jetstream.PullExpiry(10*time.Second),
		jetstream.PullHeartbeat(2*time.Second), jetstream.WithMessagesErrOnMissingHeartbeat(true))
	if err != nil {
		return after
	}
	defer messages.Stop()
	defer context.AfterFunc(ctx, messages.Stop)()
	for delivered := uint64(1); ; delivered++ {
		m, err := messages.Next()
		if err != nil {
			return after
		}
		meta, err := m.Metadata()
		if err != nil || meta.Sequence.Consumer != delivered {
			return after
		}
		select {
		case pages <- stats.Entry{Place: meta.Sequence.Stream, Page: m.Data()}:
			after = meta.Sequence.Stream
		case <-ctx.Done():
			return after
		}
	}
}
