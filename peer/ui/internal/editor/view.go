package editor

import (
	"math"
	"strings"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/arena"
	"github.com/shunt/shunt/game/fixed"
	"github.com/shunt/shunt/peer/ui/internal/draft"
	"github.com/shunt/shunt/peer/ui/internal/input"
	"github.com/shunt/shunt/peer/ui/internal/lang"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/scene"
	"github.com/shunt/shunt/peer/ui/internal/screen"
)

// The limits of the zoom, in drawing units a metre.
const leastZoom, mostZoom = 1.2, 60

// fit shows the whole arena, with room to add to it.
func (e *editor) fit() {
	extent := e.draft.Map().Preview().Extent
	size := paint.V(float32(extent.X.Float()), float32(extent.Y.Float())).Mul(2).Plus(8, 8)
	e.view = scene.ViewOf(paint.Around(paint.Vec{}, size.X, size.Y), e.window.Inset(0, 30))
}

func (e *editor) pan(by paint.Vec) { e.focus(e.view.Ground(e.view.Anchor.Sub(by))) }

func (e *editor) focus(at paint.Vec) {
	const most = arena.MaxCoordinate
	e.view.Focus = paint.V(paint.Clamp(at.X, -most, most), paint.Clamp(at.Y, -most, most))
}

// zoom keeps the ground at a place on the screen where it is.
func (e *editor) zoom(about paint.Vec, factor float32) {
	held := e.view.Ground(about)
	e.view.Zoom = paint.Clamp(e.view.Zoom*factor, leastZoom, mostZoom)
	e.pan(about.Sub(e.view.Screen(held)))
}

// drawArena draws the arena as it is at the start of a round, and the marks that only the editor shows.
func (e *editor) drawArena(u *screen.UI) {
	if window := layOut(u).arena; window != e.window && !e.gesture.active {
		e.window = window
		e.fit()
	}
	w := &e.state.World
	if rules := e.rules(); rules != w.Rules {
		w.SetRules(rules)
	}
	w.Layout = e.draft.Map().Layout(e.draft.Ruleset(), 0, fixed.One)
	e.stage.Draw(u.Screen, &scene.Frame{
		World: w, Roster: &e.state.Roster, Local: scene.Nobody(), Window: e.window, Viewpoint: &e.view, Dt: u.Dt, Background: true,
	}, nil)
	e.drawGrid(u)
	e.drawAxes(u)
	for _, it := range e.draft.Items() {
		switch it.Type {
		case draft.Ring:
			e.drawRing(u, it)
		case draft.Spawn:
			e.drawSpawn(u, vec(it.At), it.Team)
		case draft.Piece, draft.Goal, draft.Pitch:
		}
	}
	for _, warning := range e.warnings {
		drawWarningSign(u, e.view.Screen(warningPlace(warning)).Plus(0, -16+2*paint.Sin(u.Time*5)), 13)
	}
}

func (e *editor) drawGrid(u *screen.UI) {
	const closest = 9 // drawing units between lines
	step := float32(e.draft.Grid)
	if step == 0 {
		return
	}
	for step*e.view.Zoom < closest {
		step *= 2
	}
	low, high := e.view.Ground(paint.Vec{}), e.view.Ground(paint.V(u.Screen.W, u.Screen.H))
	for x := step * float32(math.Ceil(float64(low.X/step))); x < high.X; x += step {
		u.Box(paint.R(e.view.Screen(paint.V(x, 0)).X-0.5, 0, 1, u.Screen.H), 0, paint.Ink.Fade(0.1))
	}
	for y := step * float32(math.Ceil(float64(low.Y/step))); y < high.Y; y += step {
		u.Box(paint.R(0, e.view.Screen(paint.V(0, y)).Y-0.5, u.Screen.W, 1), 0, paint.Ink.Fade(0.1))
	}
}

// drawAxes shows the mirrors, or the spokes between the copies.
func (e *editor) drawAxes(u *screen.UI) {
	s := e.draft.Symmetry
	spokes := s.Turns
	if s.Mirror {
		spokes = 2 * max(s.Turns, 1)
	}
	for i := range spokes {
		end := paint.Polar(2*arena.MaxCoordinate, 2*math.Pi*(float32(i)/float32(spokes)-0.25))
		u.Line(e.view.Screen(paint.Vec{}), e.view.Screen(end), 2, paint.Sky.Fade(0.9))
	}
}

