package session

import (
	"cmp"
	"context"
	"log/slog"
	"time"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer"
	"github.com/shunt/shunt/peer/link"
	"github.com/shunt/shunt/peer/myrooms"
	"github.com/shunt/shunt/signal"
)

// A Launcher starts sessions, with what stays the same for a run of the program.
// Its zero value plays under a throwaway identity and embeds no relay.
type Launcher struct {
	// Identity gives the player's current account.
	Identity func() signal.Identity
	// Embed starts a relay inside this program, for hosting with none configured.
	Embed func() (Embedded, error)
	// Announce tells the local network about a session until ctx ends.
	Announce func(ctx context.Context, state func() State)
	// Nearby lists the invites of rooms on the local network, to find a bare code.
	Nearby func(ctx context.Context) []signal.Invite
	// Observe is told what happens, on the session's goroutine. It must not block.
	Observe func(Event)
	// SaveRoom, if set, is given a few kB of text about once a second, and nil when the
	// room is left. It must not block. If LoadRoom returns the latest after a restart,
	// a player who was the only one left can Join the room again just as it was.
	SaveRoom func(data []byte)
	LoadRoom func() []byte

	// Lag is added to the round trip between this player and the host, even an
	// offline one, and Loss is the share of packets dropped each way.
	Lag  time.Duration
	Loss float64

	// Dial replaces signal.Dial.
	Dial func(ctx context.Context, url string) (signal.Conn, error)
	Log  *slog.Logger

	device signal.Device
	// newLink replaces link.New, for rooms in virtual time.
	newLink func(from, to signal.Player, config link.Config) transport
}

// Embedded is a relay that runs inside this program for the length of a session.
type Embedded struct {
	URL      string // for invites
	LocalURL string // for this machine
	LANOnly  bool
	Close    func()
	// Access, if set, can change URL and LANOnly while the room is open.
	Access Access
}

// Options are the player's choices for one session.
type Options struct {
	Name string
	// Sit is the seats to ask for. Its zero value spectates.
	Sit room.Sit
	// Feel chooses the input delay on a slow line.
	Feel peer.Feel
	// Autopilot has a bot drive the first seat.
	Autopilot bool

	// Relay is where to host or to look up a bare code. Hosting without one embeds one.
	Relay string
	// LastRelay is also asked about a bare code.
	LastRelay string
	// RelayOnly hides this machine's address from the other players.
	RelayOnly bool
	// Password is set by Host and given by Join.
	Password string

	// For Offline and Host. Zero Rules and Settings mean the defaults.
	Rules    game.Rules
	Playlist *room.Playlist // if it has matches, the first replaces Rules
	Settings room.Settings
	Policy   room.Policy
	Admins   [room.MaxAdmins]room.Key // zero keys are left out
	Public   bool
	Title    string // in lists of rooms; by default, after Name
	HostKey  string // for a relay that asks for one
	// Lasting makes Host open a saved room, or rejoin it if guests have kept it going,
	// and save it as it changes. The room's own relay, password and setup replace those above.
	Lasting *myrooms.File
	// Internet opens a room on the built-in relay to other homes, before Opened.
	Internet bool

	// Unattended says that nobody draws this session: it keeps no view or news, is
	// ready once anyone else is, and whenever it hosts starts matches once
	// MinPlayers people have seats.
	Unattended bool
	MinPlayers int
}

// Offline starts a room with no guests. Like Host and Join it returns at once;
// progress and failure show in the session's State.
func (l Launcher) Offline(o Options) *Session { return l.start(o, (*loop).playOffline) }

// Host opens a room that others can join.
func (l Launcher) Host(o Options) *Session { return l.start(o, (*loop).hostNewRoom) }

// Join enters a room by a link or a code, however it was typed. It waits for a
// host who is away. A player who was the only one left in the room hosts it again.
func (l Launcher) Join(invite string, o Options) *Session {
	return l.start(o, func(lp *loop, ctx context.Context) error { return lp.joinRoom(ctx, invite) })
}

func (l Launcher) start(o Options, run func(*loop, context.Context) error) *Session {
	if l.Identity == nil {
		l.Identity = signal.NewIdentity
	}
	if l.Observe == nil {
		l.Observe = func(Event) {}
	}
	if l.Dial == nil {
		l.Dial = signal.Dial
	}
	if l.Log == nil {
		l.Log = slog.New(slog.DiscardHandler)
	}
	l.device = cmp.Or(l.device, thisDevice())
	if l.newLink == nil {
		l.newLink = func(_, _ signal.Player, config link.Config) transport { return link.New(config) }
	}
	if o.Rules == (game.Rules{}) {
		o.Rules = game.DefaultRules(game.Sumo)
	}
	if o.Settings == (room.Settings{}) {
		o.Settings = room.DefaultSettings()
	}
	ctx, leave := context.WithCancel(context.Background())
	s := &Session{
		clock: clock{began: time.Now()}, leave: leave, wake: make(chan struct{}, 1), done: make(chan struct{}),
		state: State{Message: waitingForRelay},
	}
	lp := newLoop(s, l, o)
	go func() {
		err := run(lp, ctx)
		if ctx.Err() != nil && lp.err == nil {
			err = nil // the player left
		}
		lp.finish(err)
	}()
	return s
}
