package roomui

import (
	"slices"
	"strconv"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/ui/internal/couch"
	"github.com/shunt/shunt/peer/ui/internal/lang"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/scene"
	"github.com/shunt/shunt/peer/ui/internal/screen"
	"github.com/shunt/shunt/peer/ui/internal/widget"
)

// couchScreen lists the players at this screen, to name them and to add phones.
type couchScreen struct {
	p     *Play
	names [room.MaxCouch]widget.Field
	// editing is set for a name that has not been saved yet.
	editing [room.MaxCouch]bool
	// inviting is set once the code for phones is asked for, and problem if that failed.
	inviting bool
	problem  error
	qr       widget.QR
}

func (p *Play) openCouch(u *screen.UI, invite bool) {
	s := &couchScreen{p: p}
	for i := range s.names {
		s.names[i].Limit = room.MaxName
	}
	u.Push(s)
	if u.Focus("Done"); invite {
		s.invite()
	}
}

func (s *couchScreen) invite() {
	s.inviting, s.problem = true, s.p.Phones.open(s.p.Options.RelayOnly)
}

func (s *couchScreen) Frame(u *screen.UI) {
	r := u.Sheet("Players here", 880, u.ByShape(484, 904)+u.Growth(float32(max(s.p.Couch.Count()-3, 0))))
	var side paint.Rect
	if u.Portrait() {
		side = r.Bottom(440+u.Growth(2), screen.Gap)
	} else {
		side = r.Trail(310, 16)
	}
	done := side.Bottom(u.Target(38), screen.Gap)
	for player, who := range s.p.Couch.Players {
		if who.Playing {
			s.drawPlayer(u, r.Top(u.Target(44), 6), player)
		}
	}
	if r.H > 80 {
		u.Paragraph("A gamepad joins with A in the lobby. Names and colours are remembered.", r.Inset(4, 6), screen.Note())
	}
	s.drawInvite(u, side)
	if u.BackButton(done.Trail(130, 0), "Done") {
		for player := range s.names {
			s.saveName(player)
		}
	}
}

func (s *couchScreen) drawPlayer(u *screen.UI, r paint.Rect, player int) {
	p, number := s.p, strconv.Itoa(player+1)
	look := scene.LookOf(p.colourOf(player))
	swatch := r.Lead(r.H+8, 6)
	if u.ColourButton(swatch, "colour "+number, "", look.Own) {
		p.nextColour(player)
	}
	look.Badge(u.Canvas, swatch.Centre(), 15)
	if u.ColourButton(u.Reach(r.Trail(104, 8).Inset(0, 4)), "Sit out "+number, "Sit out", paint.White) {
		p.Couch.Remove(player)
	}
	label := deviceName(p.Couch.Players[player]) + " " + number
	if player == 0 {
		u.Text(lang.Verbatim(p.me().Name), u.Row(r, label, false).Right(), paint.Body(17, paint.Ink).Ended().Within(r.W-130))
		return
	}
	field := &s.names[player]
	switch name := p.Prefs.Settings.Couch[player-1].Name; {
	case s.editing[player]:
	case couch.Unnamed(name): // It shows as the hint, so there is nothing to delete first.
		field.Set("")
	default:
		field.Set(name)
	}
	field.Hint = lang.Verbatim(p.playerName(player))
	before := field.Text()
	entered := u.TextField(r, label, field)
	// Each new name goes to the whole room, so it waits until it is finished.
	if s.editing[player] = s.editing[player] || field.Text() != before; entered || u.FocusedID() != label {
		s.saveName(player)
	}
}

func (s *couchScreen) saveName(player int) {
	if s.editing[player] {
		name := room.CleanText(s.names[player].Text(), room.MaxName)
		s.p.Prefs.Settings.Couch[player-1].Name = name
		if ph := s.p.Couch.Players[player].Phone; ph != nil {
			ph.SetName(name)
		}
	}
	s.editing[player] = false
}

func deviceName(who couch.Player) string {
	switch {
	case who.Phone != nil && who.Phone.Asleep():
		return lang.T("Asleep")
	case who.Phone != nil:
		return lang.T("Phone")
	case who.HasPad || who.Unplugged:
		return lang.T("Pad")
	}
	return lang.T("Keys")
}

