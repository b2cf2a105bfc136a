package replays

import (
	"context"
	"slices"
	"strings"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/replay"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/ui/internal/lang"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/screen"
)

// summary is what the list says of a replay's last match.
type summary struct{ game, players, winner string }

// summarise reads the first of some replays that has no summary yet, one at a time.
func (s *listScreen) summarise(u *screen.UI, paths []string) {
	i := slices.IndexFunc(paths, func(path string) bool { _, known := s.summaries[path]; return !known })
	if i < 0 {
		return
	}
	path := paths[i]
	s.reader.Poll(u, 0, func(context.Context) func() {
		about := summary{players: "This file cannot be played."}
		if r, err := replay.Open(path); err == nil {
			about = summaryOf(r)
		}
		return func() { s.summaries[path] = about }
	})
}

// draw fills a row of the list.
func (s summary) draw(u *screen.UI, r paint.Rect, title string) {
	r = r.Inset(0, 5)
	upper := r.Top(r.H/2, 0)
	line := func(r paint.Rect, left, right string, style paint.Style) {
		r.Trail(u.Text(right, r.Right(), style.Ended().Within(r.W*0.48)), 10)
		u.Text(left, r.Left(), style.Within(r.W))
	}
	line(upper, title, s.winner, paint.Body(17, paint.Ink))
	line(r, s.players, s.game, screen.Note())
}

func summaryOf(r *replay.Replay) summary {
	end, ended := r.Length, false
	for _, mark := range r.Marks {
		if mark.Kind == game.RoundEnd {
			end, ended = mark.At, true
		}
	}
	var state room.State
	r.At(end, &state)
	rules, result := state.World.Rules, state.Result().Match()

	var names []string
	for _, score := range result.Scores {
		if state.Drivers[score.Seat].Bot == room.Human {
			names = append(names, lang.Verbatim(score.Name))
		}
	}
	const mostNames = 4
	bots, others := len(result.Scores)-len(names), len(names)-mostNames
	if others > 0 {
		names = append(names[:mostNames], lang.F("+%d", others))
	}
	if bots > 0 {
		names = append(names, lang.N(bots, "%d bot", "%d bots"))
	}
	s := summary{game: lang.T(rules.Mode.About().Name) + " · " + lang.T(rules.Ruleset.About().Name), players: strings.Join(names, ", ")}
	switch {
	case !ended || result.Round < rules.Rounds:
		s.winner = "Not finished"
	case len(result.Teams) > 0 && result.Teams[0].Won:
		s.winner = lang.F("%s wins!", lang.T(result.Teams[0].Team.Name()))
	case len(result.Scores) > 0 && result.Scores[0].Won:
		s.winner = lang.F("%s wins!", lang.Verbatim(result.Scores[0].Name))
	default:
		s.winner = "It's a draw"
	}
	return s
}
