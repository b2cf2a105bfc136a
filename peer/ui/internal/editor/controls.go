package editor

import (
	"math"

	"github.com/shunt/shunt/peer/ui/internal/input"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/screen"
	"github.com/shunt/shunt/peer/ui/internal/widget"
)

// Sizes in drawing units. The editor's controls are closer than a menu's, to leave room for the arena.
const gap, rowHeight = 5, 38

func field(limit int, text string) widget.Field {
	f := widget.Field{Limit: limit}
	f.Set(text)
	return f
}

// plate draws the face of a control.
func plate(u *screen.UI, r paint.Rect, use widget.Use, fill paint.Colour) {
	if use.Focused || use.Held {
		fill = fill.Mix(paint.Yellow, 0.35)
	}
	u.InkBox(r, 8, fill, 2.5)
}

// iconButton is a button with a picture. It reports whether it was pressed.
func iconButton(u *screen.UI, r paint.Rect, id string, enabled bool, icon func(at paint.Vec)) bool {
	use := u.Area(id, r)
	if !enabled {
		use = widget.Use{}
		defer u.Opacity(u.Opacity(0.4))
	}
	plate(u, r, use, paint.White)
	icon(r.Centre())
	return use.Clicked
}

// A row is a setting with its name over its value. It has either step, for
// arrows at its ends, or press. With no value it is a plain button.
type row struct {
	label, value string
	step         func(by int)
	press        func()
	// repeat, if set, steps on while an arrow is held.
	repeat *repeater
}

// A repeater turns one long press into many clicks.
type repeater struct {
	next  float32 // UI.Time
	began bool
}

// clicked reports whether a control acts in this frame. A nil repeater waits for the release.
func (r *repeater) clicked(u *screen.UI, use widget.Use) bool {
	const delay, interval = 0.5, 0.08 // seconds
	switch {
	case r == nil:
		return use.Clicked
	case use.Held && u.In.Pointer.Pressed:
		*r = repeater{next: u.Time + delay}
	case use.Held && u.Time >= r.next:
		*r = repeater{u.Time + interval, true}
		return true
	}
	return use.Clicked && !r.began
}

func (w row) draw(u *screen.UI, r paint.Rect) {
	text := r.Inset(8, 0)
	if w.step == nil {
		use := u.Area(w.label, r)
		if plate(u, r, use, paint.White); use.Clicked {
			w.press()
		}
	} else {
		u.InkBox(r, 8, paint.White, 2.5)
		text = r.Inset(22, 0)
		for i, suffix := range [...]string{"-", "+"} {
			half, way := r.Column(i, 2, 0), float32(2*i-1)
			use, at := u.Area(w.label+suffix, half), r.Centre().Plus(way*(r.W/2-14), 0)
			if use.Focused || use.Held {
				u.Disc(at, 11, paint.Yellow)
			}
			if u.Polygon(paint.Ink, at.Plus(6*way, 0), at.Plus(-4*way, -7), at.Plus(-4*way, 7)); w.repeat.clicked(u, use) {
				w.step(int(way))
			}
		}
	}
	if w.value == "" {
		u.Text(w.label, r.Centre(), paint.Label(15, paint.Ink).Centred().Within(text.W))
		return
	}
	u.Text(w.label, r.Centre().Plus(0, -0.68*u.TextSize(12)), paint.Body(12, paint.Grape).Centred().Within(text.W))
	u.Text(w.value, r.Centre().Plus(0, 0.5*u.TextSize(14)), paint.Body(15, paint.Ink).Centred().Within(text.W))
}

// drawTip names the picture button under the mouse, and its keys.
func drawTip(u *screen.UI) {
	for id, r := range u.Controls() {
		if u.In.Last == input.Finger || !r.Has(u.In.Pointer.At) {
			continue
		}
		if tip, has := map[string]screen.Hint{
			"undo": screen.KeyHint("Undo", "Ctrl", "Z"), "redo": screen.KeyHint("Redo", "Ctrl", "Y"),
			"duplicate": screen.KeyHint("Duplicate", "Ctrl", "D"), "delete": screen.KeyHint("Delete", "Del"), "fit": screen.KeyHint("Show it all", "Home"),
		}[id]; has {
			const half = 110
			u.DrawHints(paint.V(paint.Clamp(r.Centre().X, half, u.Screen.W-half), r.Y+r.H+22), 2*half, tip)
		}
	}
}

// drawSign draws a plus or a minus.
func drawSign(u *screen.UI, at paint.Vec, size float32, plus bool, colour paint.Colour) {
	u.Line(at.Plus(-size, 0), at.Plus(size, 0), size/2.2, colour)
	if plus {
		u.Line(at.Plus(0, -size), at.Plus(0, size), size/2.2, colour)
	}
}

// drawTurn draws an arrow that curves clockwise (1) or the other way (-1).
func drawTurn(u *screen.UI, at paint.Vec, radius, way float32) {
	defer u.Use(u.Use(u.Transform().At(at).Scaled(way, 1)))
	u.Arc(paint.Vec{}, radius, 0.6*math.Pi, 1.3*math.Pi, radius/2.6, paint.Ink)
	tip := paint.V(radius*0.9, -radius*0.3)
	u.Polygon(paint.Ink, tip.Plus(-0.75*radius, 0), tip.Plus(0.65*radius, -0.2*radius), tip.Plus(0.1*radius, 0.85*radius))
}

func drawCorners(u *screen.UI, at paint.Vec, size float32) {
	for _, way := range [...]paint.Vec{{X: 1, Y: 1}, {X: -1, Y: 1}, {X: 1, Y: -1}, {X: -1, Y: -1}} {
		corner := at.Add(way.Mul(size))
		u.Line(corner, corner.Plus(-0.55*size*way.X, 0), 2.5, paint.Ink)
		u.Line(corner, corner.Plus(0, -0.55*size*way.Y), 2.5, paint.Ink)
	}
}

func drawChevron(u *screen.UI, at paint.Vec, size, width float32, colour paint.Colour) {
	u.Line(at.Plus(-size/2, -size), at.Plus(size/2, 0), width, colour)
	u.Line(at.Plus(-size/2, size), at.Plus(size/2, 0), width, colour)
}

func drawCopies(u *screen.UI, at paint.Vec) {
	u.InkBox(paint.Around(at.Plus(-3, -3), 14, 14), 3, paint.White, 2.5)
	u.InkBox(paint.Around(at.Plus(3, 3), 14, 14), 3, paint.Sky, 2.5)
}

func drawBin(u *screen.UI, at paint.Vec) {
	u.InkBox(paint.Around(at.Plus(0, 3), 14, 15), 3, paint.Red, 2.5)
	u.Line(at.Plus(-9, -6), at.Plus(9, -6), 3, paint.Ink)
	u.Line(at.Plus(-2.5, -9), at.Plus(2.5, -9), 3, paint.Ink)
}

func drawWarningSign(u *screen.UI, at paint.Vec, size float32) {
	u.InkPolygon(paint.Yellow, size/5, at.Plus(0, -size), at.Plus(size, 0.75*size), at.Plus(-size, 0.75*size))
	u.Line(at.Plus(0, -0.35*size), at.Plus(0, 0.08*size), size/5, paint.Ink)
	u.Disc(at.Plus(0, 0.44*size), size/8, paint.Ink)
}
