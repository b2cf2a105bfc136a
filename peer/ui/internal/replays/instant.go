package replays

import (
	"context"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/replay"
	"github.com/shunt/shunt/peer/ui/internal/match"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/screen"
)

const (
	// An instant replay runs from instantLead before the knockout to instantTail after it.
	instantLead, instantTail = 65, 25 // ticks
	instantSpeed             = 0.42
	// The tape is read once it holds what followed the knockout. On a machine too slow to have
	// read it by instantTooLate, the scores keep the screen.
	instantLoadAt  = match.ScoresDelay - 20
	instantTooLate = 5 * game.Second / 2
)

// Instant shows the deciding knockout of a round again, in slow motion, before
// the scores. The zero value is ready.
type Instant struct {
	playback
	mark    replay.Mark
	caption []screen.Span
	// loaded is set once this round's replay has been asked for.
	loaded bool
	// ended is the Match.Since at which it last showed.
	ended game.Tick
}

// load looks for the deciding knockout. It reads m again when that is done.
func (e *Instant) load(u *screen.UI, tape *replay.Tape, m *game.Match) {
	round := m.Age + game.Second
	e.loaded = true
	u.Background(func(context.Context) func() {
		r, err := replay.Parse(tape.Last(round))
		if err != nil {
			return func() {}
		}
		mark, found := r.Decider()
		return func() {
			if found && m.Phase == game.Scoreboard && m.Since < instantTooLate {
				e.Replay, e.mark = r, mark
				e.seek(u, mark.At-instantLead)
				r.At(mark.At, &e.state)
				e.caption = caption(&e.state, mark)
			}
		}
	})
}

// Draw is called in every frame with the live match, and reports whether the
// replay has the screen. If skippable, a key or a click ends it.
func (e *Instant) Draw(u *screen.UI, tape *replay.Tape, m *game.Match, shake, skippable bool) bool {
	if m.Phase != game.Scoreboard {
		e.Replay, e.loaded, e.ended = nil, false, 0
	} else if m.Since >= instantLoadAt && !e.loaded {
		e.load(u, tape, m)
	}
	if e.Replay == nil || m.Since < match.ScoresDelay || e.Position >= min(e.mark.At+instantTail, e.Length) {
		return false
	}
	e.shake = shake
	const bar = 56
	u.Synth.Stop()
	e.advance(u, instantSpeed, u.Screen.Inset(0, bar), involved(e.mark))
	e.ended = m.Since
	r := u.Screen.Inset(-2, -2)
	top, foot := r.Top(bar, 0), r.Bottom(bar, 0)
	u.Box(top, 0, paint.Ink)
	u.Box(foot, 0, paint.Ink)
	u.Disc(top.Left().Plus(32, 1), 8, paint.Red.Fade(0.6+0.4*paint.Sin(u.Time*8)))
	u.Text("The decider, in slow motion", top.Left().Plus(50, 1), paint.Headline(26, paint.Yellow).Within(top.W-70))
	u.DrawSpans(e.caption, foot.Centre(), 22, paint.Middle)
	if skippable && (u.In.Entered() || u.In.Pointer.Pressed) {
		e.Replay = nil
	}
	return true
}

// ScoresDue is the Match.Since from which the table of scores shows.
func (e *Instant) ScoresDue() game.Tick { return max(match.ScoresDelay, e.ended) }
