package ui

import (
	"math"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/fixed"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer"
	"github.com/shunt/shunt/peer/session"
	"github.com/shunt/shunt/peer/ui/internal/couch"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/scene"
	"github.com/shunt/shunt/peer/ui/internal/widget"
)

// backlog is more events than any frame brings. So many mean that the window
// was hidden for a while, and they are too old to show.
const backlog = 100

// play is the player's stay in a room: the world, and all that is drawn over it.
type play struct {
	match
	session   *session.Session
	how       attempt
	state     session.State
	view      peer.View
	predicted [game.Bodies]game.Body

	couch couch.Couch
	touch couch.Touch
	// sit is the seats last asked for, and askedAt when, until the answer is checked.
	sit     room.Sit
	askedAt float32

	chat   chat
	graphs *netGraphs // nil while hidden
	encore *encore    // nil outside a scoreboard
	qr     widget.QR
	// paused is set while a menu holds an offline match still, and over once
	// the session's end has been shown.
	paused, over bool
	// builtIn is set if the room runs on this program's own relay, and so ends with it.
	builtIn bool
}

// newPlay returns nil until the session has a world.
func newPlay(a *app, s *session.Session, how attempt) *play {
	p := &play{session: s, how: how, builtIn: how.hosting && how.options.Relay == ""}
	if !s.View(&p.view) {
		return nil
	}
	p.stage, p.chat = scene.NewStage(a.Canvas, a.Synth), newChat()
	if how.options.Sit.Count() > 0 {
		p.couch = couch.Solo()
	}
	p.sit = p.couch.Sit(room.Colour(a.settings.Colour))
	return p
}

// frame runs the room for one frame. top is the menu that covers it, or nil.
func (p *play) frame(a *app, top screen) {
	p.state = p.session.State()
	host := p.view.Roster.Host
	p.session.View(&p.view)
	// The roster is watched, since the tick with the notice may be skipped in a handover.
	switch now := p.view.Roster.Host; {
	case now == host || host == room.NoMember:
	case now == p.view.Me:
		a.toast("You are the host now", paint.Sky)
	default:
		a.toast(p.view.Roster.HostName()+" is the host now", paint.Sky)
	}
	news := p.session.News()
	if len(news.Events) > backlog {
		news.Events = nil
	}
	if pause := top != nil && !p.online() && !p.betweenMatches(); pause != p.paused {
		p.paused = pause
		p.session.Pause(pause)
	}
	if tape := p.session.Tape(); !tape.Empty() {
		a.lastMatch = tape
	}
	p.pose(a)
	p.drive(a, top == nil)
	p.hear(a, news.Events)
	for _, notice := range news.Notices {
		p.notice(a, notice)
	}
	for _, refusal := range news.Refusals {
		a.toast(sentence(refusal), paint.Orange)
	}
	if p.state.Phase == session.Ended && !p.over {
		p.over, a.stack = true, nil
		a.push(&farewell{p, a.Time})
		return
	}
	p.draw(a, news.Events, top == nil)
	if top == nil && a.play == p {
		p.hotkeys(a)
	}
}

// draw paints the world and, unless a menu covers it, what belongs on top.
func (p *play) draw(a *app, events []game.Event, uncovered bool) {
	if p.drawEncore(a, uncovered) {
		return
	}
	if p.world.Match.Phase == game.Podium {
		a.Synth.Stop()
		p.drawPodium(a, uncovered)
	} else {
		p.stage.Draw(a.Screen, &p.shown, events)
		a.Synth.SetEngines(p.stage.Engines(&p.shown))
	}
	if p.over || p.paused {
		a.Synth.Stop()
	}
	if !uncovered {
		return
	}
	switch p.world.Match.Phase {
	case game.Lobby:
		p.drawLobby(a)
	case game.Countdown, game.Playing:
		p.drawHUD(a)
	case game.Scoreboard:
		p.drawScoreboard(a)
	case game.Podium:
	}
	p.drawFurniture(a)
}

func (p *play) online() bool { return p.state.Invite.Code != "" }

func (p *play) betweenMatches() bool {
	return p.world.Match.Phase == game.Lobby || p.world.Match.Phase == game.Podium
}

func (p *play) ready() bool {
	return p.view.Me != room.NoMember && p.view.Roster.Members[p.view.Me].Ready
}

func (p *play) toggleReady() {
	if p.shown.Players() == 0 && p.state.Hosting {
		p.session.Request(&room.SetMatch{Running: true})
		return
	}
	p.session.Request(&room.SetReady{Ready: !p.ready()})
}

func toFixed(v float64) fixed.Num { return fixed.Num(v * float64(fixed.One)) }

func place(b *game.Body, at peer.Pose) {
	b.Pos = fixed.Vec{X: toFixed(at.X), Y: toFixed(at.Y)}
	b.Angle = fixed.Angle(0).Add(fixed.Turn(at.Angle / (2 * math.Pi) * float64(fixed.Circle)))
}

// pose works out the frame to draw, between two ticks.
func (p *play) pose(a *app) {
	now := p.session.Now()
	p.world, p.lastRound = p.view.World, p.view.LastRound
	p.shown = scene.Frame{
		World: &p.world, Roster: &p.view.Roster, Local: p.view.Seats,
		Window: p.window(a), Dt: a.Dt, Shake: a.settings.Shake,
	}
	if p.paused {
		p.shown.Dt = 0
	}
	for i := range game.Bodies {
		place(p.world.Body(i), p.view.Pose(i, now))
		if p.graphs != nil {
			place(&p.predicted[i], p.view.Predicted(i, now))
			p.shown.Predicted = &p.predicted
		}
	}
}

// window is the part of the screen that the arena must stay within.
func (p *play) window(a *app) paint.Rect {
	r := a.Screen
	if p.world.Match.Phase == game.Lobby {
		_, r = p.lobbyLayout(a)
	} else {
		r.Top(p.hudHeight(a), 0)
	}
	if a.Portrait() && p.touching(a) {
		r.Bottom(couch.TouchHeight, 0)
	}
	return r
}
