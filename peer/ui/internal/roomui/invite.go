package roomui

import (
	"cmp"
	"context"

	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/ui/internal/input"
	"github.com/shunt/shunt/peer/ui/internal/lang"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/screen"
	"github.com/shunt/shunt/peer/ui/internal/widget"
	"github.com/shunt/shunt/signal"
)

const lanWarning = "This invite works on this network only."

// spacedCode splits a code in two, to be read aloud.
func (p *Play) spacedCode() string {
	code := string(p.state.Invite.Code)
	return code[:len(code)/2] + "  " + code[len(code)/2:]
}

func (p *Play) inviteWarning() string {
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

// drawInvite cuts the code, QR code and link off the top of r.
func (p *Play) drawInvite(u *screen.UI, r *paint.Rect) {
	link := p.state.Invite.String()
	u.Text("Friends join with", r.Top(12, 2).Centre(), paint.Label(12, paint.Grape).Centred())
	code := r.Top(46, 6)
	u.Text(p.spacedCode(), code.Centre().Plus(-2, -2), paint.Headline(44, paint.Yellow).Centred().Within(code.W-8))
	const side = 98
	block := r.Top(max(side, 2*u.Target(0)+12), 2)
	u.QR(paint.Around(block.Lead(side, screen.Gap).Centre(), side, side), &p.qr, link)
	block = block.Inset(2, 3)
	if u.ColourButton(block.Top(u.Target(44), min(14, block.H-u.Target(44)-u.Target(32))), "copy", "Copy link", paint.Sky) {
		u.CopyText("Invite link", link)
	}
	if u.In.Last == input.Keyboard && !p.Prefs.Keys.Drives(copyKey) {
		u.KeyCap(paint.V(block.X+block.W-24, block.Y-14), u.In.Label(copyKey))
	}
	if u.Button(block.Top(u.Target(32), 0), "More") {
		u.Push(newRoomMenu(p, inviteTab))
	}
	if u.In.Last != input.Finger { // It would be too small to read.
		u.Text(link, r.Top(22, 0).Centre(), paint.Body(12.5, paint.Grape).Centred().Within(r.W))
	}
	if warning := p.inviteWarning(); warning != "" {
		r.Top(u.Paragraph(warning, *r, paint.Body(11, screen.ErrorColour).Centred()), 3)
	}
	if access := p.Session.Access(); access != nil {
		p.drawInternet(u, r, access, true)
	}
	r.Top(4, 0)
}

func (m *roomMenu) invite(u *screen.UI, r paint.Rect) {
	p := m.p
	link := p.state.Invite.String()
	picture, r := u.Halves(r, 390)
	u.Text(p.spacedCode(), picture.Top(62, 12).Centre(), paint.Headline(62, paint.Yellow).Centred().Within(picture.W))
	side := min(picture.H, u.Screen.H-240) // so that it is all in view at once
	u.QR(paint.Around(picture.Top(side, 0).Centre(), side, side), &p.qr, link)

	line := r.Top(26, 4)
	u.Text(link, line.Centre(), paint.Body(19, paint.Ink).Centred().Within(line.W))
	line = r.Top(u.Target(40), 14)
	if p.Share != nil && u.Button(line.Trail(130, 12), "Share") {
		p.share(u, link)
	}
	if u.ColourButton(line, "Copy link", "Copy link", paint.Sky) {
		u.CopyText("Invite link", link)
	}
	if warning := p.inviteWarning(); warning != "" {
		r.Top(u.Paragraph(warning, r.Move(0, -8), paint.Body(14.5, screen.ErrorColour).Centred()), -6)
	}
	if access := p.Session.Access(); access != nil {
		p.drawInternet(u, &r, access, false)
		chooseAddress(u, &r, access)
		m.helpFor(u, "Network", "Which of this computer's networks the link is for.")
	}
	m.adminOnly(u, true, func() { m.editAdmission(u, &r) })
}

func (p *Play) share(u *screen.UI, link string) {
	u.Background(func(context.Context) func() {
		if p.Share(link) != nil {
			return func() { u.CopyText("Invite link", link) }
		}
		return func() {}
	})
}

// editAdmission cuts an admin's choices of who may come in off the top of r.
func (m *roomMenu) editAdmission(u *screen.UI, r *paint.Rect) {
	p := m.p
	if public := p.state.Listing.Public; u.Toggle(u.TargetRow(r), "List this room in public", &public) {
		p.Session.Request(&room.SetListing{Public: public})
	}
	m.helpFor(u, "List this room in public", "Anyone on this relay can then find it in the room list or by Quick play.")
	password := u.TargetRow(r)
	if err := p.check(&room.SetPassword{}); err == nil {
		p.editPassword(u, password)
	} else {
		u.Disabled(func() { p.editPassword(u, password) })
		m.help = cmp.Or(m.help, err.Error())
	}
	s, line := m.settings.value, u.TargetRow(r)
	if bans := len(p.view.Roster.Bans); bans > 0 && p.may(&room.Pardon{}) && u.ColourButton(line.Trail(150, screen.Gap), "pardon", lang.N(bans, "Lift %d ban", "Lift %d bans"), paint.White) {
		p.liftBans(u, bans)
	}
	u.Toggle(line, "Lock the room", &s.Locked)
	m.helpFor(u, "Lock the room", "Nobody new can join, even with the code.")
	m.setSettings(s)
}

// liftBans asks first if there are several, since a player who is not here cannot be banned again.
func (p *Play) liftBans(u *screen.UI, bans int) {
	lift := func() { p.Session.Request(&room.Pardon{}) }
	if bans == 1 {
		lift()
		return
	}
	u.Push(&screen.Message{
		Title: "Lift every ban?", Text: "The Players tab lifts them one at a time.",
		Action: lang.N(bans, "Lift %d ban", "Lift %d bans"), Destructive: true, Act: lift,
	})
}

func (p *Play) editPassword(u *screen.UI, r paint.Rect) {
	set := func(password string) { p.Session.Request(&room.SetPassword{Password: password}) }
	if locked := p.state.Password; u.Toggle(r, "Password", &locked) {
		if set(""); locked {
			u.Push(&screen.Prompt{
				Title: "Set a password", Text: "Those already here stay. Newcomers will be asked for it.",
				Label: "Password", Field: widget.Field{Limit: maxPassword}, Accept: set,
			})
		}
	}
}

// maxPassword is in characters, of up to four bytes each.
const maxPassword = signal.MaxPassword / 4
