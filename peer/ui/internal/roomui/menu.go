package roomui

import (
	"slices"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/ui/internal/lang"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/screen"
)

// roomMenu is the menu over a room. Online, the game goes on behind it.
type roomMenu struct {
	p         *Play
	tab, page int
	opened    bool
	rules     draft[game.Rules]
	settings  draft[room.Settings]
	playlist  draft[*room.Playlist]
	arenas    arenaPicker
	// forPlaylist is set if rules are those of a match in the playlist, and allTime if the standings are of all evenings.
	forPlaylist, allTime bool
	// earlier holds the rules of each game that this menu has moved away from.
	earlier map[game.Mode]game.Rules
	// stepped is where a run of changes to the rule set began, and where it has got to.
	stepped struct{ from, to game.Rules }
	// help describes the choice in focus.
	help string
}

func newRoomMenu(p *Play, tab int) *roomMenu {
	return &roomMenu{p: p, tab: tab, earlier: map[game.Mode]game.Rules{}}
}

func (m *roomMenu) Frame(u *screen.UI) {
	p := m.p
	title := "Against bots"
	if p.paused {
		title = "Paused"
	}
	if p.online() {
		title = lang.F("Room %s", p.spacedCode())
	}
	if !m.opened {
		m.opened = true
		u.Focus([...]string{menuTab: "Back to the game", rulesTab: "tab Rules", inviteTab: "Copy link"}[m.tab])
	}
	r := u.Sheet(title, 880, u.ByShape(484, 904)+u.Growth(m.growingRows(u)))
	m.drawTabs(u, &r)
	m.rules.follow(u, p.World.Rules)
	m.settings.follow(u, p.view.Roster.Settings)
	m.playlist.follow(u, new(p.view.Roster.Playlist))
	m.help = ""
	var foot paint.Rect
	if m.tab != menuTab {
		foot = r.Bottom(u.Target(38), screen.Gap)
	}
	switch m.tab {
	case menuTab:
		m.menu(u, r)
	case playlistTab:
		m.playlistTab(u, r)
	case teamsTab:
		m.teamsTab(u, r)
	case standingsTab:
		m.standingsTab(u, r)
	case rulesTab:
		m.help = m.rulesHelp()
		m.adminOnly(u, p.betweenMatches(), func() { m.editRules(u, r) })
	case botsTab:
		m.adminOnly(u, true, func() { m.editSettings(u, r) })
	case playersTab:
		m.players(u, r)
	case inviteTab:
		m.invite(u, r)
	}
	switch {
	case !u.Showing(m):
	case m.tab != menuTab:
		u.BackButton(foot.Trail(130, 12), "Done")
		u.Paragraph(m.help, foot.Inset(0, -1), screen.Note())
	case u.Back():
		u.Pop()
	}
}

// adminOnly draws controls that only an admin can use, and only if allowed.
func (m *roomMenu) adminOnly(u *screen.UI, allowed bool, draw func()) {
	switch {
	case !m.p.inCharge():
		u.Disabled(draw)
		m.help = lang.F("This is %s's room. Its admins choose these.", lang.Verbatim(m.p.view.Roster.KeyName(m.p.view.Roster.Owner)))
	case !m.p.may(&room.SetSettings{}):
		u.Disabled(draw)
		m.help = m.p.check(&room.SetSettings{}).Error()
	case !allowed:
		u.Disabled(draw)
		m.help = "The rules can be changed between matches."
	default:
		draw()
	}
}

// helpFor sets the help text if the control with an id has the focus.
func (m *roomMenu) helpFor(u *screen.UI, id, blurb string) {
	if u.FocusedID() == id {
		m.help = blurb
	}
}

