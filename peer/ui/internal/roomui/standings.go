package roomui

import (
	"slices"
	"strconv"

	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/ui/internal/lang"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/screen"
)

// standingRow is one line of the standings, ready to draw.
type standingRow struct {
	room.Tally
	place int // equals share one
	name  string
	mine  bool
}

// standingRows lists the evening's standings, or those of all evenings.
func (p *Play) standingRows(allTime bool) (rows []standingRow) {
	standings := p.view.Roster.Standings
	lines := standings.Lines
	if !allTime {
		lines = standings.Evening()
	}
	for i, line := range lines {
		row := standingRow{line.Evening, i + 1, line.Name, line.Key == p.me().Player.Key}
		if allTime {
			row.Tally = line.Total
		}
		if i > 0 && rows[i-1].Tally == row.Tally {
			row.place = rows[i-1].place
		}
		rows = append(rows, row)
	}
	return rows
}

// draw leaves out the wins and matches if the line is narrow.
func (s standingRow) draw(u *screen.UI, r paint.Rect) {
	fill, size := paint.Sand, min(r.H*0.68, 17)
	if s.place == 1 {
		fill = paint.Yellow
	}
	if u.Box(r, 7, fill); s.mine {
		u.Frame(r, 7, paint.Ink, 2)
	}
	u.Text(strconv.Itoa(s.place), r.Lead(30, 2).Centre(), paint.Label(size, paint.Grape).Centred())
	wide := r.W > 300
	u.Text(strconv.FormatUint(uint64(s.Points), 10), r.Trail(standingColumn, 0).Right().Plus(-10, 0), paint.Label(size+1, paint.Ink).Ended().Within(standingColumn-12))
	for _, n := range []uint32{s.Wins, s.Matches} {
		if wide {
			u.Text(strconv.FormatUint(uint64(n), 10), r.Trail(standingColumn, 0).Right().Plus(-10, 0), paint.Body(size, paint.Grape).Ended().Within(standingColumn-12))
		}
	}
	u.Text(lang.Verbatim(s.name), r.Left(), paint.Body(size, paint.Ink).Within(r.W))
}

const (
	standingColumn = 58 // the width of a column of numbers
	leaderHeight   = 23 // of a line beside the podium
)

// drawLeaders lists as many of the evening's best as fit, and among them this player.
func (p *Play) drawLeaders(u *screen.UI, r paint.Rect) {
	rows := p.standingRows(false)
	if len(rows) == 0 || r.H < 2*leaderHeight {
		return
	}
	u.Text("This evening", r.Top(22, 2).Left(), paint.Label(16, paint.Grape).Within(r.W))
	fit := min(int((r.H+3)/leaderHeight), len(rows))
	if me := slices.IndexFunc(rows, func(row standingRow) bool { return row.mine }); me >= fit && fit > 1 {
		rows[fit-1] = rows[me]
	}
	for _, row := range rows[:fit] {
		row.draw(u, r.Top(leaderHeight-3, 3))
	}
}

func (m *roomMenu) standingsTab(u *screen.UI, r paint.Rect) {
	const pitch = 29
	p := m.p
	m.help = "A match gives 1 point, 1 more for each person you beat, and 2 more for a win."
	rows := p.standingRows(m.allTime)
	if len(p.view.Roster.Standings.Lines) == 0 {
		u.DrawEmpty(r, "Nothing yet. A match counts when two or more people play it to the end.", false)
		return
	}
	period, buttons := u.Halves(toolRows(u, &r), u.Target(36))
	shown := "This evening"
	if m.allTime {
		shown = "All evenings"
	}
	m.allTime = m.allTime != (u.Choice(period, "Show", shown) != 0)
	if p.may(&room.ClearStandings{}) {
		m.clearButton(u, buttons.Column(0, 2, 6), "New evening", "This evening's standings start again. Those of all evenings stay.", false)
		m.clearButton(u, buttons.Column(1, 2, 6), "Clear all", "The standings of all evenings are erased for good.", true)
	}
	columns := int(u.ByShape(2, 1))
	head := r.Top(16, 0)
	from, to := u.Pages(&r, &m.page, (len(rows)+columns-1)/columns, pitch)
	perColumn := max(to-from, int(r.H/pitch))
	for i, row := range rows[from*columns : min(to*columns, len(rows))] {
		line := r.Column(i/perColumn, columns, 16)
		line.Y, line.H = line.Y+float32(i%perColumn)*pitch, pitch-3
		row.draw(u, line)
		labels := head.Column(i/perColumn, columns, 16)
		for _, label := range []string{"Points", "Wins", "Matches"} {
			if i%perColumn == 0 {
				u.Text(label, labels.Trail(standingColumn, 0).Right().Plus(-6, -2), paint.Label(11, paint.Grape).Ended().Within(standingColumn-6))
			}
		}
	}
}

func (m *roomMenu) clearButton(u *screen.UI, r paint.Rect, label, warning string, all bool) {
	if u.Button(r, label) {
		u.Push(&screen.Message{
			Title: label, Text: warning, Action: label, Destructive: true,
			Act: func() { m.p.Session.Request(&room.ClearStandings{All: all}) },
		})
	}
}
