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

// matchTitle names the game and rule set of a match.
func matchTitle(r game.Rules) string {
	if r.Ruleset == game.Football {
		return r.Ruleset.About().Name
	}
	return lang.F("%s: %s", lang.T(r.Mode.About().Name), lang.T(r.Ruleset.About().Name))
}

// setRules takes the rules that have just been edited, for the next match or for a playlist.
func (m *roomMenu) setRules(u *screen.UI, rules game.Rules) {
	old, roster := m.rules.value, &m.p.view.Roster
	if m.rules.value = rules; m.forPlaylist {
		return
	}
	// The party mix is on unasked, so it gives way to a group that picks its own game.
	ownGame := rules.Ruleset != old.Ruleset || rules.Custom != old.Custom
	if ownGame && !roster.Saved && m.playlist.value.Equal(room.PartyMix()) {
		m.setPlaylist(u, room.Playlist{})
		u.Toast("The party mix is off. The Playlist tab brings it back", paint.Sky)
	}
	m.p.Session.Request(&room.SetRules{Rules: rules})
}

// rulesHelp says for how long the rules hold.
func (m *roomMenu) rulesHelp() string {
	switch list := m.playlist.value; {
	case len(list.Items) == 0:
		return ""
	case list.Equal(room.PartyMix()) && !m.p.view.Roster.Saved:
		return "These are for the next match, and then the party mix goes on. Picking another game turns the mix off."
	}
	return "These are for the next match, and then the playlist goes on."
}

func (m *roomMenu) setPlaylist(u *screen.UI, list room.Playlist) {
	if err := list.Check(); err != nil {
		u.Toast(screen.Sentence(err.Error()), paint.Orange)
		return
	}
	m.playlist.value = &list
	m.p.Session.Request(&room.SetPlaylist{Playlist: list})
}

// setItems replaces the items of the playlist from one place up to another.
func (m *roomMenu) setItems(u *screen.UI, from, to int, items ...game.Rules) {
	list := *m.playlist.value
	from, to = min(from, len(list.Items)), min(to, len(list.Items)) // another admin may have shortened it
	list.Items = slices.Concat(list.Items[:from], items, list.Items[to:])
	m.setPlaylist(u, list)
}

// playlistTab shows the playlist. Anyone can turn its pages.
func (m *roomMenu) playlistTab(u *screen.UI, r paint.Rect) {
	list := *m.playlist.value
	height := u.ByShape(u.Target(31), u.Target(36)+30+u.Growth(0.7))
	tools := toolRows(u, &r)
	m.adminOnly(u, true, func() { m.playlistTools(u, tools) })
	if len(list.Items) == 0 {
		u.DrawEmpty(r, "With no playlist, every match has the same rules. Add some matches, or take the party mix.", false)
	}
	from, to := u.Pages(&r, &m.page, len(list.Items), height+4)
	for i := from; i < to; i++ {
		line, rules := r.Top(height, 4), list.Items[i]
		u.Row(line, "", false)
		if list.Find(m.p.World.Rules) == room.Item(i) {
			u.Frame(line, 9, paint.Ink, 2.5)
		}
		line = line.Inset(6, 0)
		var buttons paint.Rect
		if u.Portrait() {
			buttons = line.Bottom(u.Target(36), 0)
		} else {
			buttons = line.Trail(310+u.Growth(2), screen.Gap)
		}
		u.Text(strconv.Itoa(i+1), line.Lead(26, 2).Centre(), paint.Label(15, paint.Grape).Centred())
		if title := paint.Body(16, paint.Ink); line.H > 44 { // as it is for a finger
			u.Text(matchTitle(rules), line.Top(line.H/2, 0).Left().Plus(0, 3), title.Within(line.W))
		} else {
			line.Lead(u.Text(matchTitle(rules), line.Left(), title.Within(line.W/2)), 10)
		}
		u.Text(rulesText(rules), line.Left(), paint.Body(12.5, paint.Grape).Within(line.W))
		for place, e := range m.itemActions(u, list.Items, i) {
			id := e.Label + " " + strconv.Itoa(i)
			if e.Label == "Remove" { // The row that moves up has another button, which a double click does not press.
				id += " of " + strconv.Itoa(len(list.Items))
			}
			if e.Act != nil && u.ColourButton(u.Reach(buttons.Column(place, 4, 6).Inset(0, 4).Move(0, -2)), id, e.Label, paint.White) {
				e.Act()
			}
		}
	}
}

