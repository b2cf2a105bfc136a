package ui

import (
	"slices"
	"strconv"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/scene"
)

// cycle returns the choice a step along from the current one, going round.
func cycle[T comparable](choices []T, current T, step int) T {
	if step == 0 {
		return current
	}
	return choices[(max(slices.Index(choices, current), 0)+step+len(choices))%len(choices)]
}

// stepped moves a number within a range, going round.
func stepped(n uint8, step, low, high int) uint8 {
	count := high - low + 1
	return uint8(low + (int(n)-low+step+count)%count)
}

func (m *roomMenu) editRules(a *app, r paint.Rect) {
	const height, between = 34, 5
	rules := m.rules
	left, right := a.halves(r, 330)
	if modes := game.Modes(); len(modes) > 1 {
		if step := a.Choice(left.Top(height, between), "Game", rules.Mode.About().Name); step != 0 {
			rules = game.DefaultRules(cycle(modes, rules.Mode, step))
		}
		m.explain(a, "Game", rules.Mode.About().Blurb)
	}
	rules.Ruleset = cycle(rules.Mode.Rulesets(), rules.Ruleset, a.Choice(left.Top(height, between), "Rule set", rules.Ruleset.About().Name))
	m.explain(a, "Rule set", rules.Ruleset.About().Blurb)
	length, rounds, tour := left.Bottom(height, between), left.Bottom(height, between), left.Bottom(height, between)
	rules.Arena = m.pickArena(a, left, rules)
	a.Toggle(tour, "A new arena each round", &rules.Tour)
	rules.Rounds = stepped(rules.Rounds, a.Choice(rounds, "Rounds", strconv.Itoa(int(rules.Rounds))), 1, game.MaxRounds)
	const s = game.Second
	lengths := []game.Tick{30 * s, 45 * s, 60 * s, 90 * s, 120 * s, 180 * s, 300 * s, 600 * s}
	rules.Round = cycle(lengths, rules.Round, a.Choice(length, "Round length", clockText(rules.Round)))

	mutators := rules.Mode.Mutators()
	pitch := min((right.H+between)/float32(max(len(mutators), 1)), row+gap)
	for _, mutator := range mutators {
		about, on := mutator.About(), rules.Mutators.Has(mutator)
		a.Toggle(right.Top(pitch-between, between), about.Name, &on)
		m.explain(a, about.Name, about.Blurb)
		rules.Mutators = rules.Mutators.With(mutator, on)
	}
	if rules != m.rules {
		m.rules = rules
		m.p.session.Request(&room.SetRules{Rules: rules})
	}
}

// pickArena shows the mode's arenas as small maps.
func (m *roomMenu) pickArena(a *app, r paint.Rect, rules game.Rules) game.Arena {
	arenas, chosen, art := rules.Mode.Arenas(), rules.Arena, scene.For(rules.Mode)
	across := max((len(arenas)+1)/2, 3)
	rows := float32((len(arenas) + across - 1) / across)
	height := (r.H - 5*(rows-1)) / rows
	for i, arena := range arenas {
		about := arena.About()
		tile := r.Column(i%across, across, 5)
		tile.Y, tile.H = tile.Y+float32(i/across)*(height+5), height
		use := a.Area("arena "+about.ID, tile)
		if use.Clicked {
			chosen = arena
		}
		if m.explain(a, "arena "+about.ID, about.Blurb); use.Lit {
			a.InkBox(tile.Inset(-4, -4), 11, paint.Yellow, 2)
		}
		art.Map(a.Canvas, tile, arena)
		a.Text(about.Name, paint.V(tile.Centre().X, tile.Y+tile.H-13), paint.Headline(13, paint.White).Centred().Within(tile.W-12))
		if arena == chosen {
			a.InkDisc(paint.V(tile.X+15, tile.Y+15), 13, paint.Mint, 2.5)
			a.Tick(paint.V(tile.X+15, tile.Y+15), 7, paint.Ink)
		}
	}
	return chosen
}

func (m *roomMenu) editSettings(a *app, r paint.Rect) {
	s := m.settings
	m.drawSeats(a, r.Bottom(r.H-a.tall(3, 6)*(row+gap), 0))
	left, right := a.halves(r, 3*(row+gap)-gap)
	s.Bots = stepped(s.Bots, a.Choice(left.Top(row, gap), "Bots", strconv.Itoa(int(s.Bots))), 0, game.Seats)
	s.Skill = cycle([]room.Skill{room.Easy, room.Normal, room.Hard}, s.Skill, a.Choice(left.Top(row, gap), "Bots' skill", s.Skill.String()))
	a.Toggle(left.Top(row, gap), "Fill with bots", &s.Fill)
	m.explain(a, "Fill with bots", "The number of bots then counts people too: bots give up seats as people come, and take them as people go.")
	s.Size = stepped(s.Size, a.Choice(right.Top(row, gap), "Seats", strconv.Itoa(int(s.Size))), 1, game.Seats)
	if m.p.online() {
		a.Toggle(right.Top(row, gap), "Lock the room", &s.Locked)
		m.explain(a, "Lock the room", "Nobody new can join, even with the code.")
	}
	if bans := len(m.p.view.Roster.Bans); bans > 0 && a.Tinted(right.Top(row, gap), "pardon", "Lift "+plural(bans, "ban"), paint.White) {
		m.p.session.Request(&room.Pardon{})
	}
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

// players lists everyone, with what this player may do about each.
func (m *roomMenu) players(a *app, r paint.Rect) {
	p, everyone := m.p, m.p.occupants()
	height := a.tall(row, 2*row-4)
	from, to := a.Pages(&r, &m.page, len(everyone), height+4)
	for _, o := range everyone[from:to] {
		line := r.Top(height, 4)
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
				a.toast(o.name+" is banned. The Room tab lifts bans.", paint.Sky)
			}})
	}
	return actions
}
