// Package roomui is what a player sees in a room: the lobby, the controls, chat and the room's menu.
package roomui

import (
	"math"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/fixed"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer"
	"github.com/shunt/shunt/peer/arenas"
	"github.com/shunt/shunt/peer/session"
	"github.com/shunt/shunt/peer/ui/internal/couch"
	"github.com/shunt/shunt/peer/ui/internal/lang"
	"github.com/shunt/shunt/peer/ui/internal/match"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/prefs"
	"github.com/shunt/shunt/peer/ui/internal/replays"
	"github.com/shunt/shunt/peer/ui/internal/scene"
	"github.com/shunt/shunt/peer/ui/internal/screen"
	"github.com/shunt/shunt/peer/ui/internal/widget"
)

// maxEventsShown is more events than any frame brings. So many mean that the window
// was hidden for a while, and they are too old to show.
const maxEventsShown = 100

// ownLength is the least length of the player's own vehicle on a touch screen, in CSS pixels.
const ownLength = 32

// Config is what a room's screens need.
type Config struct {
	Session *session.Session
	// Options are those that Session was started with.
	Options session.Options
	// BuiltIn is set if the room runs on this program's own relay, and so ends with it.
	BuiltIn bool
	Prefs   *prefs.Prefs
	Phones  *Phones
	Replays *replays.Library
	Arenas  arenas.Library
	// Share is that of ui.Config, and may be nil.
	Share func(link string) error
	// Leave goes back to the main menu, and Join from there into a room.
	Leave, OpenSettings, OpenEditor func()
	Join                            func(invite string, o session.Options)
}

// Play is the player's stay in a room: the world, and all that is drawn over it.
type Play struct {
	Config
	match.View
	state     session.State
	view      peer.View
	predicted [game.Bodies]game.Body
	// confirmed is as much of the room as it takes to check this player's rights.
	confirmed  room.State
	standingIn float32 // seconds for which this player has been the stand-in
	resumingIn int     // the number that a pause's countdown showed last

	Couch couch.Couch
	// seats has that of each player of Couch, or game.NoSeat.
	seats [room.MaxCouch]game.Seat
	touch couch.Touch
	// sit is the seats last asked for, and askedAt when, until the answer is checked.
	sit     room.Sit
	askedAt float32

	lesson lesson
	// driven is the seconds that this computer has played under the rule set drivenUnder.
	driven      float32
	drivenUnder game.Ruleset

	chat          chat
	showScores    bool       // by the button that stands in for Tab
	graphs        *netGraphs // nil while hidden
	InstantReplay replays.Instant
	qr            widget.QR
	// paused is set while a menu holds an offline match still, and ended once
	// the session's end has been shown.
	paused, ended bool
}

// New returns nil until the session has a world.
func New(u *screen.UI, cfg Config) *Play {
	p := &Play{Config: cfg}
	if !p.Session.View(&p.view) {
		return nil
	}
	p.seats = p.view.Roster.CouchSeats(p.view.Me)
	p.Stage, p.chat = scene.NewStage(u.Canvas, u.Synth), newChat()
	if p.Options.Sit.Count() > 0 {
		p.Couch = couch.Solo()
	}
	if p.Options.Sit.Player(1).Playing {
		p.Couch.AddKeyboard()
	}
	p.sit = p.Couch.Sit(&p.Prefs.Settings)
	return p
}

// Frame runs the room for one frame. top is the menu that covers it, or nil.
func (p *Play) Frame(u *screen.UI, top screen.Screen) {
	p.state = p.Session.State()
	host := p.view.Roster.Host
	p.Session.View(&p.view)
	p.seats = p.view.Roster.CouchSeats(p.view.Me)
	// The roster is watched, since the tick with the notice may be skipped in a handover.
	switch now := p.view.Roster.Host; {
	case now == host || host == room.NoMember:
	case now == p.view.Me:
		u.Toast("You are the host now", paint.Sky)
	default:
		u.Toast(lang.F("%s is the host now", lang.Verbatim(p.view.Roster.HostName())), paint.Sky)
	}
	p.followRights(u)
	news := p.Session.News()
	if len(news.Events) > maxEventsShown {
		news.Events = nil
	}
	if pause := top != nil && !p.online() && !p.betweenMatches(); pause != p.paused {
		p.paused = pause
		p.Session.Pause(pause)
	}
	if tape := p.Session.Tape(); !tape.Empty() {
		p.Replays.LastMatch = tape
	}
	p.interpolate(u)
	p.countDriving()
	p.drive(u, top == nil)
	p.React(u, news.Events)
	p.rumble(u, news.Events)
	for _, notice := range news.Notices {
		p.notice(u, notice)
	}
	for _, refusal := range news.Refusals {
		u.Toast(screen.Sentence(refusal), paint.Orange)
	}
	if p.state.Phase == session.Ended && !p.ended {
		p.ended = true
		u.CloseAll()
		u.Push(&endScreen{p, u.Time})
		return
	}
	p.draw(u, news.Events, top == nil)
	p.soundCountdown(u)
	if top == nil {
		p.drawPause(u)
		p.drawBench(u)
		p.hotkeys(u)
	}
}

