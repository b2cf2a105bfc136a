package ui

import (
	"context"

	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/ui/internal/input"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/widget"
)

const lanWarning = "This invite works on this network only."

// spacedCode splits a code in two, to be read aloud.
func (p *play) spacedCode() string {
	code := string(p.state.Invite.Code)
	return code[:len(code)/2] + "  " + code[len(code)/2:]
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
		r.Top(a.Paragraph(warning, *r, paint.Body(11, errorColour).Centred()), 3)
	}
	if access := p.session.Access(); access != nil {
		p.drawInternet(a, r, access, true)
	}
	r.Top(4, 0)
}

func (m *roomMenu) invite(a *app, r paint.Rect) {
	p := m.p
	link := p.state.Invite.String()
	picture, r := a.halves(r, 390)
	a.Text(p.spacedCode(), picture.Top(62, 12).Centre(), paint.Headline(62, paint.Yellow).Centred().Within(picture.W))
	a.QR(paint.Around(picture.Centre(), picture.H, picture.H), &p.qr, link)

	line := r.Top(26, 4)
	a.Text(link, line.Centre(), paint.Body(19, paint.Ink).Centred().Within(line.W))
	line = r.Top(40, 14)
	if a.cfg.Share != nil && a.Button(line.Trail(130, 12), "Share") {
		a.share(link)
	}
	if a.Tinted(line, "Copy link", "Copy link", paint.Sky) {
		a.copyText("Invite link", link)
	}
	if warning := p.inviteWarning(); warning != "" {
		r.Top(a.Paragraph(warning, r.Move(0, -8), paint.Body(14.5, errorColour).Centred()), -6)
	}
	if access := p.session.Access(); access != nil {
		p.drawInternet(a, &r, access, false)
		chooseAddress(a, &r, access)
		m.explain(a, "Network", "Which of this computer's networks the link is for.")
	}
	m.hostOnly(a, true, func() { m.editAdmission(a, &r) })
}

func (a *app) share(link string) {
	a.background(func(context.Context) func() {
		if a.cfg.Share(link) != nil {
			return func() { a.copyText("Invite link", link) }
		}
		return func() {}
	})
}

// editAdmission cuts the host's choices of who may come in off the top of r.
func (m *roomMenu) editAdmission(a *app, r *paint.Rect) {
	p := m.p
	if public := p.state.Listing.Public; a.Toggle(r.Top(row, gap), "List this room in public", &public) {
		p.session.SetPublic(public)
	}
	m.explain(a, "List this room in public", "Anyone on this relay can then find it in the room list or by Quick play.")
	if locked := p.state.Password; a.Toggle(r.Top(row, gap), "Password", &locked) {
		if p.session.SetPassword(""); locked {
			a.push(&prompt{
				title: "Set a password", text: "Those already here stay. Newcomers will be asked for it.",
				label: "Password", field: widget.Field{Limit: maxPassword}, accept: p.session.SetPassword,
			})
		}
	}
	s, line := m.settings, r.Top(row, gap)
	if bans := len(p.view.Roster.Bans); bans > 0 && a.Tinted(line.Trail(150, gap), "pardon", "Lift "+plural(bans, "ban"), paint.White) {
		p.session.Request(&room.Pardon{})
	}
	a.Toggle(line, "Lock the room", &s.Locked)
	m.explain(a, "Lock the room", "Nobody new can join, even with the code.")
	m.setSettings(s)
}
