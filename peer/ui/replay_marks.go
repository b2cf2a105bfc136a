package ui

import (
	"fmt"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/replay"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/scene"
)

const markPitch = 34

// markList is the knockouts, goals and round ends, to pick one to watch.
type markList struct {
	page int
	// captions holds those of the marks shown so far. Each needs the room as it was then.
	captions map[int][]span
}

func newMarkList(a *app) *markList {
	a.Focus("")
	return &markList{captions: map[int][]span{}, page: -1}
}

func (l *markList) frame(a *app, v *viewer) {
	r := a.sheet("Knockouts", 640, a.tall(470, 800))
	foot := r.Bottom(38, gap)
	if a.Button(foot.Trail(130, 0), "Back") || a.Back() || a.In.Hit(ebiten.KeyK) {
		v.list = nil
	}
	if len(v.Marks) == 0 {
		a.Paragraph("Nobody went out in this replay.", r, note())
	}
	if l.page < 0 { // open at what comes next
		l.page = 0
		space := r
		_, perPage := a.Pages(&space, &l.page, len(v.Marks), markPitch)
		next := max(slices.IndexFunc(v.Marks, func(m replay.Mark) bool { return m.At >= v.at }), 0)
		l.page = next / max(perPage, 1)
		a.Focus(fmt.Sprint("mark ", next))
		return
	}
	from, to := a.Pages(&r, &l.page, len(v.Marks), markPitch)
	for i := from; i < to; i++ {
		mark, line := v.Marks[i], r.Top(markPitch-4, 4)
		if l.captions[i] == nil {
			var then room.State
			v.At(mark.At, &then)
			l.captions[i] = caption(&then, mark)
		}
		use := a.Area(fmt.Sprint("mark ", i), line)
		if a.Box(line, 8, paint.Night); use.Lit {
			a.InkBox(line, 8, paint.Grape, 2)
			a.Frame(line.Inset(-2, -2), 10, paint.Pink, 3)
		}
		line = line.Inset(12, 0)
		a.Text(timeText(mark.At), line.Lead(56, 4).Left(), paint.Label(15, paint.Lilac).Within(56))
		for _, s := range l.captions[i] {
			line.Lead(a.Text(s.text, line.Left(), paint.Body(16, s.colour).Within(line.W)), 0)
		}
		if use.Clicked {
			v.list, v.paused = nil, false
			v.jump(a, mark.At-runUp)
		}
	}
}

// caption says what happened at a mark, given the room as it was then.
func caption(state *room.State, mark replay.Mark) []span {
	f := scene.Frame{World: &state.World, Roster: &state.Roster}
	switch mark.Kind {
	case game.RoundEnd:
		return []span{{"The round ends", paint.Yellow}}
	case game.Goal:
		return []span{{mark.Team.Name(), scene.TeamColour(mark.Team)}, {" scored", paint.White}}
	}
	return obituary(&f, scene.For(state.World.Rules.Mode), mark.Seat, mark.Other, mark.Cause)
}
