package ui

import (
	"fmt"
	"strings"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/ui/internal/couch"
	"github.com/shunt/shunt/peer/ui/internal/input"
	"github.com/shunt/shunt/peer/ui/internal/paint"
)

// lobbyLayout splits the screen between the lobby's card and the arena.
func (p *play) lobbyLayout(a *app) (card, arena paint.Rect) {
	arena = a.Screen
	if a.Portrait() {
		arena.Top(98, 0)
		// The card takes what the arena and the touch controls can spare.
		card = arena.Top(paint.Clamp(arena.H-couch.TouchHeight-540, 244, 310), 8).Inset(margin, 0)
	} else {
		card = arena.Trail(276, 0).Inset(margin, margin).Move(-4, -2)
		if !p.online() {
			card.Top(max(card.H-140-34*float32(len(p.occupants())), 0), 0)
		}
		arena.Top(74, 0)
	}
	if !p.touching(a) {
		arena.Bottom(34*float32(p.couch.Count()+1), 0)
	}
	return card, arena
}

// rulesText sums the rules up in a line.
func rulesText(r game.Rules) string {
	parts := []string{plural(int(r.Rounds), "round") + " of " + clockText(r.Round), r.Arena.About().Name}
	if r.Tour && r.Rounds > 1 {
		parts[1] += " first"
	}
	for _, m := range r.Mode.Mutators() {
		if r.Mutators.Has(m) {
			parts = append(parts, m.About().Name)
		}
	}
	return strings.Join(parts, "  ·  ")
}

func (p *play) drawLobby(a *app) {
	card, arena := p.lobbyLayout(a)
	top := paint.V(arena.Centre().X, 28)
	rules, width := p.world.Rules, arena.W-120
	a.Text(rules.Mode.About().Name+": "+rules.Ruleset.About().Name, top.Plus(0, -3), paint.Headline(28, paint.Yellow).Centred().Within(width))
	a.Text(rules.Ruleset.About().Blurb, top.Plus(0, 24), paint.Body(14, paint.White).Centred().Inked().Within(width))
	a.Text(rulesText(rules), top.Plus(0, 43), paint.Body(13, paint.Yellow).Centred().Inked().Within(width))
	if !p.touching(a) {
		at := p.drawControls(a, paint.V(top.X, a.Screen.H-24), arena.W-margin)
		a.drawHints(at, arena.W-margin, p.lobbyHints(a)...)
	}
	p.commentary.drawBanner(a)

	r := a.Panel(card).Inset(-5, -3)
	list := &r
	if a.Portrait() && p.online() {
		right := r.Trail(r.W/2, 14)
		list = &right
	}
	a.PointerOnly(func() {
		if p.online() {
			p.drawInvite(a, &r)
		}
		p.drawReadyButton(a, list.Bottom(52, gap+2), "Start")
		line := list.Bottom(32, gap)
		if ready, of := p.view.Roster.Ready(); p.state.Hosting && p.ready() && ready < of {
			if a.Tinted(line, "Start now", "Start now", paint.Mint) {
				p.session.Request(&room.SetMatch{Running: true})
			}
		} else if a.Button(line, "Rules and bots") {
			a.push(newRoomMenu(p, rulesTab))
		}
	})
	p.drawRoster(a, *list)
}

func (p *play) lobbyHints(a *app) []hint {
	if a.In.Last == input.Gamepad {
		return []hint{keyHint("Menu", "Start"), keyHint("Chat", "Select"), keyHint("Another gamepad joins", "A")}
	}
	hints := []hint{keyHint("Menu", "Esc"), keyHint("Rules", "Tab")}
	if p.online() && !a.keys.Drives(chatKey) {
		hints = append(hints, keyHint("Chat", a.In.Label(chatKey)))
	}
	if p.couch.KeyboardHasRoom() && !a.keys.Drives(joinKey) {
		hints = append(hints, keyHint("Add a player", a.In.Label(joinKey)))
	}
	if p.couch.Count() < room.MaxLocal {
		hints = append(hints, keyHint("Join in", "Gamepad A"))
	}
	return hints
}

// drawReadyButton draws the button that starts a match. alone is its label
// when there is nobody else to wait for.
func (p *play) drawReadyButton(a *app, r paint.Rect, alone string) {
	ready, of := p.view.Roster.Ready()
	label, fill := alone, paint.Mint
	switch seated := p.shown.Players() > 0; {
	case !seated && p.state.Hosting:
	case !seated:
		a.Text("Watching", r.Centre(), paint.Headline(22, paint.White).Centred())
		return
	case p.ready():
		label, fill = fmt.Sprintf("Waiting %d/%d", ready, of), paint.Lilac
	case of > 1 && p.world.Match.Phase == game.Lobby:
		label = "Ready"
	}
	if a.Tinted(r, "ready", label, fill) {
		p.toggleReady()
	}
	if a.In.Last != input.Finger {
		key := a.pick("Enter", "Y")
		a.KeyCap(paint.V(r.X+r.W-a.KeyCapWidth(key)-4, r.Y+r.H-2), key)
	}
}
