package editor

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/shunt/shunt/game/arena"
	"github.com/shunt/shunt/peer/arenas"
	"github.com/shunt/shunt/peer/ui/internal/draft"
	"github.com/shunt/shunt/peer/ui/internal/lang"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/screen"
)

// maxDescription is the characters that the format allows.
const maxDescription = 120

// drawPanel shows the settings of the selected item, or else those of the arena.
func (e *editor) drawPanel(u *screen.UI, r paint.Rect) {
	d, height := e.draft, u.Target(rowHeight)
	it, selected := d.Selected()
	title := "Arena"
	var rows []row
	if selected {
		title, rows = nameOf(it, d.Map().Mode()), e.itemRows(it)
	} else {
		rows = e.arenaRows(u)
	}
	if title != e.subject {
		e.subject, e.page = title, 0
	}
	columns, lines := int(u.ByShape(1, 3)), int((r.H-gap+1)/(height+gap))-1
	if !u.Portrait() {
		r.H = min(r.H, float32(1+min(len(rows), lines))*(height+gap)+gap)
	}
	u.InkBox(r, 12, paint.Paper, 3)
	r = r.Inset(gap, gap)
	head := r.Top(height, gap)
	if selected && it.Type != draft.Ring && it.Type != draft.Pitch && !d.IsSea() {
		if iconButton(u, head.Trail(height, gap), "delete", true, func(at paint.Vec) { drawBin(u, at) }) {
			e.try(d.Delete())
		}
		if iconButton(u, head.Trail(height, gap), "duplicate", true, func(at paint.Vec) { drawCopies(u, at) }) {
			e.try(d.Duplicate())
		}
	}
	u.Text(title, head.Left().Plus(5, 0), paint.Label(18, paint.Ink).Within(head.W-5))

	if fit := max(lines*columns, 2); len(rows) > fit {
		pages := (len(rows) + fit - 2) / (fit - 1)
		e.page %= pages
		page := make([]row, fit)
		copy(page, rows[e.page*(fit-1):])
		page[fit-1] = row{label: "More", value: strconv.Itoa(e.page+1) + " / " + strconv.Itoa(pages), step: func(by int) { e.page += pages + by }}
		rows = page
	}
	for i, w := range rows {
		if cell := r.Column(i%columns, columns, gap); w.label != "" {
			w.draw(u, paint.R(cell.X, cell.Y+float32(i/columns)*(height+gap), cell.W, height))
		}
	}
}

func (e *editor) itemRows(it draft.Item) (rows []row) {
	d := e.draft
	change := func(edit func(*draft.Item)) { e.try(d.Change(edit)) }
	switch it.Type {
	case draft.Piece:
		shapes := []arena.Shape{arena.Disc, arena.Box, arena.Polygon, arena.Arc}
		if d.IsSea() {
			shapes = shapes[:arena.Arc]
		}
		if it.Kind != arena.Whirlpool {
			rows = append(rows, row{label: "Shape", value: [...]string{"Disc", "Box", "Polygon", "Arc"}[it.Shape], step: func(by int) {
				change(func(it *draft.Item) { it.Reshape(screen.Cycle(shapes, it.Shape, by)) })
			}})
		}
	case draft.Spawn, draft.Goal:
		teams := []arena.Team{arena.Orange, arena.Blue}
		if it.Type == draft.Spawn {
			teams = append(teams, arena.AnyTeam)
		}
		rows = append(rows, row{label: "Team", value: [...]string{"By its half", "Orange", "Blue"}[it.Team], step: func(by int) {
			change(func(it *draft.Item) { it.Team = screen.Cycle(teams, it.Team, by) })
		}})
	case draft.Ring, draft.Pitch:
	}
	for _, p := range d.Properties() {
		value := number(p.Value) + p.Unit
		if p.ZeroIsOff && p.Value == 0 {
			value = "Off"
		}
		rows = append(rows, row{label: p.Name, value: value, repeat: &e.repeat, step: func(by int) { e.try(d.Step(p, by)) }})
	}
	if it.Type == draft.Piece && !d.IsSea() {
		rows = append(rows,
			row{label: "Bring to front", press: func() { e.try(d.Restack(true)) }},
			row{label: "Send to back", press: func() { e.try(d.Restack(false)) }})
	}
	return rows
}

func (e *editor) arenaRows(u *screen.UI) []row {
	d, m := e.draft, e.draft.Map()
	text := func(label, value string, limit int, set func(*arena.Document, string)) row {
		return row{label: label, value: cmp.Or(lang.Verbatim(value), "…"), press: func() {
			u.Push(&screen.Prompt{
				Title: label, Label: label, Field: field(limit, value), Accept: func(string) {},
				Check: func(answer string) error {
					return d.Describe(func(doc *arena.Document) { set(doc, strings.TrimSpace(answer)) })
				},
			})
		}}
	}
	rows := []row{text("Name", m.About().Name, arena.MaxName, func(doc *arena.Document, s string) { doc.Name = s }), e.coloursRow()}
	if suited := m.Rulesets(); len(suited) > 1 {
		rows = append(rows, row{label: "Test as", value: d.Ruleset().About().Name, step: func(by int) { d.Show(screen.Cycle(suited, d.Ruleset(), by)) }})
	}
	for _, r := range m.Mode().Rulesets() {
		value := "Off"
		if m.Suits(r) {
			value = "On"
		}
		rows = append(rows, row{label: r.About().Name, value: value, step: func(int) { e.try(d.Suit(r, !m.Suits(r))) }})
	}
	return append(rows,
		text("Author", m.Author(), arena.MaxName, func(doc *arena.Document, s string) { doc.Author = s }),
		text("Description", m.About().Blurb, maxDescription, func(doc *arena.Document, s string) { doc.Description = s }),
		row{label: "Make a copy", press: func() {
			e.edit(arenas.Entry{Map: m})
			e.editor.save(u)
			u.Toast("This is the copy. The original is kept as it was", paint.Mint)
		}},
		row{label: "Delete", press: func() {
			u.Push(&screen.Message{
				Title: "Delete this arena?", Text: lang.F("%s will be gone for good.", lang.Verbatim(m.About().Name)),
				Action: "Delete", Destructive: true, Act: func() { e.remove(u) },
			})
		}})
}

// coloursRow offers the colours of the game's built-in arenas.
func (e *editor) coloursRow() row {
	m := e.draft.Map()
	w, choices := row{label: "Colours", value: "Custom"}, []arena.Colours(nil)
	for _, a := range m.Mode().Arenas() {
		if colours := a.Map().Colours(); !slices.Contains(choices, colours) {
			if choices = append(choices, colours); colours == m.Colours() {
				w.value = a.About().Name
			}
		}
	}
	w.step = func(by int) {
		e.try(e.draft.Describe(func(doc *arena.Document) { doc.Colours = screen.Cycle(choices, doc.Colours, by) }))
	}
	return w
}

func (e *editor) remove(u *screen.UI) {
	u.Background(func(context.Context) func() {
		err := e.file.remove()
		return func() {
			if e.try(err); err == nil && u.Top() == e {
				u.Pop()
			}
		}
	})
}
