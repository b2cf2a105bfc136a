package roomui

import (
	"slices"

	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/screen"
)

// The tabs of the room's menu.
const (
	menuTab = iota
	rulesTab
	playlistTab
	botsTab
	playersTab
	teamsTab
	standingsTab
	inviteTab
	tabCount
)

var tabLabels = [tabCount]string{"Menu", "Rules", "Playlist", "Bots", "Players", "Teams", "Standings", "Invite"}

// drawTabs cuts the tabs that this room has off the top of r: one row, or two on a tall screen.
func (m *roomMenu) drawTabs(u *screen.UI, r *paint.Rect) {
	var tabs []int
	for tab := range tabCount {
		if (tab != teamsTab || m.p.World.Match.Teams || tab == m.tab) && (tab != inviteTab || m.p.online()) {
			tabs = append(tabs, tab)
		}
	}
	for row := range slices.Chunk(tabs, int(u.ByShape(tabCount, float32((len(tabs)+1)/2)))) {
		var labels []string
		for _, tab := range row {
			labels = append(labels, tabLabels[tab])
		}
		chosen := slices.Index(row, m.tab)
		if u.Tabs(r.Top(u.Target(36), 12), &chosen, labels...); chosen >= 0 && row[chosen] != m.tab {
			m.tab, m.page = row[chosen], 0
		}
	}
	r.Top(6, 0)
}

// growingRows is how many rows of controls, one above another, the open tab must make room for
// when they grow for a finger. A list turns pages instead.
func (m *roomMenu) growingRows(u *screen.UI) float32 {
	rows := [tabCount]float32{menuTab: u.ByShape(2, 0), playlistTab: u.ByShape(5, 0), botsTab: u.ByShape(2, 0), inviteTab: 5}
	rows[rulesTab] = m.rulesRows(u) + u.ByShape(2, 3)
	if sides, _ := m.p.sides(); m.tab == teamsTab {
		rows[teamsTab] = u.ByShape(2, 0) * float32(max(len(sides[0]), len(sides[1])))
	}
	return rows[m.tab]
}
