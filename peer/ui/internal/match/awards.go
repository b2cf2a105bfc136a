package match

import (
	"slices"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/ui/internal/lang"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/screen"
)

// AwardHeight is the space that one award takes.
func AwardHeight(u *screen.UI) float32 { return u.TextSize(14) * 2.5 }

// awardText gives an award's title, and who earned it how.
func awardText(r *room.Result, a room.Award) (title, text string) {
	name, other, count := lang.Verbatim(r.Name(a.Seat)), lang.Verbatim(r.Name(a.Other)), int(a.Count)
	switch ships := r.Mode == game.Ships; {
	case a.Kind == room.TopScorer:
		return "Top scorer", lang.N(count, "%[2]s scored %[1]d goal", "%[2]s scored %[1]d goals", name)
	case a.Kind == room.OwnGoals:
		return "Wrong way", lang.N(count, "%[2]s scored %[1]d own goal", "%[2]s scored %[1]d own goals", name)
	case a.Kind == room.MostKnockouts && ships:
		return "Terror of the seas", lang.N(count, "%[2]s sank %[1]d ship", "%[2]s sank %[1]d ships", name)
	case a.Kind == room.MostKnockouts:
		return "Bulldozer", lang.N(count, "%[2]s knocked out %[1]d car", "%[2]s knocked out %[1]d cars", name)
	case a.Kind == room.Rivalry && a.Against == 0:
		return "Nemesis", lang.N(count, "%[2]s got %[3]s %[1]d time", "%[2]s got %[3]s %[1]d times", name, other)
	case a.Kind == room.Rivalry:
		return "Rivals", lang.F("%s %d, %s %d", name, a.Count, other, a.Against)
	case a.Kind == room.Streak:
		return "On a roll", lang.F("%s got %d in a row", name, count)
	case a.Kind == room.Untouched:
		return "Untouchable", lang.F("%s never went out", name)
	case a.Kind == room.MostFalls:
		return "Own worst enemy", lang.N(count, "%[2]s went out unaided %[1]d time", "%[2]s went out unaided %[1]d times", name)
	}
	return "Quick off the mark", lang.F("%s got the first one", name)
}

// DrawAwards lists as many of a match's awards as fit in r, and returns the height that they took.
func DrawAwards(u *screen.UI, r paint.Rect, result *room.Result) float32 {
	top := r.Y
	for _, a := range result.Awards[:min(len(result.Awards), max(int(r.H/AwardHeight(u)), 0))] {
		line := r.Top(AwardHeight(u), 0)
		if i := slices.IndexFunc(result.Scores, func(s room.Score) bool { return s.Seat == a.Seat }); i >= 0 {
			lookOf(result, result.Scores[i]).Badge(u.Canvas, line.Lead(26, 6).Centre().Plus(0, -2), 12)
		}
		title, text := awardText(result, a)
		u.Text(title, line.Left().Plus(0, -0.26*line.H), paint.Label(13, paint.Grape).Within(line.W))
		u.Text(text, line.Left().Plus(0, 0.18*line.H), paint.Body(13.5, paint.Ink).Within(line.W))
	}
	return r.Y - top
}
