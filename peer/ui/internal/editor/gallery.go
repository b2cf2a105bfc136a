package editor

import (
	"context"
	"slices"
	"strconv"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/peer/arenas"
	"github.com/shunt/shunt/peer/ui/internal/draft"
	"github.com/shunt/shunt/peer/ui/internal/lang"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/scene"
	"github.com/shunt/shunt/peer/ui/internal/screen"
)

// gallery is the screen that chooses an arena to start from.
type gallery struct {
	*Workshop
	page   int
	blanks []*game.Map
	own    []arenas.Entry
	// listed is set once own has been asked for, and after is the visits to the editor by then.
	listed bool
	after  int
}

// A tile is an arena to start from.
type tile struct {
	id, label, tag string
	picture        *game.Map
	open           func()
}

// list reads the player's arenas at first, and again after each visit to the editor.
func (g *gallery) list(u *screen.UI) {
	if g.listed && g.after == g.visits {
		return
	}
	first, last := !g.listed, g.editor
	g.listed, g.after = true, g.visits
	u.Background(func(context.Context) func() {
		if last != nil {
			_ = last.file.flush() // The editor has reported any failure.
		}
		entries, err := g.Library.List()
		return func() {
			g.own = nil
			for _, e := range entries {
				if e.Err == nil {
					g.own = append(g.own, e)
				} else if err == nil {
					err = e.Err
				}
			}
			if err != nil && first {
				u.Warn(err)
			}
		}
	})
}

func (g *gallery) tiles() (tiles []tile) {
	for i, start := range []struct {
		label string
		rules game.Ruleset
	}{{"New arena", game.Points}, {"New pitch", game.Football}, {"New sea", game.FreeForAll}} {
		if i == len(g.blanks) {
			g.blanks = append(g.blanks, draft.Blank(start.rules))
		}
		tiles = append(tiles, tile{start.label, start.label, "+", g.blanks[i], func() { g.editCopy(g.blanks[i], lang.T("My arena")) }})
	}
	own := g.own
	if room := g.Room(); room != nil && room.CustomArena() != nil {
		current := arenas.Entry{Map: room.CustomArena()}
		if !slices.ContainsFunc(own, func(e arenas.Entry) bool { return e.Map.ID() == current.Map.ID() }) {
			own = append([]arenas.Entry{current}, own...)
		}
	}
	for _, e := range own {
		tag := "Yours"
		if e.File == "" {
			tag = "In this room"
		}
		tiles = append(tiles, tile{"file:" + e.File, lang.Verbatim(e.Map.About().Name), tag, e.Map, func() { g.edit(e) }})
	}
	for _, m := range arenas.BuiltIn() {
		about := m.About()
		tiles = append(tiles, tile{"arena:" + about.ID, about.Name, "", m, func() { g.editCopy(m, lang.F("%s remix", lang.T(about.Name))) }})
	}
	return tiles
}

// editCopy starts an arena of the player's own from another, under a name that they have not used.
func (g *gallery) editCopy(m *game.Map, name string) {
	d := m.Document()
	d.Name, d.Author, d.Description = name, g.Prefs.Options().Name, ""
	for n := 2; slices.ContainsFunc(g.own, func(e arenas.Entry) bool { return e.Map.About().Name == d.Name }); n++ {
		d.Name = name + " " + strconv.Itoa(n)
	}
	named, err := game.Compile(d)
	if err != nil { // A player's name may have more in it than an author's can.
		d.Author = ""
		named, err = game.Compile(d)
	}
	if err != nil {
		named = m
	}
	g.edit(arenas.Entry{Map: named})
}

func (g *gallery) Frame(u *screen.UI) {
	g.list(u)
	r := u.Sheet("Arena editor", 900, min(u.ByShape(484, 904), u.Screen.H-56))
	foot := r.Bottom(u.Target(40), screen.Gap)
	u.Caption("Start afresh, or from any arena. Your work is saved as you go.", r.Top(20+u.Growth(u.ByShape(0, 0.6)), 6).Left(), screen.Note().Within(r.W))

	// The rows fill what the pager leaves, less a unit for rounding.
	space := r.H - u.Target(34) - 1
	tiles, columns, pitch := g.tiles(), int(u.ByShape(5, 3)), space/max(float32(int(space/105+0.5)), 1)
	from, to := u.Pages(&r, &g.page, (len(tiles)+columns-1)/columns, pitch)
	for i := from * columns; i < min(to*columns, len(tiles)); i++ {
		at := r.Column(i%columns, columns, screen.Gap)
		at.Y, at.H = r.Y+float32(i/columns-from)*pitch, pitch-screen.Gap
		tiles[i].draw(u, at)
	}
	if u.ColourButton(foot.Column(1, 3, 12), "Open a file", "Open a file", paint.Sky) {
		g.openFile()
	}
	if u.ColourButton(foot.Column(2, 3, 12), "Paste a link", "Paste a link", paint.Sky) || u.In.Shortcut("V") {
		g.paste()
	}
	u.BackButton(foot.Column(0, 3, 12), "Back")
}

func (t tile) draw(u *screen.UI, r paint.Rect) {
	use := u.Area(t.id, r)
	if use.Focused {
		u.InkBox(r.Inset(-4, -4), 11, paint.Yellow, 2)
	}
	scene.For(t.picture.Mode()).Map(u.Canvas, r, t.picture)
	u.Text(t.label, paint.V(r.Centre().X, r.Y+r.H-14), paint.Headline(15, paint.White).Centred().Within(r.W-12))
	switch t.tag {
	case "":
	case "+":
		u.InkDisc(r.Centre().Plus(0, -8), 19, paint.Mint, 3)
		drawSign(u, r.Centre().Plus(0, -8), 9, true, paint.Ink)
	default:
		style := paint.Label(12, paint.Ink).Centred().Within(r.W - 24)
		plate := paint.R(r.X+5, r.Y+5, min(u.Measure(t.tag, style), style.Width)+14, u.TextSize(12)+8)
		u.InkBox(plate, 6, paint.Mint, 2)
		u.Text(t.tag, plate.Centre(), style)
	}
	if use.Clicked {
		t.open()
	}
}
