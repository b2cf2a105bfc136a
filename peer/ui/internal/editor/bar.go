package editor

import (
	"math"
	"strconv"

	"github.com/shunt/shunt/peer/ui/internal/draft"
	"github.com/shunt/shunt/peer/ui/internal/input"
	"github.com/shunt/shunt/peer/ui/internal/lang"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/screen"
)

// number writes a value to two decimals at most.
func number(v float64) string { return strconv.FormatFloat(math.Round(v*100)/100+0, 'f', -1, 64) }

func symmetryName(s draft.Symmetry) string {
	switch {
	case s.Mirror && s.Turns > 1:
		return "Two mirrors"
	case s.Mirror:
		return "Mirror"
	case s.Turns > 1:
		return lang.F("Radial ×%d", s.Turns)
	}
	return "Off"
}

// drawBar draws the controls along the top, in two rows on a tall screen.
func (e *editor) drawBar(u *screen.UI, r paint.Rect) {
	d, line := e.draft, r.Top(u.Target(rowHeight), gap)
	icon := func() paint.Rect { return line.Lead(u.Target(44), gap) }
	if iconButton(u, icon(), "back", true, func(at paint.Vec) { drawChevron(u, at, -9, 4, paint.Ink) }) {
		u.Pop()
	}
	if iconButton(u, icon(), "undo", d.CanUndo(), func(at paint.Vec) { drawTurn(u, at, 9, -1) }) {
		d.Undo()
	}
	if iconButton(u, icon(), "redo", d.CanRedo(), func(at paint.Vec) { drawTurn(u, at, 9, 1) }) {
		d.Redo()
	}
	if !u.Portrait() {
		r = line.Trail(line.W*0.6, 2*gap)
	}
	r.H = line.H
	grid := "Off"
	if d.Grid > 0 {
		grid = number(d.Grid) + " m"
	}
	row{label: "Grid", value: grid, step: func(by int) { d.Grid = screen.Cycle([]float64{0, 0.5, 1, 2, 4}, d.Grid, by) }}.
		draw(u, line.Lead(max(line.W*0.4, 2*u.Target(0)), gap))
	row{label: "Symmetry", value: symmetryName(d.Symmetry), step: func(by int) { d.Symmetry = screen.Cycle(draft.Symmetries(), d.Symmetry, by) }}.
		draw(u, line)

	if u.ColourButton(r.Lead(r.W*0.25, 2*gap), "Share", "Share", paint.White) {
		u.Push(&sharing{e})
	}
	drive := r.Column(0, 2, 2*gap)
	if u.ColourButton(drive, "Test drive", "Test drive", paint.Mint) {
		e.drive(u)
	}
	if u.In.Last != input.Finger {
		u.KeyCap(drive.Right().Plus(-44, 21), "Enter")
	}
	label := "Host a room"
	if e.Room() != nil {
		label = "Play in the room"
	}
	if u.ColourButton(r.Column(1, 2, 2*gap), "play", label, paint.Sky) {
		e.play(u)
	}
}
