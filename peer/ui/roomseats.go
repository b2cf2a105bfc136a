package ui

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/ui/internal/paint"
)

func (m *roomMenu) editSettings(a *app, r paint.Rect) {
	s := m.settings
	m.drawSeats(a, r.Bottom(r.H-a.tall(2, 4)*(row+gap), 0))
	left, right := a.halves(r, 2*(row+gap)-gap)
	s.Bots = stepped(s.Bots, a.Choice(left.Top(row, gap), "Bots", strconv.Itoa(int(s.Bots))), 0, game.Seats)
	s.Skill = cycle([]room.Skill{room.Easy, room.Normal, room.Hard}, s.Skill, a.Choice(left.Top(row, gap), "Bots' skill", s.Skill.String()))
	a.Toggle(right.Top(row, gap), "Fill with bots", &s.Fill)
	m.explain(a, "Fill with bots", "The number of bots then counts people too: bots give up seats as people come, and take them as people go.")
	s.Size = stepped(s.Size, a.Choice(right.Top(row, gap), "Seats", strconv.Itoa(int(s.Size))), 1, game.Seats)
	m.setSettings(s)
}

func (m *roomMenu) setSettings(s room.Settings) {
	if s != m.settings {
		m.settings = s
		m.p.session.Request(&room.SetSettings{Settings: s})
	}
}

// drawSeats shows the room as a car park, so that the settings' effect is seen at once.
func (m *roomMenu) drawSeats(a *app, r paint.Rect) {
	p, across := m.p, int(a.tall(8, 4))
	seated := slices.DeleteFunc(p.occupants(), func(o occupant) bool { return o.seat == game.NoSeat })
	height := r.H / float32(game.Seats/across)
	for i := range max(int(m.settings.Size), len(seated)) {
		bay := r.Column(i%across, across, 6)
		bay.Y, bay.H = bay.Y+float32(i/across)*height, height-6
		if i >= len(seated) {
			a.Frame(bay, 10, paint.Sand, 3)
			continue
		}
		a.Box(bay, 10, paint.Sand)
		a.Text(seated[i].name, bay.Bottom(22, 0).Centre(), paint.Body(13, paint.Ink).Centred().Within(bay.W-8))
		p.art().Portrait(a.Canvas, bay.Centre().Plus(0, 9), min(bay.H*0.95, 60), 0.35, p.shown.Look(seated[i].seat))
	}
}

// players lists everyone, with what this player may do about each, and for the host those who are banned.
func (m *roomMenu) players(a *app, r paint.Rect) {
	p, everyone := m.p, m.p.occupants()
	height := a.tall(row, 2*row-4)
	var bans []room.Key
	if p.state.Hosting {
		bans = p.view.Roster.Bans
	}
	from, to := a.Pages(&r, &m.page, len(everyone)+len(bans), height+4)
	for i := from; i < to; i++ {
		line := r.Top(height, 4)
		if i >= len(everyone) {
			m.drawBan(a, line, bans[i-len(everyone)])
			continue
		}
		o := everyone[i]
		a.Row(line, "", false)
		line = line.Inset(6, 0)
		buttons := line.Trail(372, 10)
		if a.Portrait() {
			line.W += 382
			buttons = line.Bottom(row, 0)
		}
		p.drawOccupant(a, line, o)
		for i, e := range m.actions(a, o) {
			id := e.label + " " + strconv.Itoa(int(o.member)) + " " + strconv.Itoa(int(o.seat))
			if a.Tinted(buttons.Column(i, 4, 6).Inset(0, 5).Move(0, -2), id, e.label, paint.White) {
				e.act()
			}
		}
	}
}

func (m *roomMenu) drawBan(a *app, r paint.Rect, key room.Key) {
	r = a.Row(r, cmp.Or(m.p.view.Roster.BanName(key), "Someone")+" (banned)", false)
	if a.Tinted(paint.Around(r.Right().Plus(-54, -2), 120, row-10), fmt.Sprintf("pardon %x", key), "Lift ban", paint.White) {
		m.p.session.Request(&room.Pardon{Key: key})
	}
}

func (m *roomMenu) actions(a *app, o occupant) (actions []entry) {
	p := m.p
	mine := o.member == p.view.Me
	if o.seat != game.NoSeat && p.world.Match.Teams && (p.state.Hosting || mine && p.betweenMatches()) {
		actions = append(actions, entry{"Swap team", func() {
			p.session.Request(&room.SetTeam{Seat: o.seat, Team: p.world.Vehicles[o.seat].Team ^ 1})
		}})
	}
	switch {
	case o.member == room.NoMember:
		return actions
	case mine && o.seat == game.NoSeat:
		return append(actions, entry{"Sit down", p.couch.AddKeyboard})
	case mine:
		return append(actions, entry{"Sit out", func() { p.couch.Remove(int(p.view.Roster.Drivers[o.seat].Local)) }})
	}
	key, mute := p.view.Roster.Members[o.member].Player.Key, "Mute"
	if p.chat.muted[key] {
		mute = "Unmute"
	}
	actions = append(actions, entry{mute, func() { p.chat.toggleMute(key) }})
	if p.state.Hosting {
		actions = append(actions,
			entry{"Kick", func() { p.session.Request(&room.Expel{Member: o.member}) }},
			entry{"Ban", func() {
				p.session.Request(&room.Expel{Member: o.member, Ban: true})
				a.toast(o.name+" is banned. You can lift it at the end of this list.", paint.Sky)
			}})
	}
	return actions
}
