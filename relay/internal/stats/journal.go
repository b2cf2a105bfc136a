//go:build !js

package stats

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"time"

	"github.com/shunt/shunt/signal"
	"github.com/shunt/shunt/signal/hub"
)

const (
	journalWait = time.Second
	maxPage     = 512 << 10 // bytes, half of what NATS carries by default
	maxFollowed = 64        // pages applied between two of this relay's own
)

// Journal is a cluster's one ordered log. Each relay appends its batches to it
// and applies everyone's to its own database, so all come to the same figures.
type Journal interface {
	// Append adds a page, once however often its id is repeated.
	Append(ctx context.Context, id string, page []byte) error
	// Follow delivers the pages after a place, until stop.
	Follow(ctx context.Context, after uint64) (pages <-chan Entry, stop func(), err error)
}

// Entry is a page and its place in the journal.
type Entry struct {
	Place uint64
	Page  []byte
}

// page is a batch, or an order to forget a player, as the journal holds it.
type page struct {
	At      time.Time        `json:"at,omitzero"`
	Events  []hub.Event      `json:"events,omitempty"`
	Counts  map[string]int64 `json:"counts,omitempty"`
	Players int              `json:"players,omitempty"`
	Relayed int64            `json:"relayed,omitempty"`
	Forget  signal.Key       `json:"forget,omitzero"`
}

type outgoing struct {
	id     string
	page   []byte
	events int
}

// follower is the writer's state in a cluster.
type follower struct {
	unsent    []outgoing
	pages     <-chan Entry
	stopPages func()
	unapplied *Entry
}

// enqueue encodes a page, in halves if it is too large.
func (s *Store) enqueue(p page) {
	data, _ := json.Marshal(p) // no field of a page can fail to encode
	if half := len(p.Events) / 2; len(data) > maxPage && half > 0 {
		s.enqueue(page{At: p.At, Events: p.Events[:half]})
		p.Events = p.Events[half:]
		s.enqueue(p)
		return
	}
	s.unsent = append(s.unsent, outgoing{id: rand.Text(), page: data, events: len(p.Events)})
}

// publish appends all that is queued. A page that fails is sent again unchanged,
// since it may have arrived.
func (s *Store) publish() error {
	if err := s.send(); err != nil {
		return err
	}
	s.take()
	if b := s.batch; !b.empty() {
		s.enqueue(page{At: b.at, Events: b.events, Counts: b.counts, Players: b.players, Relayed: b.relayed})
	}
	s.batch = batch{}
	return s.send()
}

func (s *Store) send() error {
	for len(s.unsent) > 0 {
		next := s.unsent[0]
		ctx, cancel := context.WithTimeout(context.Background(), journalWait)
		err := s.cfg.Journal.Append(ctx, next.id, next.page)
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

// follow applies the pages that have arrived. Each is stored together with its
// place, so none counts twice.
func (s *Store) follow() error {
	if err := s.startFollowing(); err != nil {
		return err
	}
	for range maxFollowed {
		if s.unapplied == nil {
			select {
			case e := <-s.pages:
				s.unapplied = &e
			default:
				return nil
			}
		}
		if err := s.apply(*s.unapplied); err != nil {
			return s.failed(err)
		}
		s.unapplied = nil
	}
	return nil
}

func (s *Store) apply(e Entry) error {
	var p page
	if err := json.Unmarshal(e.Page, &p); err != nil {
		s.cfg.Logger.Warn("skipping a page of the cluster's statistics", "error", err)
		p = page{}
	}
	if p.Forget != (signal.Key{}) {
		if err := forget(context.Background(), s.db.Load(), p.Forget); err != nil {
			return err
		}
	}
	return batch{at: p.At, events: p.Events, counts: p.Counts, players: p.Players, relayed: p.Relayed, applied: e.Place}.store(s.db.Load())
}

func (s *Store) startFollowing() (err error) {
	if err := s.connect(); err != nil || s.pages != nil {
		return err
	}
	var applied uint64
	if err := s.db.Load().Writer.QueryRow("SELECT applied FROM journal").Scan(&applied); err != nil {
		return s.failed(err)
	}
	ctx, cancel := context.WithTimeout(context.Background(), journalWait)
	defer cancel()
	s.pages, s.stopPages, err = s.cfg.Journal.Follow(ctx, applied)
	return err
}

func (s *Store) stopFollowing() {
	if s.pages != nil {
		s.stopPages()
	}
	s.pages, s.unapplied = nil, nil
}
