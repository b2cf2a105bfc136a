package session

import (
	"time"

	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/signal"
)

// An Event is something for Launcher.Observe. A room.State in one is valid only
// during the call. Later releases may add kinds.
type Event interface{ event() }

// Opened says that this player's room is open, or is back after a restart.
type Opened struct {
	Invite  signal.Invite
	LANOnly bool
	// Access is the status of the built-in relay, if the room is on it.
	Access AccessStatus
}

// InviteChanged says that the room has a new link. Via is as in AccessStatus,
// or "host" for a guest, who is only told the link.
type InviteChanged struct {
	Invite  signal.Invite
	LANOnly bool
	Via     string
}

// Waiting says why getting in takes longer than usual, in the words of State.Message.
type Waiting struct{ Message string }

// Joined says that a guest's first world has arrived.
type Joined struct {
	Invite signal.Invite
	Took   time.Duration
}

// PathChanged says that a guest's path to the host is set, or has changed.
type PathChanged struct{ Path room.Path }

// Tick is one confirmed tick. Ticks only rise, and some are skipped.
type Tick struct {
	Session *Session
	Me      room.MemberID // this machine, in State
	State   *room.State
	Notices []room.Notice
	RTT     time.Duration
	// Silence is the longest wait for a packet from the host since the last Tick.
	Silence time.Duration
}

// HostChanged says that a new host's world has arrived, Gap after the old
// host's last word.
type HostChanged struct {
	Host string
	Gap  time.Duration
}

// Stalled says that the host has fallen silent.
type Stalled struct{}

// Resumed says that play is current again, Gap after the host fell silent.
type Resumed struct{ Gap time.Duration }

// Finished is the last event. Err is nil if the player left, and State is nil
// if no world ever arrived.
type Finished struct {
	Err   *signal.Error
	State *room.State
}

func (Opened) event()        {}
func (InviteChanged) event() {}
func (Waiting) event()       {}
func (Joined) event()        {}
func (PathChanged) event()   {}
func (Tick) event()          {}
func (HostChanged) event()   {}
func (Stalled) event()       {}
func (Resumed) event()       {}
func (Finished) event()      {}
