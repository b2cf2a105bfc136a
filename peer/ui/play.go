package ui

import (
	"math"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/fixed"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer"
	"github.com/shunt/shunt/peer/session"
	"github.com/shunt/shunt/peer/ui/internal/couch"
	"github.com/shunt/shunt/peer/ui/internal/input"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/scene"
	"github.com/shunt/shunt/peer/ui/internal/widget"
)

// backlog is more events than any frame brings. So many mean that the window
// was hidden for a while, and they are too old to show.
const backlog = 100

// play is the player's stay in a room: the world, and all that is drawn over it.
type play struct {
	session *session.Session
	state   session.State
	view    peer.View
	// world is the view's, with its bodies where they are at this very moment.
	world     game.World
	predicted [game.Bodies]game.Body
	// shown is what the stage draws.
	shown scene.Frame
	stage *scene.Stage

	couch couch.Couch
	touch couch.Touch
	// sit is the seats last asked for, and askedAt when, until the answer is checked.
	sit     room.Sit
	askedAt float32

	commentary commentary
	chat       chat
	graphs     *netGraphs // nil while hidden
	encore     *encore    // nil outside a scoreboard
	qr         widget.QR
	// paused is set while a menu holds an offline match still, and over once
	// the session's end has been shown.
	paused, over bool
}

// newPlay returns nil until the session has a world.
func newPlay(a *app, s *session.Session, how attempt) *play {
	p := &play{session: s}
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
	for _, ev := range news.Events {
		p.commentary.hear(a, &p.shown, p.art(), ev)
	}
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

func (p *play) art() scene.Scene { return p.stage.Scene(p.world.Rules.Mode) }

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
	p.world = p.view.World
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

func (p *play) touching(a *app) bool {
	return a.In.Last == input.Finger && p.view.Seats[0] != game.NoSeat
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

// touchZone is where fingers drive.
func (p *play) touchZone(a *app) paint.Rect {
	zone := a.Screen
	if p.world.Match.Phase == game.Lobby {
		_, arena := p.lobbyLayout(a)
		zone.W = arena.W
	}
	return zone.Bottom(max(zone.H/2, zone.W*0.35), 0)
}

// drive sends each player's controls, or lets go of them while a menu is up.
func (p *play) drive(a *app, uncovered bool) {
	if p.couch.Update(a.In, a.Dt, uncovered) {
		a.In.Swallow() // The button that joined does nothing else.
	}
	p.keepSeats(a)
	for player, seat := range p.view.Seats {
		var in game.Input
		if uncovered {
			in = p.couch.Input(player, a.In, &a.keys)
		}
		if uncovered && player == 0 && p.touching(a) {
			in = p.touch.Input(a.In, p.touchZone(a), func(way paint.Vec) float32 {
				return p.stage.TurnToward(&p.world.Vehicles[seat].Body, way)
			})
		}
		p.session.SetInput(player, in)
	}
}

// keepSeats asks for a seat for each player, and says so if one is not to be had.
func (p *play) keepSeats(a *app) {
	const answerTime = 2 // seconds
	if sit := p.couch.Sit(room.Colour(a.settings.Colour)); sit != p.sit {
		p.sit, p.askedAt = sit, a.Time
		p.session.Request(&sit)
	}
	if p.askedAt == 0 || a.Time-p.askedAt < answerTime || p.state.Phase != session.Playing {
		return
	}
	p.askedAt = 0
	for player, seat := range p.view.Seats {
		if seat == game.NoSeat && p.couch.Players[player].Playing {
			p.couch.Remove(player)
			a.toast("The room has no free seat", paint.Orange)
		}
	}
}

func (p *play) hotkeys(a *app) {
	in := a.In
	switch {
	case in.Hit(ebiten.KeyEscape) || in.Pushed(input.Start):
		a.push(newRoomMenu(p, menuTab))
	case in.Hit(ebiten.KeyTab) && !in.Down[ebiten.KeyAlt] && p.betweenMatches():
		a.push(newRoomMenu(p, rulesTab))
	case (in.Entered() || in.Pushed(input.North)) && p.betweenMatches():
		p.toggleReady()
	case a.hotkey(chatKey) || in.Pushed(input.Select):
		p.openChat(a)
	case a.hotkey(copyKey) && p.online():
		a.copyText("Invite link", p.state.Invite.String())
	case a.hotkey(saveKey) && p.betweenMatches() && a.lastMatch != nil:
		a.saveLastMatch(func() {})
	case a.hotkey(joinKey),
		// Someone who starts driving by keys beside a player with a gamepad wants their own car.
		p.world.Match.Phase == game.Lobby && p.couch.KeyboardIdle() && slices.ContainsFunc(in.Struck, a.keys.Drives) && !in.Down[ebiten.KeyShift]:
		p.couch.AddKeyboard()
	case in.Hit(ebiten.KeyF3) && p.graphs == nil:
		p.graphs = &netGraphs{}
	case in.Hit(ebiten.KeyF3):
		p.graphs = nil
	}
	for emote := range uint8(room.Emotes) {
		if a.hotkey(ebiten.KeyDigit1 + input.Key(emote)) {
			p.emote(emote)
		}
	}
}

// emote speaks for the first player who has a seat.
func (p *play) emote(emote uint8) {
	local := 0
	for local < len(p.view.Seats)-1 && p.view.Seats[local] == game.NoSeat {
		local++
	}
	p.session.Request(&room.Emote{Local: uint8(local), Emote: emote})
}
