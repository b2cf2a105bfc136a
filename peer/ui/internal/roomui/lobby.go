package roomui

import (
	"strings"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/ui/internal/couch"
	"github.com/shunt/shunt/peer/ui/internal/input"
	"github.com/shunt/shunt/peer/ui/internal/lang"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/screen"
)

// lobbyLayout splits the screen between the lobby's card and the arena.
func (p *Play) lobbyLayout(u *screen.UI) (card, arena paint.Rect) {
	arena = u.Screen
	if u.Portrait() {
		arena.Top(104+headerDrop(u)+u.Growth(0.25), 0)
		// The card takes what the arena and the touch controls can spare.
		height := paint.Clamp(arena.H-couch.TouchHeight-540, 244, 310)
		if p.World.Match.Teams {
			height = max(height, 160+17*float32(p.lobbyRows()))
		}
		if p.inviteWarning() != "" {
			height += u.ForFinger(16) // Its second line.
		}
		card = arena.Top(height+u.ForFinger(24), 8).Inset(screen.Margin, 0)
	} else {
		card = arena.Trail(276, 0).Inset(screen.Margin, screen.Margin).Move(-4, -2)
		if !p.online() {
			card.Top(max(card.H-180-u.ForFinger(8)-34*float32(p.lobbyRows()), 0), 0)
		}
		blurb, _ := u.CaptionLines(p.World.Rules.Ruleset.About().Blurb, blurbStyle.Within(headerWidth(u, arena)))
		arena.Top(92+u.Growth(0.25)+float32(len(blurb)-1)*headerPitch(u), 0)
	}
	if !p.touching(u) {
		arena.Bottom(hintPitch*float32(len(p.controlHints(u))+1), 0)
	}
	return card, arena
}

// headerDrop moves the lobby's small print below the corner buttons of an upright
// phone, where it has the whole width.
func headerDrop(u *screen.UI) float32 { return u.ByShape(0, u.ForFinger(38)) }

// headerWidth is the room between the corner buttons.
func headerWidth(u *screen.UI, arena paint.Rect) float32 { return arena.W - 2*u.Target(44) - 32 }

// headerPitch is the distance between lines of the lobby's small print.
func headerPitch(u *screen.UI) float32 { return max(18, u.TextSize(13)*1.15) }

var blurbStyle = paint.Body(14, paint.White).Centred().Inked()

// rulesText sums the rules up in a line.
func rulesText(r game.Rules) string {
	parts := []string{lang.N(int(r.Rounds), "%d round of %s", "%d rounds of %s", screen.ClockText(r.Round)), lang.T(screen.AboutArena(r.Map()).Name)}
	if r.Tour && r.Custom == nil && r.Rounds > 1 {
		parts[1] = lang.F("%s first", parts[1])
	}
	for _, m := range r.Mode.Mutators() {
		if r.Mutators.Has(m) {
			parts = append(parts, lang.T(m.About().Name))
		}
	}
	return strings.Join(parts, "  ·  ")
}

// drawLobbyHeader says what will be played.
func (p *Play) drawLobbyHeader(u *screen.UI, arena paint.Rect) {
	rules, width, pitch := p.World.Rules, headerWidth(u, arena), headerPitch(u)
	at := paint.V(arena.Centre().X, 25)
	u.Text(lang.F("%s: %s", lang.T(rules.Mode.About().Name), lang.T(rules.Ruleset.About().Name)), at, paint.Headline(28, paint.Yellow).Centred().Within(width))
	at.Y += 27
	if drop := headerDrop(u); drop > 0 {
		at.Y, width = at.Y+drop-pitch, arena.W-screen.Margin
	}
	blurb, style := u.CaptionLines(rules.Ruleset.About().Blurb, blurbStyle.Within(width))
	for _, line := range blurb {
		u.Text(line, at, style)
		at.Y += pitch
	}
	u.Text(rulesText(rules), at.Plus(0, 1), paint.Body(13, paint.Yellow).Centred().Inked().Within(width))
	u.Text(p.lobbyNote(), at.Plus(0, pitch+1), paint.Body(13, paint.White).Centred().Inked().Within(width))
	u.KeepToastsBelow(max(at.Y+1.5*pitch, arena.Y))
}

