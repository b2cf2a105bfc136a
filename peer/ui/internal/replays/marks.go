package replays

import (
	"fmt"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/replay"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/ui/internal/lang"
	"github.com/shunt/shunt/peer/ui/internal/match"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/scene"
	"github.com/shunt/shunt/peer/ui/internal/screen"
)

// markList is the knockouts, goals and round ends, to pick one to watch.
type markList struct {
	page int
	// captions holds those of the marks shown so far. Each needs the room as it was then.
	captions map[int][]screen.Span
}

func newMarkList(u *screen.UI) *markList {
	u.Focus("")
	return &markList{captions: map[int][]screen.Span{}, page: -1}
}

func (l *markList) draw(u *screen.UI, v *Viewer) {
	r := u.Sheet("Knockouts", 640, u.ByShape(470, 800))
	markPitch := u.Target(30) + 4
	foot := r.Bottom(u.Target(38), screen.Gap)
	if u.Button(foot.Trail(130, 0), "Back") || u.Back() || u.In.KeyPressed(ebiten.KeyK) {
		v.list = nil
	}
	if len(v.Marks) == 0 {
		u.Paragraph("Nobody went out in this replay.", r, screen.Note())
	}
	if l.page < 0 { // open at what comes next
		l.page = 0
		space := r
		_, perPage := u.Pages(&space, &l.page, len(v.Marks), markPitch)
		next := max(slices.IndexFunc(v.Marks, func(m replay.Mark) bool { return m.At >= v.Position }), 0)
		l.page = next / max(perPage, 1)
		u.Focus(fmt.Sprint("mark ", next))
		return
	}
	from, to := u.Pages(&r, &l.page, len(v.Marks), markPitch)
	for i := from; i < to; i++ {
		mark, line := v.Marks[i], r.Top(markPitch-4, 4)
		if l.captions[i] == nil {
			var then room.State
			v.At(mark.At, &then)
			l.captions[i] = caption(&then, mark)
		}
		use := u.Area(fmt.Sprint("mark ", i), line)
		if u.Box(line, 8, paint.Night); use.Focused {
			u.InkBox(line, 8, paint.Grape, 2)
			u.Frame(line.Inset(-2, -2), 10, paint.Pink, 3)
		}
		line = line.Inset(12, 0)
		u.Text(timeText(mark.At), line.Lead(56, 4).Left(), paint.Label(15, paint.Lilac).Within(56))
		for _, s := range l.captions[i] {
			line.Lead(u.Text(lang.Verbatim(s.Text), line.Left(), paint.Body(16, s.Colour).Within(line.W)), 0)
		}
		if use.Clicked {
			v.list, v.paused = nil, false
			v.jump(u, mark.At-leadIn)
		}
	}
}

// caption says what happened at a mark, given the room as it was then.
func caption(state *room.State, mark replay.Mark) []screen.Span {
	f := scene.Frame{World: &state.World, Roster: &state.Roster}
	switch mark.Kind {
	case game.RoundEnd:
		return screen.Spans("The round ends", paint.Yellow)
	case game.Goal:
		return match.GoalText(&f, mark.Event)
	}
	return match.KnockoutText(&f, scene.For(state.World.Rules.Mode), mark.Seat, mark.Other, mark.Cause)
}
