//go:build !js

package cluster

import (
	"context"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/shunt/shunt/relay/internal/stats"
)

const (
	journalSubject = subjectPrefix + "statistics"
	// A relay that is down for less than this misses nothing.
	journalMaxAge   = 3 * 24 * time.Hour
	journalMaxBytes = 1 << 30 // bytes
	readAhead       = 32      // entries
)

// Append implements stats.Journal.
func (n *Node) Append(ctx context.Context, id string, data []byte) error {
	if err := n.ready(); err != nil {
		return err
	}
	_, err := n.js.Publish(ctx, journalSubject, data, jetstream.WithMsgID(id))
	return err
}

// Follow implements stats.Journal.
func (n *Node) Follow(ctx context.Context, after uint64) (<-chan stats.Entry, func(), error) {
	stream, err := n.js.Stream(ctx, journalStream)
	if err != nil {
		return nil, nil, err
	}
	r := &journalReader{node: n}
	r.seek(after, stream.CachedInfo())
	following, stop := context.WithCancel(n.ctx)
	entries := make(chan stats.Entry, readAhead)
	n.workers.Go(func() {
		for following.Err() == nil {
			// One request for each entry would be too slow between continents, so entries
			// are pushed; after any trouble, a new consumer starts where this one ended.
			r.read(following, entries)
			select {
			case <-time.After(peerCheckEvery):
			case <-following.Done():
			}
		}
	})
	return entries, stop, nil
}

// journalReader is how far a relay has read in the stream.
type journalReader struct {
	node    *Node
	created time.Time // of the stream that after counts in
	after   uint64
}

// seek starts from the beginning if the stream does not reach as far as after. That
// is a new stream that counts from 1, made by an older relay or on NATS before 2.10.
func (r *journalReader) seek(after uint64, info *jetstream.StreamInfo) {
	if r.after, r.created = after, info.Created; after > info.State.LastSeq {
		r.after = 0
	}
}

// read passes on entries until its consumer fails.
func (r *journalReader) read(ctx context.Context, entries chan<- stats.Entry) {
	if r.node.ready() != nil {
		return
	}
	opening, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	stream, err := r.node.js.Stream(opening, journalStream)
	if err != nil {
		return
	}
	if info := stream.CachedInfo(); !info.Created.Equal(r.created) {
		r.seek(r.after, info)
	}
	consumer, err := stream.CreateConsumer(opening, jetstream.ConsumerConfig{
		DeliverPolicy: jetstream.DeliverByStartSequencePolicy, OptStartSeq: r.after + 1,
		AckPolicy: jetstream.AckNonePolicy, InactiveThreshold: time.Minute, MemoryStorage: true, Replicas: 1,
	})
	if err != nil {
		return
	}
	messages, err := consumer.Messages(jetstream.PullMaxMessages(readAhead), jetstream.PullExpiry(10*time.Second),
		jetstream.PullHeartbeat(2*time.Second), jetstream.WithMessagesErrOnMissingHeartbeat(true))
	if err != nil {
		return
	}
	defer messages.Stop()
	defer context.AfterFunc(ctx, messages.Stop)()
	for delivered := uint64(1); ; delivered++ {
		m, err := messages.Next()
		if err != nil {
			return
		}
		meta, err := m.Metadata()
		if err != nil || meta.Sequence.Consumer != delivered {
			return
		}
		select {
		case entries <- stats.Entry{Sequence: meta.Sequence.Stream, Data: m.Data()}:
			r.after = meta.Sequence.Stream
		case <-ctx.Done():
			return
		}
	}
}
