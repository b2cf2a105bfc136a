package roomui

import (
	"cmp"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/session"
	"github.com/shunt/shunt/peer/ui/internal/input"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/screen"
)

func (p *Play) touching(u *screen.UI) bool {
	return u.In.Last == input.Finger && p.seats[0] != game.NoSeat
}

// touchZone is where the touch controls are drawn.
func (p *Play) touchZone(u *screen.UI) paint.Rect {
	zone := u.Screen
	if p.World.Match.Phase == game.Lobby {
		_, arena := p.lobbyLayout(u)
		zone.W = arena.W
	}
	return zone
}

// drive sends each player's controls, or lets go of them while a menu is up.
func (p *Play) drive(u *screen.UI, uncovered bool) {
	if p.Couch.Update(u.In, u.Dt, uncovered) {
		u.In.IgnorePadPresses() // The button that joined does nothing else.
	}
	p.followPhones()
	p.requestSeats(u)
	for player := range p.seats {
		var in game.Input
		if uncovered {
			in = p.Couch.Input(player, u.In, &p.Prefs.Keys, &p.Prefs.Buttons)
		}
		if uncovered && player == 0 && p.touching(u) {
			free := func(at paint.Vec) bool { return at.X < u.Screen.W/2 && !u.OverControl(at) }
			in = p.touch.Input(u.In, p.touchZone(u), free, p.turnToward(player))
		}
		// A phone cannot work a menu, so it drives on behind one.
		p.Session.SetInput(player, cmp.Or(p.phoneInput(player), in))
	}
}

// turnToward gives the turn that points a player's vehicle in a direction on the screen.
func (p *Play) turnToward(player int) func(way paint.Vec) float32 {
	return func(way paint.Vec) float32 { return p.Stage.TurnToward(&p.World.Vehicles[p.seats[player]].Body, way) }
}

// requestSeats asks for a seat for each player, and says so if one is not to be had.
func (p *Play) requestSeats(u *screen.UI) {
	const answerTime = 2 // seconds
	p.Couch.Nickname(&p.Prefs.Settings, &p.view.Roster)
	if sit := p.Couch.Sit(&p.Prefs.Settings); sit != p.sit {
		p.introduce(u, &sit)
		p.sit, p.askedAt = sit, u.Time
		p.Session.Request(&sit)
	}
	if p.askedAt != 0 && p.waitsForRound() {
		p.askedAt = u.Time
	}
	if p.askedAt == 0 || u.Time-p.askedAt < answerTime || p.state.Phase != session.Playing {
		return
	}
	if p.askedAt = 0; p.me().Benched {
		return
	}
	for player, seat := range p.seats {
		if who := p.Couch.Players[player]; seat == game.NoSeat && who.Playing && who.Phone == nil { // a phone waits for one
			p.Couch.Remove(player)
			u.Toast("The room has no free seat", paint.Orange)
		}
	}
}

func (p *Play) hotkeys(u *screen.UI) {
	in := u.In
	switch {
	case p.voteByKey(u):
		return
	case in.KeyPressed(ebiten.KeyEscape) || in.PadPressed(input.Start):
		u.Push(newRoomMenu(p, menuTab))
	case in.KeyPressed(ebiten.KeyTab) && !in.Down[ebiten.KeyAlt] && p.betweenMatches():
		u.Push(newRoomMenu(p, rulesTab))
	case (in.Entered() || in.PadPressed(input.North)) && p.betweenMatches():
		p.toggleReady()
	case p.hotkey(u, chatKey) || in.PadPressed(input.Select):
		p.openChat(u)
	case p.hotkey(u, pauseKey) && (!p.betweenMatches() || p.World.Pause != 0):
		p.togglePause()
	case p.hotkey(u, copyKey) && p.online():
		u.CopyText("Invite link", p.state.Invite.String())
	case p.hotkey(u, saveKey) && p.betweenMatches() && p.Replays.LastMatch != nil:
		p.Replays.SaveLastMatch(func() {})
	case p.hotkey(u, clipKey):
		p.Replays.SaveKnockout()
	case p.hotkey(u, phoneKey) && p.betweenMatches() && p.Phones.available():
		p.openCouch(u, true)
	case p.hotkey(u, joinKey),
		// Someone who starts driving by keys beside a player with a gamepad wants their own car.
		p.World.Match.Phase == game.Lobby && p.Couch.KeyboardIdle() && slices.ContainsFunc(in.JustDown, p.Prefs.Keys.Drives) && !in.Down[ebiten.KeyShift]:
		p.Couch.AddKeyboard()
	case in.KeyPressed(ebiten.KeyF3) && p.graphs == nil:
		p.graphs = &netGraphs{}
	case in.KeyPressed(ebiten.KeyF3):
		p.graphs = nil
	}
	for emote := range uint8(room.Emotes) {
		if p.hotkey(u, ebiten.KeyDigit1+input.Key(emote)) {
			p.emote(emote)
		}
	}
}

// emote speaks for the first player who has a seat.
func (p *Play) emote(emote uint8) {
	local := 0
	for local < len(p.seats)-1 && p.seats[local] == game.NoSeat {
		local++
	}
	p.Session.Request(&room.Emote{Local: uint8(local), Emote: emote})
}

// Keys that work in a room unless they are bound to driving.
const (
	chatKey  = ebiten.KeyT
	clipKey  = ebiten.KeyG
	copyKey  = ebiten.KeyC
	joinKey  = ebiten.KeyJ
	pauseKey = ebiten.KeyP
	phoneKey = ebiten.KeyN
	saveKey  = ebiten.KeyR
)

// hotkey reports whether a key was pressed that no player drives with.
func (p *Play) hotkey(u *screen.UI, k input.Key) bool {
	return u.In.KeyPressed(k) && !p.Prefs.Keys.Drives(k)
}
