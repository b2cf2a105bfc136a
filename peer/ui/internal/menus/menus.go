// Package menus is the main menu, and the screens that lead from it into a room.
package menus

import (
	"context"
	"slices"
	"time"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/game/wire"
	"github.com/shunt/shunt/peer/lan"
	"github.com/shunt/shunt/peer/myrooms"
	"github.com/shunt/shunt/peer/session"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/prefs"
	"github.com/shunt/shunt/peer/ui/internal/screen"
	"github.com/shunt/shunt/signal"
)

const (
	// offlineBots make a lively first game without a crowd. They start easy, since
	// normal ones put a beginner off the edge every few seconds.
	offlineBots = 5
	// quickPlaySize is what bots fill a new Quick Play room to.
	quickPlaySize = 6
)

// Menus opens the screens of this package, and starts the sessions that they ask for.
type Menus struct {
	UI       *screen.UI
	Prefs    *prefs.Prefs
	Launcher session.Launcher
	MyRooms  myrooms.Folder
	// FindLAN and Divert are those of ui.Config, and may be nil.
	FindLAN func(context.Context) ([]lan.Room, error)
	Divert  func(invite string, relayOnly bool) bool
	// Enter shows a session's room. It reports false while there is no world to show.
	Enter func(*session.Session, Attempt) bool
	// These open the screens of other packages, and end the program.
	OpenEditor, OpenReplays, OpenSettings, Quit func()

	// sessions are those started here, kept until they have ended.
	sessions []*session.Session
}

// Attempt is how a session was started, kept to try again.
type Attempt struct {
	Invite  string // empty unless joining
	Options session.Options
	Hosting bool
}

func (m *Menus) playOffline() {
	o := m.Prefs.Options()
	o.Settings = room.DefaultSettings()
	o.Settings.Bots, o.Settings.Skill = offlineBots, room.Easy
	o = withPartyMix(o)
	m.Connect(m.Launcher.Offline(o), Attempt{Options: o})
}

// learn gives the first game's lesson again.
func (m *Menus) learn() {
	m.Prefs.Settings.LearnedCars, m.Prefs.Settings.LearnedShips = false, false
	m.playOffline()
}

// withPartyMix shows a new group every game, unless the options say what to play.
func withPartyMix(o session.Options) session.Options {
	if o.Playlist == nil && o.Rules == (game.Rules{}) {
		o.Playlist = new(room.PartyMix())
	}
	return o
}

func (m *Menus) host(o session.Options) {
	o = withPartyMix(o)
	m.Connect(m.Launcher.Host(o), Attempt{Options: o, Hosting: true})
}

// HostWith hosts a room that plays by some rules.
func (m *Menus) HostWith(rules game.Rules) {
	m.Prefs.WithName(func() {
		o := m.Prefs.Options()
		o.Rules = rules
		m.host(o)
	})
}

// Join joins a room by its link or code.
func (m *Menus) Join(invite string, o session.Options) {
	if m.Divert != nil && m.Divert(invite, o.RelayOnly) {
		return
	}
	if m.MyRooms.Storage == nil {
		m.joinOrReopen(invite, "", o)
		return
	}
	wait := &screen.Waiting{Text: "Connecting…"}
	m.UI.Push(wait)
	m.UI.Background(func(context.Context) func() {
		own := m.ownRoom(invite)
		return func() {
			if m.UI.Showing(wait) {
				m.UI.Pop()
				m.joinOrReopen(invite, own, o)
			}
		}
	})
}

// quickPlay joins the best open room, or hosts one with bots to play until people come.
func (m *Menus) quickPlay() {
	wait, relay := &screen.Waiting{Text: "Looking for a game…"}, m.Prefs.Relay()
	m.UI.Push(wait)
	m.UI.Background(func(ctx context.Context) func() {
		rooms, err := signal.ListRooms(ctx, relay, signal.RoomFilter{Open: true, Game: wire.Version})
		return func() {
			if !m.UI.Showing(wait) {
				return
			}
			m.UI.Pop()
			o := m.Prefs.Options()
			if err != nil {
				failure := &screen.Message{Title: "No luck", Text: screen.Sentence(err.Error())}
				if !screen.InBrowser {
					failure.Action, failure.Act = "Change relay", func() { m.Prefs.AskRelay(m.quickPlay) }
				}
				m.UI.Push(failure)
			} else if best, found := signal.BestRoom(rooms); found {
				m.Join(signal.Invite{Relay: relay, Code: best.Code}.String(), o)
			} else {
				o.Relay, o.Public, o.Settings = relay, true, room.DefaultSettings()
				o.Settings.Bots, o.Settings.Fill = quickPlaySize, true
				m.host(o)
				m.UI.Toast("No room was open, so this one is yours. Others can find it.", paint.Sky)
			}
		}
	})
}

// Connect shows a session, starting with the wait for its first world. The menus
// stay beneath until then, so that a failure goes back to where the player was.
func (m *Menus) Connect(s *session.Session, how Attempt) {
	m.sessions = append(slices.DeleteFunc(m.sessions, func(old *session.Session) bool {
		select {
		case <-old.Done():
			return true
		default:
			return false
		}
	}), s)
	m.UI.Push(&connecting{Menus: m, session: s, how: how})
}

// connecting waits for a session's first world.
type connecting struct {
	*Menus
	session *session.Session
	how     Attempt
	waited  float32
}

func (c *connecting) Frame(u *screen.UI) {
	// showAfter is the seconds before the wait is shown. Most are shorter.
	const showAfter = 0.2
	state := c.session.State()
	if state.Phase == session.Ended {
		u.Pop()
		c.failed(c.how, state.Err)
	} else if c.Enter(c.session, c.how) {
		u.CloseMenus()
	} else if c.waited += u.Dt; c.waited > showAfter {
		if (&screen.Waiting{Text: state.Message}).Frame(u); !u.Showing(c) {
			c.session.Leave()
		}
	}
}

// LeaveRooms starts to leave every session.
func (m *Menus) LeaveRooms() {
	for _, s := range m.sessions {
		s.Leave()
	}
}

// Wait waits, for a limited time, until every session has ended.
func (m *Menus) Wait(limit time.Duration) {
	deadline := time.After(limit)
	for _, s := range m.sessions {
		select {
		case <-s.Done():
		case <-deadline:
			return
		}
	}
}