func (s *couchScreen) drawInvite(u *screen.UI, r paint.Rect) {
	phones := s.p.Phones
	if !s.inviting {
		if phones.available() && u.ColourButton(r.Top(u.Target(52), 0), "Add a phone", "Add a phone", paint.Mint) {
			s.invite()
		}
		return
	}
	if s.problem != nil {
		u.Paragraph(lang.F("Phones cannot connect: %s", s.problem), r, paint.Body(16, screen.ErrorColour))
		return
	}
	link, err := phones.screen.Invite()
	code := paint.Around(r.Top(240, screen.Gap).Centre(), 240, 240)
	note := "Scan this with a phone's camera. The phone must be on the same Wi-Fi."
	switch {
	case link == "" && err != nil:
		u.DrawEmpty(code, "The relay does not answer, or is too old for phones.", true)
		return
	case link == "":
		u.DrawEmpty(code, "", true)
		return
	case phones.screen.OnLoopback():
		note = "This link works only on this computer. Connect it to the phones' Wi-Fi."
	case phones.Serve == nil:
		note = "Scan this with a phone's camera. It is quickest on the same Wi-Fi."
	}
	u.QR(code, &s.qr, link)
	if u.Button(r.Bottom(u.Target(38), screen.Gap), "Copy link") {
		u.CopyText("Link", link)
	}
	u.Paragraph(note, r, screen.Note())
}

// introduce tells those who have just sat down under a nickname where to change it. A phone has its own field.
func (p *Play) introduce(u *screen.UI, sit *room.Sit) {
	for player := 1; player < room.MaxCouch; player++ {
		if now := sit.Player(player); now.Playing && !p.sit.Player(player).Playing && couch.Unnamed(now.Name) && p.Couch.Players[player].Phone == nil {
			u.Toast(lang.F("Player %d is %s. To change the name, open the menu and choose %s.", player+1, lang.Verbatim(now.Name), lang.T("Players and phones")), paint.Sky)
		}
	}
}

// playerName is what the room calls a player at this screen, or "" while they have no seat.
func (p *Play) playerName(player int) string {
	if seat := p.seats[player]; seat != game.NoSeat {
		return p.view.Roster.Drivers[seat].Name
	}
	return ""
}

// colourOf is the colour that a player has, or else would like.
func (p *Play) colourOf(player int) room.Colour {
	if seat := p.seats[player]; seat != game.NoSeat {
		return p.view.Roster.Drivers[seat].Colour
	}
	return p.sit.Player(player).Colour
}

// nextColour asks for the next colour that no person has.
func (p *Play) nextColour(player int) {
	saved := couch.SavedColour(&p.Prefs.Settings, player)
	for range room.Colours {
		*saved = (*saved + 1) % room.Colours
		if !slices.ContainsFunc(p.view.Roster.Drivers[:], func(d room.Driver) bool {
			return d.Name != "" && d.Bot == room.Human && int(d.Colour) == *saved
		}) {
			return
		}
	}
}

// rumble lets each player here feel what happens to their vehicle.
func (p *Play) rumble(u *screen.UI, events []game.Event) {
	// Closing speeds in metres a second. A softer touch is not felt.
	const softest, hardest = 3, 20
	var strengths [room.MaxCouch]float32
	feel := func(seat game.Seat, strength float32) {
		if player := slices.Index(p.seats[:], seat); seat != game.NoSeat && player >= 0 {
			strengths[player] = max(strengths[player], min(strength, 1))
		}
	}
	for _, ev := range events {
		switch force := float32(ev.Force.Float()); {
		case ev.Kind == game.Out:
			feel(ev.Seat, 1)
		case ev.Kind == game.Struck:
			feel(ev.Seat, 0.5)
		case force < softest:
		case ev.Kind == game.Hit:
			feel(ev.Seat, force/hardest)
			feel(ev.Other, force/hardest)
		case ev.Kind == game.Bump || ev.Kind == game.Bounce:
			feel(ev.Seat, force/hardest/2)
		}
	}
	for player, strength := range strengths {
		if strength > 0 && p.Prefs.Settings.Rumble {
			p.Couch.Rumble(player, u.In, strength)
		}
	}
}
