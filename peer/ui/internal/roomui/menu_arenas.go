package roomui

import (
	"context"
	"encoding/hex"
	"slices"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/peer/arenas"
	"github.com/shunt/shunt/peer/ui/internal/lang"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/scene"
	"github.com/shunt/shunt/peer/ui/internal/screen"
)

// The rules tab shows this many arenas at once. If there are more, the last tile turns the page.
const arenaColumns, arenaRows = 4, 2

// arenaPicker is the rules tab's choice of arena.
type arenaPicker struct {
	// own is the player's arenas, and any custom one that the room has had while the menu was open.
	own    []*game.Map
	listed bool
	page   int
	// shown is the arena whose page was last turned to, and among how many. More arenas can move it to another page.
	shown game.MapID
	among int
}

// load reads the player's arenas, once, and says what is wrong with the first that cannot be played.
func (k *arenaPicker) load(u *screen.UI, library arenas.Library) {
	if k.listed {
		return
	}
	k.listed = true
	u.Background(func(context.Context) func() {
		entries, err := library.List()
		return func() {
			for _, e := range entries {
				if e.Err == nil {
					k.add(e.Map)
				} else if err == nil {
					err = e.Err
				}
			}
			if err != nil {
				u.Warn(err)
			}
		}
	})
}

func (k *arenaPicker) add(m *game.Map) {
	if !slices.ContainsFunc(k.own, func(known *game.Map) bool { return known.ID() == m.ID() }) {
		k.own = append(k.own, m)
	}
}

// choices lists the arenas of the rules' game: those that suit the rule set, and then the player's others.
func (k *arenaPicker) choices(rules game.Rules) []*game.Map {
	if rules.Custom != nil {
		k.add(rules.Custom)
	}
	var made, general, others []*game.Map
	for _, m := range arenas.BuiltIn() {
		switch {
		case m.Suits(rules.Ruleset) && len(m.Rulesets()) == 1:
			made = append(made, m)
		case m.Suits(rules.Ruleset) || m == rules.Map():
			general = append(general, m)
		}
	}
	for _, m := range k.own {
		if m.Mode() == rules.Mode {
			others = append(others, m)
		}
	}
	return slices.Concat(made, general, others)
}

// pickArena shows arenas as small maps, and returns the rules with the one that was picked.
func (m *roomMenu) pickArena(u *screen.UI, r paint.Rect, rules game.Rules) game.Rules {
	const gap = 5
	k := &m.arenas
	k.load(u, m.p.Arenas)
	all, current, perPage := k.choices(rules), rules.Map().ID(), arenaColumns*arenaRows
	columns := min(max((len(all)+1)/arenaRows, 2), arenaColumns)
	if len(all) > perPage {
		perPage--
	}
	chosen := slices.IndexFunc(all, func(a *game.Map) bool { return a.ID() == current && (rules.Custom != nil) == slices.Contains(k.own, a) })
	if k.shown != current || k.among != len(all) {
		k.shown, k.among, k.page = current, len(all), max(chosen, 0)/perPage
	}
	pages := (len(all) + perPage - 1) / perPage
	k.page %= pages
	tile := func(i int) paint.Rect {
		t := r.Column(i%columns, columns, gap)
		t.H = (r.H - gap*(arenaRows-1)) / arenaRows
		t.Y += float32(i/columns) * (t.H + gap)
		return t
	}
	for i := k.page * perPage; i < min((k.page+1)*perPage, len(all)); i++ {
		if m.arenaTile(u, tile(i%perPage), all[i], i == chosen) {
			tour := rules.Tour
			rules = rules.WithMap(all[i])
			rules.Tour = tour && rules.Custom == nil
		}
	}
	if pages > 1 {
		if u.Button(u.Reach(tile(perPage).Inset(4, 8)), "More") {
			k.page++
		}
		m.helpFor(u, "More", lang.F("Page %d of %d. The arenas that you make or keep come last.", k.page%pages+1, pages))
	}
	return rules
}

// arenaTile draws one arena, and reports whether it was clicked.
func (m *roomMenu) arenaTile(u *screen.UI, tile paint.Rect, arena *game.Map, chosen bool) bool {
	id, about := "arena "+arena.About().ID, screen.AboutArena(arena)
	if sum := arena.ID(); slices.Contains(m.arenas.own, arena) {
		id = "arena " + hex.EncodeToString(sum[:]) // names need not differ
		if arena.Author() != "" {
			about.Blurb = lang.F("By %s. %s", lang.Verbatim(arena.Author()), about.Blurb)
		}
	}
	use := u.Area(id, tile)
	if m.helpFor(u, id, about.Blurb); use.Focused {
		u.InkBox(tile.Inset(-4, -4), 11, paint.Yellow, 2)
	}
	scene.For(arena.Mode()).Map(u.Canvas, tile, arena)
	u.Caption(about.Name, paint.V(tile.Centre().X, tile.Y+tile.H-u.TextSize(13)), paint.Headline(13, paint.White).Centred().Within(tile.W-12+u.Growth(0.2)))
	if chosen {
		u.InkDisc(paint.V(tile.X+15, tile.Y+15), 13, paint.Mint, 2.5)
		u.Tick(paint.V(tile.X+15, tile.Y+15), 7, paint.Ink)
	}
	if !chosen {
		u.Veil(tile)
	}
	return use.Clicked
}

// keepArena saves the room's custom arena among the player's own.
func (p *Play) keepArena(u *screen.UI) {
	arena := p.World.Rules.Custom
	u.Background(func(context.Context) func() {
		file, err := p.Arenas.Save(arena)
		if err != nil {
			return func() { u.Warn(err) }
		}
		return func() { u.Toast(lang.F("Kept with your arenas, as %s", lang.Verbatim(file)), paint.Mint) }
	})
}
