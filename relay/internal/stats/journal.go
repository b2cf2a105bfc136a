//go:build !js

package stats

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"maps"
	"time"

	"github.com/shunt/shunt/signal"
	"github.com/shunt/shunt/signal/hub"
)

const (
	journalWait = time.Second
	maxRecord   = 512 << 10 // bytes, half of what NATS carries by default
	maxFollowed = 64        // records applied before this relay publishes again
	maxLateness = time.Hour // of a record from a relay that was cut off
	maxBacklog  = 16 << 20  // bytes of records read ahead while the database cannot be written
)

// Journal is a cluster's one ordered log. Each relay appends its batches to it
// and applies everyone's to its own database, so all get the same figures.
type Journal interface {
	// Append adds an entry, once however often its id is repeated.
	Append(ctx context.Context, id string, data []byte) error
	// Follow delivers the entries after a sequence number, through a buffered channel, until stop.
	Follow(ctx context.Context, after uint64) (entries <-chan Entry, stop func(), err error)
}

// Entry is an encoded record and its sequence number in the journal.
type Entry struct {
	Sequence uint64
	Data     []byte
}

// record is what the journal holds: a batch, or the deletion of an account.
type record struct {
	At      time.Time        `json:"at,omitzero"`
	Events  []hub.Event      `json:"events,omitempty"`
	Counts  map[string]int64 `json:"counts,omitempty"`
	Players int              `json:"players,omitempty"`
	Relayed int64            `json:"relayed,omitempty"`
	Forget  signal.Key       `json:"forget,omitzero"`
}

type outgoing struct {
	id     string
	data   []byte
	events int
}

// follower is the writer's state in a cluster.
type follower struct {
	unsent      []outgoing
	entries     <-chan Entry
	stopEntries func()
	backlog     []received
	backlogSize int                      // bytes
	deletedAt   map[signal.Key]time.Time // the accounts deleted within maxLateness
}

// received is a record that has been read from the journal and not yet applied.
type received struct {
	record
	sequence uint64
	size     int
}

// enqueue encodes a record, in halves if it is too large.
func (s *Store) enqueue(r record) {
	data, _ := json.Marshal(r) // no field of a record can fail to encode
	if half := len(r.Events) / 2; len(data) > maxRecord && half > 0 {
		s.enqueue(record{At: r.At, Events: r.Events[:half]})
		r.Events = r.Events[half:]
		s.enqueue(r)
		return
	}
	s.unsent = append(s.unsent, outgoing{id: rand.Text(), data: data, events: len(r.Events)})
}

// publish appends all that is queued. A record that fails is sent again unchanged,
// since it may have arrived.
func (s *Store) publish() error {
	if err := s.send(); err != nil {
		return err
	}
	s.collect()
	if b := s.batch; !b.empty() {
		s.enqueue(record{At: b.at, Events: b.events, Counts: b.counts, Players: b.players, Relayed: b.relayed})
	}
	s.batch = batch{}
	return s.send()
}

func (s *Store) send() error {
	for len(s.unsent) > 0 {
		next := s.unsent[0]
		ctx, cancel := context.WithTimeout(context.Background(), journalWait)
		err := s.cfg.Journal.Append(ctx, next.id, next.data)
		cancel()
		if err != nil {
			return err
		}
		s.unsent = s.unsent[1:]
		s.mu.Lock()
		s.writing -= next.events
		s.mu.Unlock()
	}
	return nil
}

// follow applies the records that have arrived. Each is stored together with its
// sequence number, so none counts twice.
func (s *Store) follow() error {
	if err := s.startFollowing(); err != nil {
		return err
	}
	for range maxFollowed {
		for s.backlogSize < maxBacklog && len(s.entries) > 0 {
			s.receive(<-s.entries)
		}
		if len(s.backlog) == 0 {
			return nil
		}
		if err := s.applyNext(); err != nil {
			return s.failed(err)
		}
	}
	return nil
}

func (s *Store) receive(e Entry) {
	var r record
	if err := json.Unmarshal(e.Data, &r); err != nil {
		s.cfg.Logger.Warn("skipping a record of the cluster's statistics", "error", err)
		r = record{}
	}
	if r.Forget != (signal.Key{}) {
		r.At = cmp.Or(r.At, time.Now()) // older relays send no time
		s.hide(r)
		maps.DeleteFunc(s.deletedAt, func(_ signal.Key, at time.Time) bool { return r.At.Sub(at) > maxLateness })
		s.deletedAt[r.Forget] = r.At
	}
	for i, event := range r.Events {
		// A join that another relay had not yet published must not start the career again.
		if at, deleted := s.deletedAt[event.Who.Key]; deleted && event.At.Before(at) {
			r.Events[i].Who.Key = signal.Key{}
		}
	}
	s.backlog = append(s.backlog, received{r, e.Sequence, len(e.Data)})
	s.backlogSize += len(e.Data)
}

func (s *Store) applyNext() error {
	r := s.backlog[0]
	if r.Forget != (signal.Key{}) {
		if err := s.deleteCareer(r.Forget, func() error { return nil }); err != nil {
			return err
		}
		s.mu.Lock()
		for _, key := range withCouch(r.Forget) {
			delete(s.hidden, playerID(key))
		}
		s.mu.Unlock()
	}
	b := batch{at: r.At, events: r.Events, counts: r.Counts, players: r.Players, relayed: r.Relayed, applied: r.sequence}
	if err := b.store(s.db.Load()); err != nil {
		return err
	}
	s.backlog, s.backlogSize = s.backlog[1:], s.backlogSize-r.size
	return nil
}

func (s *Store) startFollowing() (err error) {
	if err := s.connect(); err != nil || s.entries != nil {
		return err
	}
	var applied uint64
	if err := s.db.Load().Writer.QueryRow("SELECT applied FROM journal").Scan(&applied); err != nil {
		return s.failed(err)
	}
	ctx, cancel := context.WithTimeout(context.Background(), journalWait)
	defer cancel()
	s.entries, s.stopEntries, err = s.cfg.Journal.Follow(ctx, applied)
	return err
}

func (s *Store) stopFollowing() {
	if s.entries != nil {
		s.stopEntries()
	}
	s.entries, s.backlog, s.backlogSize = nil, nil, 0
}