func (m *roomMenu) menu(u *screen.UI, r paint.Rect) {
	p := m.p
	closing := func(act func()) func() { return func() { u.Pop(); act() } }
	entries := []screen.Entry{{Label: "Back to the game", Act: u.Pop}}
	for _, e := range p.pauseEntries() {
		entries = append(entries, screen.Entry{Label: e.Label, Act: closing(e.Act)})
	}
	switch {
	case !p.inCharge():
	case p.betweenMatches():
		entries = append(entries, screen.Entry{Label: "Start now", Act: closing(func() { p.Session.Request(&room.SetMatch{Running: true}) })})
	default:
		entries = append(entries, screen.Entry{Label: "End the match", Act: func() { m.endMatch(u) }})
	}
	if p.Couch.Count() == 0 {
		entries = append(entries, screen.Entry{Label: "Take a seat", Act: closing(p.Couch.AddKeyboard)})
	} else if p.Couch.KeyboardHasRoom() && !p.touching(u) {
		entries = append(entries, screen.Entry{Label: "Add a keyboard player", Act: closing(p.Couch.AddKeyboard)})
	}
	entries = append(entries, screen.Entry{Label: "Players and phones", Act: func() { p.openCouch(u, false) }})
	if p.betweenMatches() && p.Replays.LastMatch != nil {
		entries = append(entries, screen.Entry{Label: "Save the last match", Act: closing(func() { p.Replays.SaveLastMatch(func() {}) })})
	}
	if p.Replays.LastMatch != nil && p.World.Match.Phase != game.Lobby {
		entries = append(entries, screen.Entry{Label: "Save clip", Act: closing(p.Replays.SaveKnockout)})
	}
	if p.World.Rules.Custom != nil && p.Arenas.Storage != nil {
		entries = append(entries, screen.Entry{Label: "Keep this arena", Act: closing(func() { p.keepArena(u) })})
	}
	if p.online() && p.inCharge() {
		entries = append(entries, screen.Entry{Label: "Room options", Act: func() { u.Push(&optionsScreen{p: p}) }})
	}
	entries = append(entries,
		screen.Entry{Label: "Chat", Act: closing(func() { p.openChat(u) })},
		screen.Entry{Label: "Arena editor", Act: p.OpenEditor},
		screen.Entry{Label: "Settings", Act: p.OpenSettings},
		screen.Entry{Label: "Leave", Act: func() { m.leave(u) }})
	columns := 1
	if u.Target(38) > 38 { // A finger's buttons cannot shrink to fit.
		columns = 2
	}
	rows := float32((len(entries) + columns - 1) / columns)
	buttons, help := u.Halves(r, rows*(u.Target(46)+12))
	height := u.Target(min(46, (buttons.H+12)/rows-12))
	var line paint.Rect
	for i, e := range entries {
		if i%columns == 0 {
			line = buttons.Top(height, 12).Inset(8/float32(columns), 0)
		}
		if u.Button(line.Column(i%columns, columns, screen.Gap), e.Label) {
			e.Act()
		}
	}
	m.howToPlay(u, help)
}

// endMatch asks first if others are playing.
func (m *roomMenu) endMatch(u *screen.UI) {
	end := func() { u.Pop(); m.p.Session.Request(&room.SetMatch{}) }
	if len(m.p.others()) == 0 {
		end()
		return
	}
	u.Push(&screen.Message{Title: "End the match?", Text: "It ends for everyone in the room.", Action: "End the match", Act: end})
}

func (m *roomMenu) leave(u *screen.UI) {
	if !m.p.state.Hosting && !m.p.BuiltIn || !m.p.online() || len(m.p.others()) == 0 {
		m.p.Leave()
		return
	}
	text := "You are the host. Another player takes over, and the game goes on."
	if m.p.BuiltIn {
		text = "The room runs on your computer, so it closes for everyone."
	}
	u.Push(&screen.Message{Title: "Leave the room?", Text: text, Action: "Leave", Act: m.p.Leave})
}

func (m *roomMenu) howToPlay(u *screen.UI, r paint.Rect) {
	rules := m.p.World.Rules
	u.Box(r, 12, paint.Sand)
	r = r.Inset(14, 12)
	hints := m.p.controlHints(u)
	drawHintRows(u, hints, r.Bottom(hintPitch*float32(len(hints)), 0))
	abouts := []game.About{rules.Ruleset.About(), screen.AboutArena(m.p.World.Layout.Map())}
	if !m.p.World.Match.Teams { // A team's rule set says what the game is by itself.
		abouts = slices.Insert(abouts, 0, rules.Mode.About())
	}
	for _, mutator := range rules.Mode.Mutators() {
		if rules.Mutators.Has(mutator) {
			abouts = append(abouts, mutator.About())
		}
	}
	for _, about := range abouts {
		if r.H > 44 {
			u.Text(about.Name, r.Top(24, 0).Left(), paint.Label(17, paint.Ink))
			r.Top(u.Paragraph(about.Blurb, r, screen.Note()), 10)
		}
	}
}
