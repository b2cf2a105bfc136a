package editor

import (
	"context"
	"fmt"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/arenas"
	"github.com/shunt/shunt/peer/ui/internal/draft"
	"github.com/shunt/shunt/peer/ui/internal/input"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/scene"
	"github.com/shunt/shunt/peer/ui/internal/screen"
)

// editor is the screen on which an arena is changed.
type editor struct {
	*Workshop
	draft *draft.Draft
	file  *autosave
	// settled is the arena as of the last whole step, which has been sent to file and searched for warnings.
	settled  *game.Map
	warnings []game.Warning

	// tool is nil for selecting.
	tool    *tool
	gesture gesture
	repeat  repeater
	// page is that of the panel, and subject what the panel was about when it was turned.
	page    int
	subject string

	stage *scene.Stage
	state room.State
	view  scene.Viewpoint
	// window is the part of the screen that the controls leave to the arena.
	window paint.Rect
}

func newEditor(w *Workshop, entry arenas.Entry) *editor {
	e := &editor{
		Workshop: w, draft: draft.New(entry.Map), file: newAutosave(w.Library, entry),
		settled: entry.Map, warnings: entry.Map.Warnings(), stage: scene.NewStage(w.UI.Canvas, w.UI.Synth),
	}
	e.state = room.NewState(e.rules(), room.DefaultSettings(), 1)
	return e
}

// rules are those under which the arena is shown and driven.
func (e *editor) rules() game.Rules {
	m := e.draft.Map()
	return game.DefaultRules(m.Mode()).WithRuleset(e.draft.Ruleset()).WithMap(m)
}

// layout is where the editor's controls are.
type layout struct{ bar, tools, panel, arena paint.Rect }

func layOut(u *screen.UI) (l layout) {
	r, row := u.Screen.Inset(gap, gap), u.Target(rowHeight)
	if u.Portrait() {
		l.bar = r.Top(2*row+gap, 2*gap)
		l.tools = r.Bottom(2*max(row, 60)+3*gap, gap)
		l.panel = r.Bottom(3*row+4*gap, gap)
	} else {
		l.bar = r.Top(row, 2*gap)
		l.tools = r.Lead(2*max(row, 68)+3*gap, gap)
		l.tools.H = min(l.tools.H, 6*max(row, 72)+7*gap)
		l.panel = r.Trail(max(200, 3.2*row), gap)
	}
	l.arena = r
	return l
}

// Frame draws the controls. Workshop.DrawBehind has drawn the arena.
func (e *editor) Frame(u *screen.UI) {
	l := layOut(u)
	u.KeepToastsBelow(l.arena.Y)
	e.drawSelection(u)
	e.drawStatus(u)
	u.PointerOnly(func() {
		e.drawTools(u, l.tools)
		e.drawPanel(u, l.panel)
		e.drawBar(u, l.bar)
	})
	if u.Top() == e {
		drawTip(u)
		e.point(u)
		e.keys(u)
	}
	if !e.gesture.active && !u.In.Pointer.Down {
		e.settle(u)
	}
}

// try reports an edit that was refused.
func (e *editor) try(err error) {
	if err != nil {
		e.UI.Warn(err)
	}
}

// settle ends a step of the history, and saves it.
func (e *editor) settle(u *screen.UI) {
	e.draft.Settle()
	if m := e.draft.Map(); m.ID() != e.settled.ID() {
		e.settled, e.warnings = m, m.Warnings()
		e.save(u)
	}
}

func (e *editor) save(u *screen.UI) {
	file := e.file
	file.latest.Store(e.settled)
	u.Background(func(context.Context) func() {
		err := file.flush()
		return func() {
			if err != nil {
				u.Warn(fmt.Errorf("the arena was not saved: %w", err))
			}
		}
	})
}

func (e *editor) keys(u *screen.UI) {
	in, d := u.In, e.draft
	_, selected := d.Selected()
	way := 1
	if in.Down[ebiten.KeyShift] {
		way = -1
	}
	switch back := u.Back(); {
	case e.gesture.active:
		if back {
			e.cancel()
		}
	case back && (selected || e.tool != nil):
		e.choose(nil)
	case back:
		u.Pop()
	case in.Entered() || in.PadPressed(input.Start):
		e.drive(u)
	case in.Shortcut("Y"), in.Shortcut("Z") && way < 0:
		d.Redo()
	case in.Shortcut("Z"):
		d.Undo()
	case in.Shortcut("D"):
		e.try(d.Duplicate())
	case in.Shortcut("S"):
		e.save(u)
	case in.KeyPressed(ebiten.KeyDelete), in.KeyPressed(ebiten.KeyBackspace):
		e.try(d.Delete())
	case in.Repeats(ebiten.KeyR):
		e.try(d.Turn(way))
	case in.KeyPressed(ebiten.KeyHome):
		e.fit()
	}
	for key, step := range map[input.Key]draft.Point{
		ebiten.KeyArrowLeft: {X: -1}, ebiten.KeyArrowRight: {X: 1}, ebiten.KeyArrowUp: {Y: -1}, ebiten.KeyArrowDown: {Y: 1},
	} {
		switch {
		case !in.Repeats(key) || e.gesture.active:
		case selected:
			e.try(d.Nudge(step))
		default:
			e.pan(vec(step).Mul(-30))
		}
	}
}

// choose takes up a tool, or with nil puts it down.
func (e *editor) choose(t *tool) {
	e.tool = t
	e.draft.Deselect()
}

func (e *editor) drive(u *screen.UI) { u.Push(newTestDrive(u, e.Prefs, e.rules())) }

// play takes the arena to the open room, or to a new one.
func (e *editor) play(u *screen.UI) {
	e.save(u)
	if room := e.Room(); room != nil {
		room.UseArena(u, e.draft.Map(), e.draft.Ruleset())
	} else {
		e.Host(e.rules())
	}
}