// draw paints the world and, unless a menu covers it, what belongs on top.
func (p *Play) draw(u *screen.UI, events []game.Event, uncovered bool) {
	if p.InstantReplay.Draw(u, p.Session.Tape(), &p.World.Match, p.Prefs.Settings.Shake, uncovered) {
		p.drawClipHint(u)
		return
	}
	if p.World.Match.Phase == game.Podium {
		u.Synth.Stop()
		p.drawPodium(u, uncovered)
	} else {
		p.Stage.Draw(u.Screen, &p.Shown, events)
		p.Stage.DrawGoalLabels(&p.Shown)
		u.Synth.SetEngines(p.Stage.Engines(&p.Shown))
	}
	if p.ended || p.paused || p.World.Pause != 0 {
		u.Synth.Stop()
	}
	if !uncovered {
		return
	}
	switch p.World.Match.Phase {
	case game.Lobby:
		p.drawLobby(u)
	case game.Countdown, game.Playing:
		p.drawHUD(u)
	case game.Scoreboard:
		p.DrawScoreboard(u, p.InstantReplay.ScoresDue(), p.scoreStatus)
	case game.Podium:
	}
	p.teach(u)
	p.drawOverlays(u)
}

func (p *Play) online() bool { return p.state.Invite.Code != "" }

func (p *Play) betweenMatches() bool {
	return p.World.Match.Phase == game.Lobby || p.World.Match.Phase == game.Podium
}

func (p *Play) ready() bool {
	return p.view.Me != room.NoMember && p.view.Roster.Members[p.view.Me].Ready
}

func (p *Play) toggleReady() {
	if p.Shown.Players() == 0 && p.inCharge() {
		p.Session.Request(&room.SetMatch{Running: true})
		return
	}
	p.Session.Request(&room.SetReady{Ready: !p.ready()})
}

func place(b *game.Body, at peer.Pose) {
	b.Pos = fixed.Vec{X: toFixed(at.X), Y: toFixed(at.Y)}
	b.Angle = fixed.Angle(0).Add(fixed.Turn(at.Angle / (2 * math.Pi) * float64(fixed.Circle)))
}

// interpolate works out the frame to draw, between two ticks.
func (p *Play) interpolate(u *screen.UI) {
	now := p.Session.Now()
	p.World, p.LastRound, p.Me = p.view.World, p.view.LastRound, p.view.Me
	p.Shown = scene.Frame{
		World: &p.World, Roster: &p.view.Roster, Local: p.seats,
		Window: p.window(u), Dt: u.Dt, Shake: p.Prefs.Settings.Shake, OwnLength: u.ForFinger(ownLength),
	}
	if p.paused || p.World.Pause != 0 {
		p.Shown.Dt = 0
	}
	for i := range game.Bodies {
		place(p.World.Body(i), p.view.Pose(i, now))
		if p.graphs != nil {
			place(&p.predicted[i], p.view.Predicted(i, now))
			p.Shown.Predicted = &p.predicted
		}
	}
}

// window is the part of the screen that the arena must stay within.
func (p *Play) window(u *screen.UI) paint.Rect {
	r := u.Screen
	if p.World.Match.Phase == game.Lobby {
		_, r = p.lobbyLayout(u)
	} else {
		r.Top(p.HUDHeight(u), 0)
		r.Bottom(hintPitch*float32(len(p.hudHints(u))), 0)
	}
	r.Top(p.lessonHeight(u), 0)
	if u.Portrait() && p.touching(u) {
		r.Bottom(couch.TouchHeight, 0)
	}
	return r
}

func toFixed(v float64) fixed.Num { return fixed.Num(v * float64(fixed.One)) }

// Suspend lets go of every control, and pauses a game that has no other players.
// A match that is under way then waits behind the menu for the player's return.
func (p *Play) Suspend(u *screen.UI) {
	for player := range p.seats {
		p.Session.SetInput(player, 0)
	}
	if p.online() {
		return
	}
	p.paused = true
	p.Session.Pause(true)
	if u.Top() == nil && !p.betweenMatches() {
		u.Push(newRoomMenu(p, menuTab))
	}
}