func (e *editor) drawRing(u *screen.UI, ring draft.Item) {
	const cars = 8
	points := ring.Outline()
	for i := 1; i < len(points); i++ {
		from, to := e.view.Screen(vec(points[i-1])), e.view.Screen(vec(points[i]))
		u.Line(from.Lerp(to, 0.2), from.Lerp(to, 0.8), 2, paint.Grape.Fade(0.55))
	}
	for i := range cars {
		way := paint.Polar(0.5, 2*math.Pi*(float32(i)+0.5)/cars)
		old := u.Opacity(0.55)
		e.drawSpawn(u, paint.V(way.X*float32(ring.Size.X), way.Y*float32(ring.Size.Y)), arena.AnyTeam)
		u.Opacity(old)
	}
}

// drawSpawn shows a vehicle where one will start.
func (e *editor) drawSpawn(u *screen.UI, at paint.Vec, team arena.Team) {
	mode, look, length := e.draft.Map().Mode(), scene.LookOf(2), float32(2.6)
	if team == arena.Orange || team == arena.AnyTeam && at.X < 0 {
		look = look.InTeam(0)
	} else {
		look = look.InTeam(1)
	}
	if mode == game.Ships {
		length = 6.5
	}
	e.stage.Scene(mode).Portrait(u.Canvas, e.view.Screen(at), length*e.view.Zoom, at.Mul(-1).Angle(), look)
}

func (e *editor) outline(u *screen.UI, it draft.Item, width float32, colour paint.Colour) {
	points := it.Outline()
	for i, p := range points {
		u.Line(e.view.Screen(vec(p)), e.view.Screen(vec(points[(i+1)%len(points)])), width, colour)
	}
}

// drawPath joins an item's stops, and shows it at each.
func (e *editor) drawPath(u *screen.UI, it draft.Item) {
	from, there := it.At, it
	for _, stop := range it.Path.Stops {
		there.At = draft.Point{X: it.At.X + stop.X, Y: it.At.Y + stop.Y}
		u.Line(e.view.Screen(vec(from)), e.view.Screen(vec(there.At)), 3, paint.Pink)
		e.outline(u, there, 2, paint.Pink)
		from = there.At
	}
	if len(it.Path.Stops) > 1 {
		u.Line(e.view.Screen(vec(from)), e.view.Screen(vec(it.At)), 3, paint.Pink)
	}
}

// drawSelection shows what a click would do, and the selected item with its handles.
func (e *editor) drawSelection(u *screen.UI) {
	d, at := e.draft, u.In.Pointer.At
	hovered, overHandle := e.handleAt(u, at)
	hovering := u.In.Last != input.Finger && !e.gesture.active && e.overArena(u)
	if hovering && !overHandle {
		under, found, _ := d.Under(e.ground(at), e.metres(slack(u)))
		if e.tool != nil && (!found || !under.Small()) {
			for _, it := range d.Preview(e.tool.item(d.Map().Mode()), e.ground(at)) {
				e.outline(u, it, 5, paint.Ink.Fade(0.5))
				e.outline(u, it, 2, paint.White)
			}
		} else if found {
			e.outline(u, under, 3, paint.Sky)
		}
	}
	it, selected := d.Selected()
	if !selected {
		return
	}
	for _, twin := range d.Twins() {
		e.outline(u, twin, 2.5, paint.Sky)
	}
	e.drawPath(u, it)
	e.outline(u, it, 6, paint.Ink)
	e.outline(u, it, 3, paint.White)
	for _, h := range e.handles(u) {
		at, radius := e.view.Screen(vec(h.At)), 0.7*handleRadius(u)
		if hovering && overHandle && h.At == hovered.At {
			radius *= 1.3
		}
		if h.Role == draft.Rotate || h.Role == draft.Resize && it.Shape == arena.Disc {
			u.Line(e.view.Screen(vec(it.At)), at, 2, paint.Ink.Fade(0.6))
		}
		switch h.Role {
		case draft.Resize:
			u.InkBox(paint.Around(at, 1.8*radius, 1.8*radius), 3, paint.White, 2.5)
		case draft.Rotate:
			u.InkDisc(at, 1.5*radius, paint.Mint, 2.5)
			drawTurn(u, at, 0.75*radius, 1)
		case draft.AddCorner:
			u.InkDisc(at, radius, paint.Paper, 2)
			drawSign(u, at, radius/2, true, paint.Ink)
		case draft.Stop:
			u.InkDisc(at, 1.2*radius, paint.Pink, 2.5)
		}
	}
}

