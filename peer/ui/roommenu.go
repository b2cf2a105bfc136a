package ui

import (
	"slices"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/ui/internal/paint"
)

// The tabs of the room's menu.
const (
	menuTab = iota
	rulesTab
	botsTab
	playersTab
	inviteTab
)

// roomMenu is the menu over a room. Online, the game goes on behind it.
type roomMenu struct {
	p         *play
	tab, page int
	opened    bool
	// rules and settings are the host's drafts. The room's own lag a few ticks
	// behind, and quick presses on those would be lost.
	rules    game.Rules
	settings room.Settings
	// earlier holds the rules of each game that the host has moved away from.
	earlier map[game.Mode]game.Rules
	// blurb describes the choice in focus.
	blurb string
}

func newRoomMenu(p *play, tab int) *roomMenu {
	return &roomMenu{p: p, tab: tab, rules: p.world.Rules, settings: p.view.Roster.Settings, earlier: map[game.Mode]game.Rules{}}
}

func (m *roomMenu) frame(a *app) {
	p, tabs := m.p, []string{"Menu", "Rules", "Bots", "Players", "Invite"}
	title := "Against bots"
	if p.paused {
		title = "Paused"
	}
	if p.online() {
		title = "Room " + p.spacedCode()
	} else {
		tabs = tabs[:inviteTab]
	}
	if !m.opened {
		m.opened = true
		a.Focus([...]string{menuTab: "Back to the game", rulesTab: "tab Rules", inviteTab: "Copy link"}[m.tab])
	}
	r := a.sheet(title, 880, a.tall(484, 860))
	a.Tabs(r.Top(36, 18), &m.tab, tabs...)
	if !p.state.Hosting {
		m.rules, m.settings = p.world.Rules, p.view.Roster.Settings
	}
	m.blurb = ""
	var foot paint.Rect
	if m.tab != menuTab {
		foot = r.Bottom(38, gap)
	}
	switch m.tab {
	case menuTab:
		m.menu(a, r)
	case rulesTab:
		m.hostOnly(a, p.betweenMatches(), func() { m.editRules(a, r) })
	case botsTab:
		m.hostOnly(a, true, func() { m.editSettings(a, r) })
	case playersTab:
		m.players(a, r)
	case inviteTab:
		m.invite(a, r)
	}
	switch {
	case !a.showing(m):
	case m.tab != menuTab:
		a.backButton(foot.Trail(130, 12), "Done")
		a.Paragraph(m.blurb, foot.Inset(0, -1), note())
	case a.Back():
		a.pop()
	}
}

// hostOnly draws controls that only the host can use, and only if allowed.
func (m *roomMenu) hostOnly(a *app, allowed bool, draw func()) {
	switch {
	case !m.p.state.Hosting:
		a.Inert(draw)
		m.blurb = m.p.view.Roster.HostName() + " is the host, and chooses these."
	case !allowed:
		a.Inert(draw)
		m.blurb = "The rules can be changed between matches."
	default:
		draw()
	}
}

// explain sets the blurb if the control with an id has the focus.
func (m *roomMenu) explain(a *app, id, blurb string) {
	if a.FocusedID() == id {
		m.blurb = blurb
	}
}

func (m *roomMenu) menu(a *app, r paint.Rect) {
	p := m.p
	closing := func(act func()) func() { return func() { a.pop(); act() } }
	entries := []entry{{"Back to the game", a.pop}}
	switch {
	case !p.state.Hosting:
	case p.betweenMatches():
		entries = append(entries, entry{"Start now", closing(func() { p.session.Request(&room.SetMatch{Running: true}) })})
	default:
		entries = append(entries, entry{"End the match", closing(func() { p.session.Request(&room.SetMatch{}) })})
	}
	if p.couch.Count() == 0 {
		entries = append(entries, entry{"Take a seat", closing(p.couch.AddKeyboard)})
	} else if p.couch.KeyboardHasRoom() && !p.touching(a) {
		entries = append(entries, entry{"Add a keyboard player", closing(p.couch.AddKeyboard)})
	}
	if p.betweenMatches() && a.lastMatch != nil {
		entries = append(entries, entry{"Save the last match", closing(func() { a.saveLastMatch(func() {}) })})
	}
	entries = append(entries,
		entry{"Chat", closing(func() { p.openChat(a) })},
		entry{"Settings", func() { a.push(newSettingsScreen(a)) }},
		entry{"Leave", func() { m.leave(a) }})
	buttons, help := a.halves(r, float32(len(entries))*58)
	height := min(46, (buttons.H+12)/float32(len(entries))-12)
	for _, e := range entries {
		if a.Button(buttons.Top(height, 12).Inset(8, 0), e.label) {
			e.act()
		}
	}
	m.howToPlay(a, help)
}

func (m *roomMenu) leave(a *app) {
	if !m.p.state.Hosting || !m.p.online() || len(m.p.others()) == 0 {
		a.leave()
		return
	}
	text := "You are the host. Another player takes over, and the game goes on."
	if m.p.builtIn {
		text = "The room runs on your computer, so it closes for everyone."
	}
	a.push(&message{title: "Leave the room?", text: text, action: "Leave", act: a.leave})
}

func (m *roomMenu) howToPlay(a *app, r paint.Rect) {
	rules := m.p.world.Rules
	a.Box(r, 12, paint.Sand)
	r = r.Inset(14, 12)
	if !m.p.touching(a) {
		m.p.drawControls(a, r.Bottom(36*float32(m.p.couch.Count()), 0).Centre().Plus(0, 18*float32(m.p.couch.Count()-1)), r.W)
	}
	abouts := []game.About{rules.Ruleset.About(), m.p.world.Match.Arena.About()}
	if !m.p.world.Match.Teams { // A team's rule set says what the game is by itself.
		abouts = slices.Insert(abouts, 0, rules.Mode.About())
	}
	for _, mutator := range rules.Mode.Mutators() {
		if rules.Mutators.Has(mutator) {
			abouts = append(abouts, mutator.About())
		}
	}
	for _, about := range abouts {
		if r.H > 44 {
			a.Text(about.Name, r.Top(24, 0).Left(), paint.Label(17, paint.Ink))
			r.Top(a.Paragraph(about.Blurb, r, note()), 10)
		}
	}
}
