// Package script lets a program follow and run a room: it turns a session into
// plain events, and carries out commands within the rights of the session's
// player. "shunt --commands" is this package on standard input and output, and
// docs/scripts.md describes both.
//
// The game never waits for a script. Commands go through the host's log, one at
// a time, so every machine and every replay sees the same match.
package script

import (
	"context"
	"errors"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/arenas"
	"github.com/shunt/shunt/peer/session"
)

const (
	// maxEvents is how many may be unread before the oldest is dropped.
	maxEvents = 1024
	// replyTimeout outlasts a change of host, and the largest arena's way across an ocean.
	replyTimeout = 15 * time.Second
)

// A problem tells a script's author why a command was not carried out.
type problem string

func (p problem) Error() string { return string(p) }

// A refusal is the host's reason for not granting a request.
type refusal string

func (r refusal) Error() string { return string(r) }

const (
	errNoRoom  problem = "This program is no longer in the room."
	errNoReply problem = "The host has not answered in 15 s. The command may still take effect."
)

// A Script follows one session at a time. It is safe for concurrent use.
type Script struct {
	arenas  arenas.Library
	events  chan Event
	entered chan struct{} // closed at the first tick, or the end
	turn    chan struct{} // held for the length of a command

	mu      sync.Mutex
	watcher Watcher
	session *session.Session // nil outside a room
	me      room.MemberID
	id      uint16       // of the latest request
	reply   chan<- error // nil unless that is still to be answered
	waiting []Player     // the latest who asked to join
	hooks   room.Hooks   // as granted. The room may yet have those of an earlier program
}

// New makes a script. The command "rules" looks for arenas in library, whose zero value has those built in.
func New(library arenas.Library) *Script {
	return &Script{
		arenas: library, events: make(chan Event, maxEvents),
		entered: make(chan struct{}), turn: make(chan struct{}, 1), id: uint16(rand.Uint32()),
	}
}

// Observe is for session.Launcher.Observe. It never waits.
func (s *Script) Observe(event session.Event) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, e := range s.watcher.Watch(event) {
		if request, ok := e.(JoinRequest); ok {
			s.waiting = append(s.waiting[max(len(s.waiting)-room.MaxMembers, 0):], request.Player)
		}
		s.emit(e)
	}
	switch e := event.(type) {
	case session.Tick:
		if s.session != e.Session {
			s.hooks = room.Hooks{}
		}
		s.session, s.me = e.Session, e.Me
		for _, n := range e.Notices {
			if n.Kind == room.Replied && n.ID == s.id && n.Text == "" {
				s.answer(nil)
			} else if n.Kind == room.Replied && n.ID == s.id {
				s.answer(refusal(n.Text))
			}
		}
	case session.Finished:
		s.session = nil
		s.answer(errNoRoom)
	default:
		return
	}
	select {
	case <-s.entered:
	default:
		close(s.entered)
	}
}

// emit makes room if it must. The caller holds the lock, so nobody else sends.
func (s *Script) emit(e Event) {
	if len(s.events) == maxEvents {
		select {
		case <-s.events:
		default:
		}
	}
	s.events <- e
}

func (s *Script) answer(err error) {
	if s.reply != nil {
		s.reply <- err
		s.reply = nil
	}
}

// Events gives what happens, in order. Of more than 1,024 unread ones the oldest
// are dropped. It is never closed, so wait on session.Session.Done too.
func (s *Script) Events() <-chan Event { return s.events }

// State returns the room as last confirmed, and false if this program is not in one.
func (s *Script) State() (room.State, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.watcher.last, s.session != nil
}

// Do carries out a command, and returns once it shows in State. Its error is a
// sentence that says why not. Before the room is entered, it waits for that.
func (s *Script) Do(ctx context.Context, c Command) error {
	kind, err := c.kind()
	if err != nil {
		return err
	}
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	select {
	case <-s.entered:
	case <-ctx.Done():
		return ctx.Err()
	}
	s.mu.Lock()
	o, inRoom := &order{Command: c, state: s.watcher.last, me: s.me, waiting: s.waiting, hooks: s.hooks, arenas: s.arenas}, s.session != nil
	s.mu.Unlock()
	if !inRoom || o.me == room.NoMember {
		return errNoRoom
	}
	changes, err := kind.changes(o)
	for i := 0; i < len(changes) && err == nil; i++ {
		err = s.request(ctx, changes[i])
		if c, ok := changes[i].(*room.SetHooks); ok && !errors.As(err, new(refusal)) {
			s.mu.Lock()
			s.hooks = c.Hooks
			s.mu.Unlock()
		}
	}
	return err
}

func (s *Script) request(ctx context.Context, change room.Change) error {
	reply := make(chan error, 1)
	s.mu.Lock()
	s.id++
	if s.reply = reply; s.session == nil {
		s.answer(errNoRoom)
	} else {
		s.session.Request(&room.Command{ID: s.id, Change: change})
	}
	s.mu.Unlock()
	select {
	case err := <-reply:
		return err
	case <-time.After(replyTimeout):
		return errNoReply
	case <-ctx.Done():
		return ctx.Err()
	}
}