func warningPlace(w game.Warning) paint.Vec {
	return paint.V(float32(w.At.X.Float()), float32(w.At.Y.Float()))
}

// warningText words a warning for the editor, where a sign shows which item is meant.
func warningText(w game.Warning) string {
	switch field, _, listed := strings.Cut(w.Field, "["); {
	case field == "spawns" && listed, field == "spawn_ring":
		return "A spawn point is over a hole or on an obstacle"
	case field == "spawns":
		return "One team has no spawn point"
	case field == "goals" && listed:
		return "The ball cannot reach a goal"
	case field == "goals":
		return "One team has no goal"
	case field == "pitch":
		return "The ball has no clear ground to start on"
	case field == "pieces": // a piece has one warning
		return "Ships cannot leave a whirlpool this large. Put a hole in it"
	}
	return screen.Sentence(w.Message)
}

// advice says what to try next.
func (e *editor) advice() string {
	it, selected := e.draft.Selected()
	switch {
	case selected && it.Type == draft.Ring:
		return "Players start on this ring. Drag it to resize it"
	case selected && len(it.Path.Stops) > 0:
		return "Drag the pink dots to lay out its path"
	case selected && e.tool != nil:
		return "Place more, or drag a piece to move it"
	case selected:
		return "Drag it to move it, or a handle to resize or turn it"
	case e.tool != nil:
		return "Click or tap to place one, or drag to draw it"
	}
	return "Pick a piece to add, or select one on the arena"
}

// drawStatus draws the name, the first warning and the advice, and the buttons that zoom.
func (e *editor) drawStatus(u *screen.UI) {
	r, side := e.window.Inset(4, 0), u.Target(30)
	r.Top(6, 0)
	top := r.Top(side, gap)
	u.PointerOnly(func() {
		for _, b := range []struct {
			id     string
			factor float32
		}{{"zoom-in", 1.3}, {"zoom-out", 1 / 1.3}} {
			// Fingers pinch.
			if u.In.Last != input.Finger && iconButton(u, top.Trail(side, gap), b.id, true, func(at paint.Vec) { drawSign(u, at, 7, b.factor > 1, paint.Ink) }) {
				e.zoom(e.window.Centre(), b.factor)
			}
		}
		if iconButton(u, top.Trail(side, gap), "fit", true, func(at paint.Vec) { drawCorners(u, at, 8) }) {
			e.fit()
		}
	})
	top.H = 30
	top.Lead(u.Text(lang.Verbatim(e.settled.About().Name), top.Left(), paint.Headline(20, paint.White).Within(top.W-110)), 12)
	if e.file.holds(e.settled) {
		u.Text("Saved", top.Left().Plus(0, 2), paint.Body(13, paint.Mint).Inked().Within(100))
	}
	note := func(text string, fill, ink paint.Colour, indent float32) paint.Rect {
		style := paint.Body(14, ink).Centred()
		width := min(u.Measure(text, style)+2, r.W-20-indent)
		height := float32(len(u.Wrap(text, style, width))) * u.TextSize(style.Size) * paint.Leading
		plate := paint.Around(r.Bottom(height+12, gap).Centre(), width+20+indent, height+12)
		u.Box(plate, 10, fill)
		u.Paragraph(text, paint.R(plate.X+10+indent, plate.Y+6, width, height), style)
		return plate
	}
	note(e.advice(), paint.Night.Fade(0.86), paint.White, 0)
	if len(e.warnings) > 0 {
		drawWarningSign(u, note(warningText(e.warnings[0]), paint.Orange, paint.Ink, 26).Left().Plus(19, 1), 10)
	}
}
