package editor

import (
	"slices"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/arena"
	"github.com/shunt/shunt/peer/ui/internal/draft"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/scene"
	"github.com/shunt/shunt/peer/ui/internal/screen"
)

// A tool places one kind of item.
type tool struct {
	// name is what the item is called among cars, and atSea among ships if that differs.
	name, atSea string
	typ         draft.Type
	kind        arena.Kind
}

var tools = [...]tool{
	{name: "Floor", atSea: "Water", kind: arena.Floor},
	{name: "Hole", kind: arena.Hole},
	{name: "Wall", atSea: "Island", kind: arena.Wall},
	{name: "Bumper", kind: arena.Bumper},
	{name: "Ice", kind: arena.Ice},
	{name: "Sand", atSea: "Shoal", kind: arena.Shoal},
	{name: "Whirlpool", kind: arena.Whirlpool},
	{name: "Boost", kind: arena.Boost},
	{name: "Conveyor", atSea: "Current", kind: arena.Conveyor},
	{name: "Spawn", typ: draft.Spawn},
	{name: "Goal", typ: draft.Goal},
}

func (t *tool) label(mode game.Mode) string {
	if mode == game.Ships && t.atSea != "" {
		return t.atSea
	}
	return t.name
}

func (t *tool) item(mode game.Mode) draft.Item {
	switch t.typ {
	case draft.Spawn:
		return draft.NewSpawn()
	case draft.Goal:
		return draft.NewGoal()
	default:
		return draft.NewPiece(t.kind, mode)
	}
}

// nameOf is what an item is called.
func nameOf(it draft.Item, mode game.Mode) string {
	if i := slices.IndexFunc(tools[:], func(t tool) bool { return t.typ == it.Type && t.kind == it.Kind }); i >= 0 {
		return tools[i].label(mode)
	}
	if it.Type == draft.Ring {
		return "Spawn ring"
	}
	return "Pitch"
}

func (e *editor) drawTools(u *screen.UI, r paint.Rect) {
	u.InkBox(r, 12, paint.Paper, 3)
	r = r.Inset(gap, gap)
	mode, columns := e.draft.Map().Mode(), int(u.ByShape(2, 6))
	rows := float32((len(tools) + 1) / columns)
	offered := []*tool{nil}
	for i := range tools {
		if tools[i].typ != draft.Goal || e.draft.Ruleset() == game.Football {
			offered = append(offered, &tools[i])
		}
	}
	if !slices.Contains(offered, e.tool) {
		e.tool = nil
	}
	for i, t := range offered {
		cell, label, fill := r.Column(i%columns, columns, gap), "Select", paint.White
		cell.H = (r.H+gap)/rows - gap
		cell.Y += float32(i/columns) * (cell.H + gap)
		if t != nil {
			label = t.label(mode)
		}
		use := u.Area("tool:"+label, cell)
		if use.Held && u.In.Pointer.Pressed {
			if e.choose(t); t != nil {
				e.carry(t, u.In.Pointer.At)
			}
		}
		if t == e.tool {
			fill = paint.Yellow
		}
		plate(u, cell, use, fill)
		size := u.TextSize(12)
		u.Text(label, paint.V(cell.Centre().X, cell.Y+cell.H-size), paint.Body(12, paint.Ink).Centred().Within(cell.W-4))
		e.drawIcon(u, t, cell.Centre().Plus(0, -0.65*size))
	}
}

func (e *editor) drawIcon(u *screen.UI, t *tool, at paint.Vec) {
	const line = 2.5
	mode, box := e.draft.Map().Mode(), paint.Around(at, 38, 26)
	pick := func(cars, ships paint.Colour) paint.Colour {
		if mode == game.Ships {
			return ships
		}
		return cars
	}
	arrows := func(fill, colour paint.Colour) {
		u.InkBox(box, 5, fill, line)
		drawChevron(u, at.Plus(-6, 0), 6, 3.5, colour)
		drawChevron(u, at.Plus(6, 0), 6, 3.5, colour)
	}
	switch {
	case t == nil:
		u.Line(at, at.Plus(7, 12), 6, paint.Ink)
		u.Polygon(paint.Ink, at.Plus(-8, -14), at.Plus(11, 1), at.Plus(-6, 10))
	case t.typ == draft.Spawn:
		e.stage.Scene(mode).Portrait(u.Canvas, at.Plus(0, 3), 32, -0.4, scene.LookOf(2).InTeam(0))
	case t.typ == draft.Goal:
		u.InkBox(box, 3, scene.TeamColour(1), line)
		u.InkDisc(at, 7, paint.White, 2)
	case t.kind == arena.Floor:
		u.InkBox(box, 7, pick(paint.Red, paint.Sand), line)
		u.Box(box.Inset(5, 5), 3, pick(paint.Sand, paint.Sky))
	case t.kind == arena.Hole:
		u.InkDisc(at, 15, paint.Red, line)
		u.Disc(at, 11, paint.Ink)
	case t.kind == arena.Wall && mode == game.Ships:
		u.InkBox(box, 13, paint.Sand, line)
		u.Box(box.Inset(6, 6), 7, paint.Mint.Mix(paint.Ink, 0.2))
	case t.kind == arena.Wall:
		u.InkBox(box.Inset(-2, 7), 5, paint.Orange.Mix(paint.Yellow, 0.5), line)
	case t.kind == arena.Bumper:
		u.InkDisc(at, 14, paint.Pink, line)
		u.Star(at, 9, 4, 5, 0, 0, paint.White, 0)
	case t.kind == arena.Ice:
		u.InkDisc(at, 15, paint.Sky.Mix(paint.White, 0.55), line)
		u.Star(at, 10, 2.5, 6, 0, 0, paint.White, 0)
	case t.kind == arena.Shoal:
		u.InkDisc(at, 15, paint.Orange.Mix(paint.Sand, 0.55), line)
		for i := range 5 {
			u.Disc(at.Add(paint.Polar(7, 1.257*float32(i))), 1.6, paint.Orange.Mix(paint.Ink, 0.4))
		}
	case t.kind == arena.Whirlpool:
		u.InkDisc(at, 15, paint.Lilac, line)
		u.Arc(at, 9, u.Time, 4, 2.5, paint.Grape)
		u.Arc(at, 4, u.Time+3, 4, 2.5, paint.Grape)
	case t.kind == arena.Boost:
		arrows(paint.Mint, paint.White)
	default:
		arrows(paint.Grape, paint.Yellow)
	}
}
