package roomui

import (
	"fmt"
	"slices"
	"strings"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/ui/internal/input"
	"github.com/shunt/shunt/peer/ui/internal/lang"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/scene"
	"github.com/shunt/shunt/peer/ui/internal/screen"
	"github.com/shunt/shunt/peer/ui/internal/widget"
)

// shortestName is the least height of a line in a list of names on a touch screen, in CSS pixels.
const shortestName = 15

// occupant is one line of a list of who is in the room.
type occupant struct {
	name   string
	seat   game.Seat     // game.NoSeat for a spectator
	member room.MemberID // room.NoMember for a bot
}

// occupants lists the people with seats, then the bots, then the spectators.
func (p *Play) occupants() []occupant {
	roster := &p.view.Roster
	var people, bots []occupant
	for seat := range game.NoSeat {
		switch d := &roster.Drivers[seat]; {
		case p.World.Vehicles[seat].State == game.Vacant:
		case d.Member == room.NoMember:
			bots = append(bots, occupant{d.Name, seat, d.Member})
		default:
			people = append(people, occupant{d.Name, seat, d.Member})
		}
	}
	people = append(people, bots...)
	for id := range room.NoMember {
		if m := &roster.Members[id]; m.Presence.InRoom() && roster.CouchSeats(id) == scene.Nobody() {
			people = append(people, occupant{m.Name, game.NoSeat, id})
		}
	}
	return people
}

// status is a few words on an occupant: their ping and path, or why they have none.
func (p *Play) status(o occupant) string {
	roster := &p.view.Roster
	switch {
	case o.member == room.NoMember:
		return [...]string{room.Easy: lang.T("easy bot"), room.Normal: lang.T("normal bot"), room.Hard: lang.T("hard bot")}[roster.Drivers[o.seat].Bot]
	case roster.Members[o.member].Presence == room.Away:
		return lang.T("line down")
	case roster.Members[o.member].Presence == room.Left:
		return lang.T("left")
	case !p.online():
		return ""
	case o.member == roster.Host:
		return lang.T("host")
	}
	return lineText(roster.Members[o.member].Line)
}

// drawOccupant draws a badge, a name and, if there is room, a status.
func (p *Play) drawOccupant(u *screen.UI, r paint.Rect, o occupant) {
	size := min(r.H*0.58, 17)
	badge := r.Lead(min(r.H, 30), 5)
	if o.seat == game.NoSeat {
		u.InkBox(paint.Around(badge.Centre(), badge.W*0.9, badge.W*0.6), badge.W, paint.White, 2)
		u.Disc(badge.Centre(), badge.W*0.17, paint.Ink)
	} else {
		look := p.Shown.Look(o.seat)
		if p.World.Match.Teams {
			look.Own = look.Body
		}
		look.Badge(u.Canvas, badge.Centre(), badge.W*0.46)
	}
	name, nameStyle, style := lang.Verbatim(o.name), paint.Body(size, paint.Ink), paint.Body(min(size*0.8, 13), paint.Grape)
	spare := max(r.W-u.Measure(name, nameStyle)-8, r.W/2)
	wordings := p.statuses(o)
	fitting := slices.IndexFunc(wordings, func(text string) bool { return u.Measure(text, style) <= spare })
	if fitting < 0 && u.In.Last != input.Finger { // For a finger, a status is left out rather than shrunk.
		fitting = len(wordings) - 1
	}
	if r.W > 130 && fitting >= 0 {
		r.Trail(u.Text(wordings[fitting], r.Right(), style.Ended().Within(spare)), 4)
	}
	u.Text(name, r.Left(), nameStyle.Within(r.W))
}

// statuses are the ways to give an occupant's marks and status, the longest first. The path is the first to go.
func (p *Play) statuses(o occupant) []string {
	status := p.status(o)
	if o.member == room.NoMember || !p.online() {
		return []string{status}
	}
	m, marks := &p.view.Roster.Members[o.member], strings.Join(p.marks(o.member), ", ")
	if marks == "" || status == "" {
		return []string{marks + status}
	}
	both := marks + " · " + status
	switch {
	case m.Presence != room.Here:
		return []string{both, status}
	case o.member == p.view.Roster.Host:
		return []string{both}
	}
	return []string{both, fmt.Sprintf("%s · %d ms", marks, m.Line.Ping)}
}

// drawRoster lists everyone, in two columns if needed, with a tick for those who are ready.
func (p *Play) drawRoster(u *screen.UI, r paint.Rect) {
	everyone, shortest := p.occupants(), max(19, u.ForFinger(shortestName))
	rows, columns := max(int(r.H/shortest), 1), 1
	if len(everyone) > rows {
		columns = 2
	}
	if len(everyone) > rows*columns {
		hidden := len(everyone) - rows*columns + 1
		everyone = everyone[:rows*columns-1]
		u.Text(lang.F("and %d more", hidden), paint.V(r.X+r.W, r.Y+r.H-8), paint.Body(12, paint.Grape).Ended())
	}
	rows = (len(everyone) + columns - 1) / columns
	height := min(r.H/float32(max(rows, 1)), widget.RowHeight-6)
	for i, o := range everyone {
		line := r.Column(i/rows, columns, 4)
		line.Y, line.H = line.Y+float32(i%rows)*height, height
		p.drawRosterLine(u, line, o)
	}
}

func (p *Play) drawRosterLine(u *screen.UI, line paint.Rect, o occupant) {
	if o.member != room.NoMember && p.view.Roster.Members[o.member].Ready {
		u.Box(line.Inset(-2, 0.5), 8, paint.Mint.Fade(0.55))
		u.Tick(line.Trail(16, 2).Centre(), 6, paint.Ink)
	}
	p.drawOccupant(u, line, o)
}

// others lists the members on other machines.
func (p *Play) others() (ids []room.MemberID) {
	for id := range room.NoMember {
		if id != p.view.Me && p.view.Roster.Members[id].Presence.InRoom() {
			ids = append(ids, id)
		}
	}
	return ids
}

// lineText describes a guest's connection to the host.
func lineText(l room.Line) string {
	if l.Path == room.NoPath {
		return ""
	}
	if l.Path == room.Direct { // The other paths have the names of protocols.
		return lang.F("%d ms direct", l.Ping)
	}
	return fmt.Sprintf("%d ms %s", l.Ping, l.Path)
}

// scoreStatus is the status of a line of a result, whose player may have left since.
func (p *Play) scoreStatus(s room.Score) string {
	if p.view.Roster.Drivers[s.Seat].Name != s.Name {
		return lang.T("left")
	}
	return p.status(occupant{s.Name, s.Seat, s.Member})
}
