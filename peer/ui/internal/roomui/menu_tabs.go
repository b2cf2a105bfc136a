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
		if u.Tabs(r.Top(36, 12), &chosen, labels...); chosen >= 0 && row[chosen] != m.tab {
			m.tab, m.page = row[chosen], 0
		}
	}
	r.Top(6, 0)
}
