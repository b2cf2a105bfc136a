package ui

import (
	"context"
	"slices"

	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/game/wire"
	"github.com/shunt/shunt/peer/session"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/signal"
)

const (
	// offlineBots make a lively first game without a crowd. They start easy, since
	// normal ones put a beginner off the edge every few seconds.
	offlineBots = 5
	// quickPlaySize is what bots fill a new Quick Play room to.
	quickPlaySize = 6
)

// attempt is how a session was started, kept to try again.
type attempt struct {
	invite  string // empty unless joining
	options session.Options
	hosting bool
}

func (a *app) playOffline() {
	o := a.options()
	o.Settings = room.DefaultSettings()
	o.Settings.Bots, o.Settings.Skill = offlineBots, room.Easy
	a.enter(a.cfg.Launcher.Offline(o), attempt{options: o})
}

func (a *app) host(o session.Options) {
	a.enter(a.cfg.Launcher.Host(o), attempt{options: o, hosting: true})
}

func (a *app) join(invite string, o session.Options) {
	if a.cfg.Divert != nil && a.cfg.Divert(invite, o.RelayOnly) {
		return
	}
	a.enter(a.cfg.Launcher.Join(invite, o), attempt{invite: invite, options: o})
}

// quickPlay joins the best open room, or hosts one with bots to play until people come.
func (a *app) quickPlay() {
	wait, relay := &waiting{"Looking for a game…"}, a.relay()
	a.push(wait)
	a.background(func(ctx context.Context) func() {
		rooms, err := signal.ListRooms(ctx, relay, signal.RoomFilter{Open: true, Game: wire.Version})
		return func() {
			if !a.showing(wait) {
				return
			}
			a.pop()
			o := a.options()
			if err != nil {
				failure := &message{title: "No luck", text: sentence(err.Error())}
				if !inBrowser {
					failure.action, failure.act = "Change relay", func() { a.askRelay(a.quickPlay) }
				}
				a.push(failure)
			} else if best, found := signal.BestRoom(rooms); found {
				a.join(signal.Invite{Relay: relay, Code: best.Code}.String(), o)
			} else {
				o.Relay, o.Public, o.Settings = relay, true, room.DefaultSettings()
				o.Settings.Bots, o.Settings.Fill = quickPlaySize, true
				a.host(o)
				a.toast("No room was open, so this one is yours. Others can find it.", paint.Sky)
			}
		}
	})
}

// enter shows a session, starting with the wait for its first world. The menus
// stay beneath until then, so that a failure goes back to where the player was.
func (a *app) enter(s *session.Session, how attempt) {
	a.sessions = append(slices.DeleteFunc(a.sessions, func(old *session.Session) bool {
		select {
		case <-old.Done():
			return true
		default:
			return false
		}
	}), s)
	a.push(&connecting{session: s, how: how})
}

// connecting waits for a session's first world.
type connecting struct {
	session *session.Session
	how     attempt
	waited  float32
}

func (c *connecting) frame(a *app) {
	// patience is the seconds before the wait is shown. Most are shorter.
	const patience = 0.2
	state := c.session.State()
	if state.Phase == session.Ended {
		a.pop()
		a.failed(c.how, state.Err)
	} else if p := newPlay(a, c.session, c.how); p != nil {
		a.play, a.stack = p, slices.DeleteFunc(a.stack, func(s stacked) bool { _, keep := s.screen.(*message); return !keep })
	} else if c.waited += a.Dt; c.waited > patience {
		if (&waiting{state.Message}).frame(a); !a.showing(c) {
			c.session.Leave()
		}
	}
}

// leave quits the room, if there is one, for the main menu.
func (a *app) leave() {
	for _, s := range a.sessions {
		s.Leave()
	}
	a.play, a.stack = nil, nil
	a.Synth.Stop()
	a.Focus("")
}
