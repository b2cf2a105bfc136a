package roomui

import (
	"strconv"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/ui/internal/lang"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/scene"
	"github.com/shunt/shunt/peer/ui/internal/screen"
)

// sides lists each team's players, and counts those who watch. A server does not.
func (p *Play) sides() (sides [2][]occupant, watching int) {
	for _, o := range p.occupants() {
		if o.seat != game.NoSeat {
			team := p.World.Vehicles[o.seat].Team
			sides[team] = append(sides[team], o)
		} else if !p.view.Roster.Members[o.member].Unattended {
			watching++
		}
	}
	return sides, watching
}

// drawSides lists the teams side by side, each under a button that joins it.
// line draws one player. Rows are at most a height apart.
func (p *Play) drawSides(u *screen.UI, r paint.Rect, tallest float32, line func(paint.Rect, occupant)) {
	sides, watching := p.sides()
	if watching > 0 {
		u.Text(lang.N(watching, "%d is watching", "%d are watching"), r.Bottom(14, 0).Right(), paint.Body(12, paint.Grape).Ended())
	}
	rows := float32(max(len(sides[0]), len(sides[1]), 1))
	head := r.Top(u.Target(paint.Clamp(r.H/(rows+1), 22, tallest)), 7)
	height := max(min(r.H/rows, tallest), u.ForFinger(shortestName))
	for i, side := range sides {
		team, column := game.Team(i), r.Column(i, 2, screen.Gap)
		u.Box(column.Inset(-2, -1), 8, scene.TeamColour(team).Fade(0.2))
		if u.ColourButton(head.Column(i, 2, screen.Gap), "join "+team.Name(), lang.F("%s: %d", lang.T(team.Name()), len(side)), scene.TeamColour(team)) {
			p.joinTeam(team)
		}
		for _, o := range side {
			if column.H > height-1 {
				line(column.Top(height, 0), o)
			}
		}
	}
}

// joinTeam moves every player at this computer to a team.
func (p *Play) joinTeam(team game.Team) {
	for _, seat := range p.view.Roster.CouchSeats(p.view.Me) {
		if seat != game.NoSeat && p.World.Vehicles[seat].Team != team {
			p.Session.Request(&room.SetTeam{Seat: seat, Team: team})
		}
	}
}

func (p *Play) drawArrangeButtons(u *screen.UI, r paint.Rect) {
	if u.Button(r.Column(0, 2, screen.Gap), "Shuffle") {
		p.Session.Request(&room.ArrangeTeams{})
	}
	if u.Button(r.Column(1, 2, screen.Gap), "Balance") {
		p.Session.Request(&room.ArrangeTeams{Balance: true})
	}
}

// lobbyRows is how many rows the lobby's list would like.
func (p *Play) lobbyRows() int {
	if sides, _ := p.sides(); p.World.Match.Teams {
		return max(len(sides[0]), len(sides[1])) + 2
	}
	return len(p.occupants())
}

// drawLobbyTeams takes the place of the lobby's roster in a team game.
func (p *Play) drawLobbyTeams(u *screen.UI, r paint.Rect) {
	const shortest = 17
	buttons := u.Target(26)
	sides, _ := p.sides()
	u.PointerOnly(func() {
		if needed := shortest * float32(max(len(sides[0]), len(sides[1]))+3); p.inCharge() && r.H-buttons > needed+u.Growth(2) {
			p.drawArrangeButtons(u, r.Bottom(buttons, screen.Gap))
		}
		p.drawSides(u, r, 28, func(line paint.Rect, o occupant) { p.drawRosterLine(u, line, o) })
	})
}

func (m *roomMenu) teamsTab(u *screen.UI, r paint.Rect) {
	p := m.p
	m.help = "Pick a team to join it, or a player to move them. A match evens the sides as it starts."
	if p.inCharge() && p.betweenMatches() {
		p.drawArrangeButtons(u, r.Bottom(u.Target(34), screen.Gap+2))
		m.helpFor(u, "Shuffle", "New sides at random, with the same number of people on each.")
		m.helpFor(u, "Balance", "Sides of about the same strength, by points a match in the standings.")
	}
	p.drawSides(u, r, u.Target(screen.RowHeight), func(line paint.Rect, o occupant) {
		if move := (&room.SetTeam{Seat: o.seat, Team: p.World.Vehicles[o.seat].Team ^ 1}); p.may(move) {
			use := u.Area("move "+strconv.Itoa(int(o.seat)), line)
			if use.Focused {
				u.InkBox(line, 8, paint.Yellow, 2)
			}
			if use.Clicked {
				p.Session.Request(move)
			}
		}
		p.drawOccupant(u, line.Inset(4, 1), o)
	})
}

// waitsForRound reports whether a player here is kept out of a round so that its sides stay even.
func (p *Play) waitsForRound() bool {
	if !p.World.Match.Teams || p.World.Match.Phase != game.Playing || p.Shown.Players() >= p.Couch.Count() {
		return false
	}
	sides, _ := p.sides()
	return len(sides[0]) == len(sides[1]) && p.World.Seated() < int(p.view.Roster.Settings.Size)
}
