package roomui

import (
	"slices"
	"strconv"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/ui/internal/lang"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/screen"
)

func (m *roomMenu) editSettings(u *screen.UI, r paint.Rect) {
	s := m.settings.value
	pitch := u.Target(screen.RowHeight) + screen.Gap
	m.drawSeats(u, r.Bottom(r.H-u.ByShape(2, 4)*pitch, 0))
	left, right := u.Halves(r, 2*pitch-screen.Gap)
	s.Bots = stepNumber(s.Bots, u.Choice(u.TargetRow(&left), "Bots", strconv.Itoa(int(s.Bots))), 0, game.Seats)
	s.Skill = screen.Cycle([]room.Skill{room.Easy, room.Normal, room.Hard}, s.Skill, u.Choice(u.TargetRow(&left), "Bots' skill", [...]string{room.Easy: "Easy", room.Normal: "Normal", room.Hard: "Hard"}[s.Skill]))
	u.Toggle(u.TargetRow(&right), "Fill with bots", &s.Fill)
	m.helpFor(u, "Fill with bots", "The number of bots then counts people too: bots give up seats as people come, and take them as people go.")
	s.Size = stepNumber(s.Size, u.Choice(u.TargetRow(&right), "Seats", strconv.Itoa(int(s.Size))), 1, game.Seats)
	m.setSettings(s)
}

func (m *roomMenu) setSettings(s room.Settings) {
	if s != m.settings.value {
		m.settings.value = s
		m.p.Session.Request(&room.SetSettings{Settings: s})
	}
}

// drawSeats shows the room as a grid of seats, so that the settings' effect is seen at once.
func (m *roomMenu) drawSeats(u *screen.UI, r paint.Rect) {
	p, across := m.p, int(u.ByShape(8, 4))
	seated := slices.DeleteFunc(p.occupants(), func(o occupant) bool { return o.seat == game.NoSeat })
	height := r.H / float32(game.Seats/across)
	for i := range max(int(m.settings.value.Size), len(seated)) {
		bay := r.Column(i%across, across, 6)
		bay.Y, bay.H = bay.Y+float32(i/across)*height, height-6
		if i >= len(seated) {
			u.Frame(bay, 10, paint.Sand, 3)
			continue
		}
		u.Box(bay, 10, paint.Sand)
		u.Text(lang.Verbatim(seated[i].name), bay.Bottom(22, 0).Centre(), paint.Body(13, paint.Ink).Centred().Within(bay.W-8))
		p.Scene().Portrait(u.Canvas, bay.Centre().Plus(0, 9), min(bay.H*0.95, 60), 0.35, p.Shown.Look(seated[i].seat))
	}
}

// players lists everyone, with what this player may do about each, and then the keys that matter but are not here.
func (m *roomMenu) players(u *screen.UI, r paint.Rect) {
	p, everyone := m.p, m.p.occupants()
	height := u.Target(screen.RowHeight) + u.ByShape(0, screen.RowHeight-4)
	absent := p.absentees()
	from, to := u.Pages(&r, &m.page, len(everyone)+len(absent), height+4)
	for i := from; i < to; i++ {
		line := r.Top(height, 4)
		if i >= len(everyone) {
			absent[i-len(everyone)].draw(u, line)
			continue
		}
		o := everyone[i]
		u.Row(line, "", false)
		line = line.Inset(6, 0)
		buttons := line.Trail(450+u.Growth(2), 10)
		if u.Portrait() {
			line.W += buttons.W + 10
			buttons = line.Bottom(u.Target(screen.RowHeight), 0)
		}
		p.drawOccupant(u, line, o)
		for i, e := range m.actions(u, o) {
			id := e.Label + " " + strconv.Itoa(int(o.member)) + " " + strconv.Itoa(int(o.seat))
			if u.ColourButton(u.Reach(buttons.Column(i, 5, 6).Inset(0, 5).Move(0, -2)), id, e.Label, paint.White) {
				e.Act()
			}
		}
		if o.member != room.NoMember && p.online() {
			id := "More " + strconv.Itoa(int(o.member)) + " " + strconv.Itoa(int(o.seat))
			if u.ColourButton(u.Reach(buttons.Column(4, 5, 6).Inset(0, 5).Move(0, -2)), id, "More", paint.White) {
				u.Push(&memberScreen{p, p.view.Roster.Members[o.member].Player})
			}
		}
	}
}

func (m *roomMenu) actions(u *screen.UI, o occupant) (actions []screen.Entry) {
	p := m.p
	mine := o.member == p.view.Me
	if o.seat != game.NoSeat && p.World.Match.Teams && p.may(&room.SetTeam{Seat: o.seat}) {
		actions = append(actions, screen.Entry{Label: "Swap team", Act: func() {
			p.Session.Request(&room.SetTeam{Seat: o.seat, Team: p.World.Vehicles[o.seat].Team ^ 1})
		}})
	}
	switch {
	case o.member == room.NoMember, mine && p.me().Benched:
		return actions
	case mine && o.seat == game.NoSeat:
		return append(actions, screen.Entry{Label: "Sit down", Act: p.Couch.AddKeyboard})
	case mine:
		if p.view.Roster.Drivers[o.seat].Local > 0 {
			actions = append(actions, screen.Entry{Label: "Rename", Act: func() { p.openCouch(u, false) }})
		}
		return append(actions, screen.Entry{Label: "Sit out", Act: func() { p.Couch.Remove(int(p.view.Roster.Drivers[o.seat].Local)) }})
	}
	key, mute := p.view.Roster.Members[o.member].Player.Key, "Mute"
	if p.chat.muted[key] {
		mute = "Unmute"
	}
	actions = append(actions, screen.Entry{Label: mute, Act: func() { p.chat.toggleMute(key) }})
	actions = append(actions, p.offer("Kick", &room.Expel{Member: o.member})...)
	if ban := (&room.Expel{Member: o.member, Ban: true}); p.may(ban) {
		actions = append(actions, screen.Entry{Label: "Ban", Act: func() {
			p.Session.Request(ban)
			u.Toast(lang.F("%s is banned. You can lift it at the end of this list.", lang.Verbatim(o.name)), paint.Sky)
		}})
	}
	if !p.inCharge() {
		actions = append(actions, p.offer("Vote out", &room.Petition{Kick: key})...)
	}
	return actions
}
