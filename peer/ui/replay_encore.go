package ui

import (
	"context"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/replay"
	"github.com/shunt/shunt/peer/ui/internal/paint"
)

const (
	// An encore runs from encoreLead before the knockout to encoreTail after it.
	encoreLead, encoreTail = 65, 25 // ticks
	encoreSpeed            = 0.42
	// The tape is read once it has the aftermath. On a machine too slow to have
	// read it by encoreTooLate, the scores keep the screen.
	encoreCue     = lastLook - 20
	encoreTooLate = 5 * game.Second / 2
)

// encore shows the deciding knockout of a round again, in slow motion, before the scores.
type encore struct {
	reel
	mark replay.Mark
	says []span
	// ended is the Match.Since at which it last showed.
	ended game.Tick
}

// cueEncore looks for the deciding knockout once a round has ended.
func (p *play) cueEncore(a *app) {
	m := &p.world.Match
	if m.Phase != game.Scoreboard {
		p.encore = nil
	}
	if m.Phase != game.Scoreboard || m.Since < encoreCue || p.encore != nil {
		return
	}
	e, tape, round := &encore{}, p.session.Tape(), m.Age+game.Second
	p.encore = e
	a.background(func(context.Context) func() {
		r, err := replay.Parse(tape.Last(round))
		if err != nil {
			return func() {}
		}
		mark, found := r.Decider()
		return func() {
			if found && p.world.Match.Since < encoreTooLate {
				e.Replay, e.mark = r, mark
				e.seek(a, mark.At-encoreLead)
				r.At(mark.At, &e.state)
				e.says = caption(&e.state, mark)
			}
		}
	})
}

// drawEncore reports whether the encore has the screen.
func (p *play) drawEncore(a *app, uncovered bool) bool {
	p.cueEncore(a)
	e := p.encore
	if e == nil || e.Replay == nil || p.world.Match.Since < lastLook || e.at >= min(e.mark.At+encoreTail, e.Length) {
		return false
	}
	const bar = 56
	var follow game.SeatSet
	if e.mark.Kind == game.Out {
		follow = game.SeatSet(uint32(1)<<e.mark.Seat | uint32(1)<<e.mark.Other) // NoSeat falls off the end
	}
	a.Synth.Stop()
	e.run(a, encoreSpeed, a.Screen.Inset(0, bar), follow)
	e.ended = p.world.Match.Since
	r := a.Screen.Inset(-2, -2)
	top, foot := r.Top(bar, 0), r.Bottom(bar, 0)
	a.Box(top, 0, paint.Ink)
	a.Box(foot, 0, paint.Ink)
	a.Disc(top.Left().Plus(32, 1), 8, paint.Red.Fade(0.6+0.4*paint.Sin(a.Time*8)))
	a.Text("The decider, in slow motion", top.Left().Plus(50, 1), paint.Headline(26, paint.Yellow).Within(top.W-70))
	a.drawSpans(e.says, foot.Centre(), 22, paint.Middle)
	if uncovered && (a.In.Entered() || a.In.Pointer.Pressed) {
		e.Replay = nil
	}
	return true
}

// scoresDue is the Match.Since from which the table of scores shows.
func (p *play) scoresDue() game.Tick {
	if p.encore == nil {
		return lastLook
	}
	return max(lastLook, p.encore.ended)
}