func (p *Play) drawLobby(u *screen.UI) {
	card, arena := p.lobbyLayout(u)
	p.drawLobbyHeader(u, arena)
	u.KeepToastsLeftOf(arena.W)
	if !p.touching(u) {
		rows := append([][]screen.Hint{p.lobbyHints(u)}, p.controlHints(u)...)
		drawHintRows(u, rows, paint.R(0, 0, arena.W, u.Screen.H).Inset(screen.Margin/2, 6))
	}
	p.DrawBanner(u)

	r := u.Panel(card).Inset(-5, -3)
	list := &r
	if u.Portrait() && p.online() {
		right := r.Trail(r.W/2, 14)
		list = &right
	}
	u.PointerOnly(func() {
		if p.online() {
			p.drawInvite(u, &r)
		}
		p.drawReadyButton(u, list.Bottom(u.Target(52), screen.Gap+2), "Start")
		line := list.Bottom(u.Target(32), screen.Gap)
		if ready, of := p.view.Roster.Ready(); p.inCharge() && p.ready() && ready < of {
			if u.ColourButton(line, "Start now", "Start now", paint.Mint) {
				p.Session.Request(&room.SetMatch{Running: true})
			}
		} else if u.Button(line, "Rules and bots") {
			u.Push(newRoomMenu(p, rulesTab))
		}
		if p.Phones.available() && !p.touching(u) && u.Button(list.Bottom(32, screen.Gap), "Add a phone") {
			p.openCouch(u, true)
		}
	})
	if p.World.Match.Teams {
		p.drawLobbyTeams(u, *list)
	} else {
		p.drawRoster(u, *list)
	}
}

func (p *Play) lobbyHints(u *screen.UI) []screen.Hint {
	if u.In.Last == input.Gamepad {
		return []screen.Hint{screen.KeyHint("Menu", "Start"), screen.KeyHint("Chat", "Select"), screen.KeyHint("Another gamepad joins", "A")}
	}
	hints := []screen.Hint{screen.KeyHint("Menu", "Esc"), screen.KeyHint("Rules", "Tab")}
	if p.online() && !p.Prefs.Keys.Drives(chatKey) {
		hints = append(hints, screen.KeyHint("Chat", u.In.Label(chatKey)))
	}
	if p.Couch.KeyboardHasRoom() && !p.Prefs.Keys.Drives(joinKey) {
		hints = append(hints, screen.KeyHint("Add a player", u.In.Label(joinKey)))
	}
	if p.Phones.available() && !p.Prefs.Keys.Drives(phoneKey) {
		hints = append(hints, screen.KeyHint("Phone", u.In.Label(phoneKey)))
	}
	if p.Couch.Count() < room.MaxCouch {
		hints = append(hints, screen.KeyHint("Join in", "Gamepad A"))
	}
	return hints
}

// drawReadyButton draws the button that starts a match. alone is its label
// when there is nobody else to wait for.
func (p *Play) drawReadyButton(u *screen.UI, r paint.Rect, alone string) {
	ready, of := p.view.Roster.Ready()
	label, fill := alone, paint.Mint
	switch seated := p.Shown.Players() > 0; {
	case !seated && p.inCharge():
	case !seated:
		u.Text("Watching", r.Centre(), paint.Headline(22, paint.White).Centred())
		return
	case p.ready():
		label, fill = lang.F("Waiting %d/%d", ready, of), paint.Lilac
	case of > 1 && p.World.Match.Phase == game.Lobby:
		label = "Ready"
	}
	if u.ColourButton(r, "ready", label, fill) {
		p.toggleReady()
	}
	if u.In.Last != input.Finger {
		key := u.KeyOrButton("Enter", "Y")
		u.KeyCap(paint.V(r.X+r.W-u.KeyCapWidth(key)-4, r.Y+r.H-2), key)
	}
}

func (p *Play) drawRematch(u *screen.UI, at paint.Vec) {
	r := paint.Around(at, 250, u.Target(50))
	beside := paint.V(220, 0)
	if u.Portrait() {
		beside = paint.V(0, r.H+12)
		if p.inCharge() {
			beside.X = 94
		}
	}
	save, lobby := paint.Around(r.Centre().Plus(-beside.X, beside.Y), 170, u.Target(40)), paint.Around(r.Centre().Add(beside), 170, u.Target(40))
	if u.Portrait() && u.Target(40) > 40 { // Two rows of a finger's buttons would leave the screen.
		line := paint.Around(at, u.Screen.W-2*screen.Margin, r.H)
		save, lobby = line.Lead(140, screen.Gap), line.Trail(140, screen.Gap)
		r = line
	}
	if p.inCharge() && u.Button(lobby, "Lobby") {
		p.Session.Request(&room.SetMatch{})
	}
	if p.Replays.LastMatch != nil && u.Button(save, "Save replay") {
		p.Replays.SaveLastMatch(func() {})
	}
	label := "Rematch"
	if len(p.view.Roster.Offer()) > 0 {
		label = "Next match"
	}
	p.drawReadyButton(u, r, label)
}
