package editor

import (
	"math"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/shunt/shunt/game/arena"
	"github.com/shunt/shunt/peer/ui/internal/draft"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/screen"
	"github.com/shunt/shunt/peer/ui/internal/sound"
)

// A gesture is one press of the mouse or of fingers on the arena, until they lift.
type gesture struct {
	active bool
	// from is where it began, and last where the pointer was a frame ago, on the screen.
	from, last paint.Vec
	// moved is set once it is no longer a tap.
	moved bool
	// drag, if set, follows the pointer. Otherwise the view does.
	drag draft.Drag
	tap  func()
	// fromTools is set while a new piece is dragged out of the tools.
	fromTools bool
	// spread is how far apart two fingers were a frame ago, or 0.
	spread float32
}

// slack is how far a pointer can move and still tap, in drawing units. It is also how near to an item it must come.
func slack(u *screen.UI) float32 { return max(5, u.ForFinger(9)) }

// handleRadius is how near to a handle a pointer must come, in drawing units.
func handleRadius(u *screen.UI) float32 { return max(10, u.ForFinger(17)) }

func vec(p draft.Point) paint.Vec { return paint.V(float32(p.X), float32(p.Y)) }

// ground is the point of the arena at a place on the screen.
func (e *editor) ground(at paint.Vec) draft.Point {
	p := e.view.Ground(at)
	return draft.Point{X: float64(p.X), Y: float64(p.Y)}
}

func (e *editor) metres(units float32) float64 { return float64(units / e.view.Zoom) }

func (e *editor) handles(u *screen.UI) []draft.Handle {
	return e.draft.Handles(e.metres(2 * handleRadius(u)))
}

// handleAt returns the nearest handle within reach of a place on the screen.
func (e *editor) handleAt(u *screen.UI, at paint.Vec) (nearest draft.Handle, found bool) {
	least := handleRadius(u)
	for _, h := range e.handles(u) {
		if far := e.view.Screen(vec(h.At)).Sub(at).Len(); far < least {
			nearest, found, least = h, true, far
		}
	}
	return nearest, found
}

func (e *editor) overArena(u *screen.UI) bool {
	return e.window.Has(u.In.Pointer.At) && !u.OverControl(u.In.Pointer.At)
}

// point follows the mouse and fingers.
func (e *editor) point(u *screen.UI) {
	g, p := &e.gesture, u.In.Pointer
	if u.In.Wheel != 0 && e.window.Has(p.At) {
		e.zoom(p.At, float32(math.Pow(1.15, float64(paint.Clamp(u.In.Wheel, -1.5, 1.5)))))
	}
	if touches := u.In.Touches; len(touches) > 1 && (g.active || e.overArena(u)) {
		e.pinch(touches[0].At, touches[1].At)
		return
	}
	switch {
	case g.spread > 0: // The finger that is left after a pinch does nothing.
		g.active, g.last = len(u.In.Touches) > 0, paint.Vec{}
		if !g.active {
			*g = gesture{}
		}
	case p.Pressed && e.overArena(u):
		*g = gesture{active: true, from: p.At}
		g.drag, g.tap = e.begin(u, p.At)
	case g.active:
		e.follow(u)
	case u.In.OtherButton:
		e.pan(p.At.Sub(g.last))
	}
	if g.spread == 0 {
		g.last = p.At
	}
}

// begin works out what a press would do if it became a drag, and if it stayed a tap.
func (e *editor) begin(u *screen.UI, at paint.Vec) (drag draft.Drag, tap func()) {
	d, from, reach := e.draft, e.ground(at), e.metres(slack(u))
	pick := func() { d.Select(from, reach) }
	if u.In.Down[ebiten.KeySpace] {
		return nil, nil
	}
	if h, found := e.handleAt(u, at); found {
		return d.Pull(h, from), nil
	}
	under, found, selected := d.Under(from, reach)
	if e.tool == nil {
		// A floor moves only once it is selected, so that a slip moves the view instead.
		if found && (selected || under.Small() || under.Type != draft.Piece) {
			pick()
			return d.Move(from), nil
		}
		return nil, pick
	}
	item := e.tool.item(d.Map().Mode())
	place := func() {
		e.try(d.Place(item, from))
		u.Synth.Play(sound.Select, 1, 0)
	}
	if !found || !under.Small() {
		return d.Draw(item, from), place
	}
	// Walls are drawn from other walls, so one moves only once it is selected.
	if !selected && isWall(item) && isWall(under) {
		return d.Draw(item, from), pick
	}
	// What is there can be moved without putting the tool down.
	if pick(); under.Type == item.Type && under.Kind == item.Kind {
		place = nil
	}
	return d.Move(from), place
}

func isWall(it draft.Item) bool { return it.Type == draft.Piece && it.Kind == arena.Wall }

func (e *editor) follow(u *screen.UI) {
	g, p := &e.gesture, u.In.Pointer
	g.moved = g.moved || p.At.Sub(g.from).Len() > slack(u)
	switch {
	case !g.moved || p.At == g.last:
	case g.fromTools && !e.window.Has(p.At):
		e.draft.Cancel()
	case g.drag != nil:
		e.try(g.drag(e.ground(p.At)))
	default:
		e.pan(p.At.Sub(g.last))
	}
	if g.active = p.Down; !p.Down && !g.moved && g.tap != nil {
		g.tap()
	}
}

// carry starts to drag a new piece out of the tools.
func (e *editor) carry(t *tool, from paint.Vec) {
	item := t.item(e.draft.Map().Mode())
	e.gesture = gesture{active: true, fromTools: true, from: from, last: from, drag: func(to draft.Point) error { return e.draft.Place(item, to) }}
}

// cancel takes back the gesture that is under way.
func (e *editor) cancel() {
	e.draft.Cancel()
	e.gesture = gesture{}
}

// pinch moves and zooms the view with two fingers.
func (e *editor) pinch(a, b paint.Vec) {
	g, middle, spread := &e.gesture, a.Lerp(b, 0.5), max(a.Sub(b).Len(), 1)
	if g.spread == 0 {
		e.cancel() // The first finger was only the start of this.
	} else if g.last != (paint.Vec{}) {
		e.pan(middle.Sub(g.last))
		e.zoom(middle, spread/g.spread)
	}
	g.active, g.last, g.spread = true, middle, spread
}
