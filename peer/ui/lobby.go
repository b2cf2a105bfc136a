package ui

import (
	"fmt"
	"strings"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/ui/internal/input"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/widget"
)

const lanWarning = "This invite works on this network only."

// lobbyLayout splits the screen between the lobby's card and the arena.
func (p *play) lobbyLayout(a *app) (card, arena paint.Rect) {
	arena = a.Screen
	if a.Portrait() {
		arena.Top(98, 0)
		card = arena.Top(244, 8).Inset(margin, 0)
	} else {
		card = arena.Trail(276, 0).Inset(margin, margin).Move(-4, -2)
		if !p.online() {
			card.Top(max(card.H-140-34*float32(len(p.occupants())), 0), 0)
		}
		arena.Top(56, 0)
	}
	if !p.touching(a) {
		arena.Bottom(34*float32(p.couch.Count()+1), 0)
	}
	return card, arena
}

// rulesText sums the rules up in a line.
func rulesText(r game.Rules) string {
	parts := []string{r.Arena.About().Name, fmt.Sprintf("%d × %s", r.Rounds, clockText(r.Round))}
	if r.Tour && r.Rounds > 1 {
		parts[0] += " and onward"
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
	a.Text(p.world.Rules.Ruleset.About().Name, top, paint.Headline(32, paint.Yellow).Centred().Within(arena.W-130))
	a.Text(rulesText(p.world.Rules), top.Plus(0, 30), paint.Body(14, paint.White).Centred().Inked().Within(arena.W-130))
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
		if a.Button(list.Bottom(32, gap), "Rules and bots") {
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

// spacedCode splits a code in two, to be read aloud.
func (p *play) spacedCode() string {
	code := string(p.state.Invite.Code)
	return code[:len(code)/2] + "  " + code[len(code)/2:]
}

// drawInvite cuts the code, QR code and link off the top of r.
func (p *play) drawInvite(a *app, r *paint.Rect) {
	link := p.state.Invite.String()
	a.Text("Friends join with", r.Top(12, 2).Centre(), paint.Label(12, paint.Grape).Centred())
	code := r.Top(46, 6)
	a.Text(p.spacedCode(), code.Centre().Plus(-2, -2), paint.Headline(44, paint.Yellow).Centred().Within(code.W-8))
	const side = 98
	block := r.Top(side, 2)
	a.QR(block.Lead(side, gap), &p.qr, link)
	block = block.Inset(2, 3)
	if a.Tinted(block.Top(44, 14), "copy", "Copy link", paint.Sky) {
		a.copyText("Invite link", link)
	}
	if a.In.Last == input.Keyboard && !a.keys.Drives(copyKey) {
		a.KeyCap(paint.V(block.X+block.W-24, block.Y-14), a.In.Label(copyKey))
	}
	if a.Button(block.Top(32, 0), "More") {
		a.push(newRoomMenu(p, inviteTab))
	}
	line := r.Top(22, 0)
	a.Text(link, line.Centre(), paint.Body(12.5, paint.Grape).Centred().Within(line.W))
	if warning := p.inviteWarning(); warning != "" {
		if warning == lanWarning {
			warning += "\nTo invite anyone, set a relay in Settings."
		}
		r.Top(a.Paragraph(warning, *r, paint.Body(11, errorColour).Centred()), 0)
	}
	r.Top(4, 0)
}

func (p *play) inviteWarning() string {
	switch {
	case p.state.RelayLost:
		return "The relay is away: nobody new can join."
	case p.view.Roster.Settings.Locked:
		return "The room is locked."
	case p.state.LANOnly:
		return lanWarning
	}
	return ""
}

// occupant is one line of a list of who is in the room.
type occupant struct {
	name   string
	seat   game.Seat     // game.NoSeat for a spectator
	member room.MemberID // room.NoMember for a bot
}

// occupants lists the people with seats, then the bots, then the spectators.
func (p *play) occupants() []occupant {
	roster := &p.view.Roster
	var people, bots []occupant
	for seat := range game.NoSeat {
		switch d := &roster.Drivers[seat]; {
		case p.world.Vehicles[seat].State == game.Vacant:
		case d.Member == room.NoMember:
			bots = append(bots, occupant{d.Name, seat, d.Member})
		default:
			people = append(people, occupant{d.Name, seat, d.Member})
		}
	}
	people = append(people, bots...)
	for id := range room.NoMember {
		if m := &roster.Members[id]; m.Presence.InRoom() && roster.Seats(id) == [...]game.Seat{game.NoSeat, game.NoSeat, game.NoSeat, game.NoSeat} {
			people = append(people, occupant{m.Name, game.NoSeat, id})
		}
	}
	return people
}

// status is a few words on an occupant: their ping and path, or why they have none.
func (p *play) status(o occupant) string {
	roster := &p.view.Roster
	switch {
	case o.member == room.NoMember:
		return roster.Drivers[o.seat].Bot.String() + " bot"
	case roster.Members[o.member].Presence == room.Away:
		return "line down"
	case roster.Members[o.member].Presence == room.Left:
		return "left"
	case !p.online():
		return ""
	case o.member == roster.Host:
		return "host"
	}
	return lineText(roster.Members[o.member].Line)
}

// drawOccupant draws a badge, a name and, if there is room, a status.
func (p *play) drawOccupant(a *app, r paint.Rect, o occupant) {
	size := min(r.H*0.58, 17)
	badge := r.Lead(min(r.H, 30), 5)
	if o.seat == game.NoSeat {
		a.InkBox(paint.Around(badge.Centre(), badge.W*0.9, badge.W*0.6), badge.W, paint.White, 2)
		a.Disc(badge.Centre(), badge.W*0.17, paint.Ink)
	} else {
		look := p.shown.Look(o.seat)
		if p.world.Match.Teams {
			look.Own = look.Body
		}
		look.Badge(a.Canvas, badge.Centre(), badge.W*0.46)
	}
	if r.W > 130 {
		r.Trail(a.Text(p.status(o), r.Right(), paint.Body(min(size*0.8, 13), paint.Grape).Ended().Within(r.W/2)), 4)
	}
	a.Text(o.name, r.Left(), paint.Body(size, paint.Ink).Within(r.W))
}

// drawRoster lists everyone, in two columns if need be, with a tick for those who are ready.
func (p *play) drawRoster(a *app, r paint.Rect) {
	const shortest = 19
	everyone := p.occupants()
	rows, columns := max(int(r.H/shortest), 1), 1
	if len(everyone) > rows {
		columns = 2
	}
	if len(everyone) > rows*columns {
		hidden := len(everyone) - rows*columns + 1
		everyone = everyone[:rows*columns-1]
		a.Text(fmt.Sprintf("and %d more", hidden), paint.V(r.X+r.W, r.Y+r.H-8), paint.Body(12, paint.Grape).Ended())
	}
	rows = (len(everyone) + columns - 1) / columns
	height := min(r.H/float32(max(rows, 1)), widget.RowHeight-6)
	for i, o := range everyone {
		line := r.Column(i/rows, columns, 4)
		line.Y, line.H = line.Y+float32(i%rows)*height, height
		if o.member != room.NoMember && p.view.Roster.Members[o.member].Ready {
			a.Box(line.Inset(-2, 0.5), 8, paint.Mint.Fade(0.55))
			a.Tick(line.Trail(16, 2).Centre(), 6, paint.Ink)
		}
		p.drawOccupant(a, line, o)
	}
}
