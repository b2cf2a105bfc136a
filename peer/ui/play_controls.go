package ui

import (
	"slices"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/session"
	"github.com/shunt/shunt/peer/ui/internal/input"
	"github.com/shunt/shunt/peer/ui/internal/paint"
)

func (p *play) touching(a *app) bool {
	return a.In.Last == input.Finger && p.view.Seats[0] != game.NoSeat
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