// toolRows cuts a row for a list's controls off the top of r, or on a tall screen two.
func toolRows(u *screen.UI, r *paint.Rect) paint.Rect {
	return r.Top(u.ByShape(1, 2)*(u.Target(36)+screen.Gap)-screen.Gap, screen.Gap)
}

func (m *roomMenu) playlistTools(u *screen.UI, r paint.Rect) {
	list := *m.playlist.value
	order, buttons := u.Halves(r, u.Target(36))
	if step := u.Choice(order, "Order", list.Order.About().Name); step != 0 {
		list.Order = screen.Cycle(room.Orders(), list.Order, step)
		m.setPlaylist(u, list)
	}
	m.helpFor(u, "Order", list.Order.About().Blurb)
	if len(list.Items) < room.MaxPlaylist && u.ColourButton(buttons.Column(0, 3, 6), "Add a match", "Add a match", paint.Mint) {
		m.editItem(u, m.p.World.Rules, func(rules game.Rules) { m.setItems(u, room.MaxPlaylist, room.MaxPlaylist, rules) })
	}
	replace := func(with room.Playlist) {
		if len(list.Items) == 0 || list.Equal(room.PartyMix()) {
			m.setPlaylist(u, with)
			return
		}
		u.Push(&screen.Message{
			Title: "Replace the playlist?", Text: "The matches that are in it now will be removed.",
			Action: "Replace", Destructive: true, Act: func() { m.setPlaylist(u, with) },
		})
	}
	if u.Button(buttons.Column(1, 3, 6), "Party mix") {
		replace(room.PartyMix())
	}
	m.helpFor(u, "Party mix", "Cars, football and ships, with a vote after each match.")
	if u.Button(buttons.Column(2, 3, 6), "No playlist") {
		replace(room.Playlist{})
	}
}

// itemActions are the buttons of one item, each in its place. Those that cannot be used have no Act.
func (m *roomMenu) itemActions(u *screen.UI, items []game.Rules, i int) (actions [4]screen.Entry) {
	p, play := m.p, &room.PlayItem{Item: room.Item(i)}
	if p.betweenMatches() && p.may(play) {
		actions[0] = screen.Entry{Label: "Play", Act: func() { u.Pop(); p.Session.Request(play) }}
	}
	if !p.may(&room.SetPlaylist{}) {
		return actions
	}
	actions[1] = screen.Entry{Label: "Edit", Act: func() { m.editItem(u, items[i], func(rules game.Rules) { m.setItems(u, i, i+1, rules) }) }}
	if i > 0 {
		actions[2] = screen.Entry{Label: "Up", Act: func() {
			m.setItems(u, i-1, i+1, items[i], items[i-1])
			u.Focus("Up " + strconv.Itoa(max(i-1, 1)))
		}}
	}
	actions[3] = screen.Entry{Label: "Remove", Act: func() { m.setItems(u, i, i+1) }}
	return actions
}

func (m *roomMenu) editItem(u *screen.UI, rules game.Rules, keep func(game.Rules)) {
	editor := newRoomMenu(m.p, rulesTab)
	editor.rules.value, editor.forPlaylist = rules, true
	u.Push(&itemScreen{editor, keep})
}

// itemScreen edits one match of a playlist, with the controls of the rules tab.
type itemScreen struct {
	editor *roomMenu
	keep   func(game.Rules)
}

func (s *itemScreen) Frame(u *screen.UI) {
	r := u.Sheet("A match for the playlist", 880, u.ByShape(440, 810)+u.Growth(s.editor.rulesRows(u)+1))
	foot := r.Bottom(u.Target(38), screen.Gap)
	s.editor.help = ""
	s.editor.editRules(u, r)
	if u.ColourButton(foot.Trail(130, 12), "OK", "OK", paint.Mint) {
		u.Pop()
		s.keep(s.editor.rules.value)
	} else if !u.BackButton(foot.Trail(130, 12), "Cancel") && !u.Portrait() {
		u.Paragraph(s.editor.help, foot.Inset(0, -1), screen.Note())
	}
}
