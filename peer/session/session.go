// Package session runs one stay in a room. A single goroutine drives the host
// and peer cores over links: it joins, reconnects, and changes role when the
// room changes host. Everything else talks to it through a Session, whose
// methods never wait for it, and it never waits for them.
//
// To read it, start with loop.go, and then role.go.
package session

import (
	"context"
	"sync"
	"time"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/replay"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer"
	"github.com/shunt/shunt/signal"
)

// Queue bounds. Each holds several seconds of a busy room.
const (
	maxCommands = 256 // beyond it, the newest is dropped
	maxNews     = 512 // of each kind; beyond it, the oldest is dropped
)

// Phase says whether a session is connected.
type Phase uint8

// The phases. A session moves between Playing and Reconnecting until it has Ended.
const (
	Connecting Phase = iota
	Playing
	Reconnecting
	Ended
)

// State describes a session at one moment.
type State struct {
	Phase Phase
	// Message says to the player what is being waited for, or why it has ended.
	Message string
	// Err is why it has Ended, or nil if the player left.
	Err *signal.Error

	// Invite is zero in offline play and until the relay has answered.
	Invite signal.Invite
	// LANOnly says that the invite works on this network only.
	LANOnly bool
	// Hosting says that this machine runs the room. What its player may do is room.Roster.Rank.
	Hosting bool
	// Listing is how the room is described to others, and Password whether it has one.
	Listing  signal.Listing
	Password bool
	// RelayLost says that nobody new can join for now, though play may go on.
	RelayLost bool

	Path room.Path // a guest's
	// BytesIn and BytesOut total the game's datagrams on all links, and PacketsIn
	// and PacketsOut count them. Headers are not included.
	BytesIn, BytesOut, PacketsIn, PacketsOut uint64
}

// News is what has happened since it was last asked for.
type News struct {
	Events  []game.Event
	Notices []room.Notice
	// Refusals explain requests that were turned down, such as chat that came too fast.
	Refusals []string
}

// A Session is a handle on one stay in a room. It is safe for concurrent use.
type Session struct {
	clock clock
	leave context.CancelFunc
	wake  chan struct{}
	done  chan struct{}
	tape  replay.Tape

	// mu is held only to copy, so neither side can hold the other up.
	mu       sync.Mutex
	state    State
	access   Access
	view     peer.View
	viewable bool
	news     News
	held     [room.MaxCouch]game.Input
	commands []func(*loop)
}

// State returns the latest state.
func (s *Session) State() State {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.state
}

// View copies the latest view into v, and reports whether there is one yet. The
// last view stays after the session ends, for the final scores.
func (s *Session) View(v *peer.View) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.viewable {
		*v = s.view
	}
	return s.viewable
}

// Tape holds the latest match, unless the session is unattended.
func (s *Session) Tape() *replay.Tape { return &s.tape }

// Now is the time to give to a view's Pose.
func (s *Session) Now() time.Duration { return s.clock.now() }

// Pause stops or restarts time in offline play. In a room on a relay it does
// nothing; request a room.SetPause there.
func (s *Session) Pause(paused bool) {
	s.do(func(l *loop) { s.clock.pause(paused && l.relay == nil) })
}

// News returns what has happened since the last call.
func (s *Session) News() News {
	s.mu.Lock()
	defer s.mu.Unlock()
	news := s.news
	s.news = News{}
	return news
}

// SetInput says what a local player, below room.MaxCouch, holds from now on. It
// may be called every frame. A tap shorter than a tick counts.
func (s *Session) SetInput(local int, in game.Input) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.held[local] != in && s.queue(func(l *loop) { l.peer.SetInput(local, in) }) {
		s.held[local] = in
	}
}

// Request asks the host for a change: chat, ready, seats, rules and so on, within
// this player's rights (see room.State.Check). The caller must not change it afterwards.
func (s *Session) Request(change room.Change) { s.do(func(l *loop) { l.request(change) }) }

// SetPublic lists the room on its relay, or hides it. The hosting machine can,
// except in a lasting room. Otherwise it is a Request for a room.SetListing.
func (s *Session) SetPublic(public bool) {
	s.do(func(l *loop) { l.changeOnRelay(&room.SetListing{Public: public}) })
}

// SetPassword sets the room's password, or removes it with "". The hosting machine
// can, except in a lasting room. Otherwise it is a Request for a room.SetPassword.
func (s *Session) SetPassword(password string) {
	if len(password) > signal.MaxPassword {
		s.addRefusal(warnPasswordTooLong)
		return
	}
	s.do(func(l *loop) { l.changeOnRelay(&room.SetPassword{Password: password}) })
}

// Leave starts to leave the room, which a guest takes over if this player hosts.
func (s *Session) Leave() { s.leave() }

// Done is closed once the session has ended and released everything. A program
// should wait for it before exiting, or the others take the exit for a crash.
func (s *Session) Done() <-chan struct{} { return s.done }

func (s *Session) do(command func(*loop)) {
	s.mu.Lock()
	queued := s.queue(command)
	s.mu.Unlock()
	if !queued {
		s.addRefusal(peer.ErrTooFast.Error())
	}
}

func (s *Session) queue(command func(*loop)) bool {
	if len(s.commands) == maxCommands {
		return false
	}
	s.commands = append(s.commands, command)
	s.wakeLoop()
	return true
}

func (s *Session) takeCommands() []func(*loop) {
	s.mu.Lock()
	defer s.mu.Unlock()
	commands := s.commands
	s.commands = nil
	return commands
}

func (s *Session) wakeLoop() {
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

func (s *Session) addRefusal(why string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.news.Refusals = appendBounded(s.news.Refusals, why)
}

func (s *Session) addEvent(event game.Event) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.news.Events = appendBounded(s.news.Events, event)
}

func (s *Session) addNotice(notice room.Notice) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.news.Notices = appendBounded(s.news.Notices, notice)
}

func appendBounded[T game.Event | room.Notice | string](list []T, item T) []T {
	if len(list) == maxNews {
		list = list[1:]
	}
	return append(list, item)
}
