package netcode

import (
	"math"
	"slices"
	"strings"

	"github.com/shunt/shunt/game"
)

// Goal is one thing that `shunt` must achieve on one link.
type Goal struct {
	Link, Metric string
	Got, Limit   float64
	AtLeast      bool
}

// Met reports whether the goal holds.
func (g Goal) Met() bool {
	if g.AtLeast {
		return g.Got >= g.Limit
	}
	return g.Got <= g.Limit
}

func find(results []Result, link, method string) Result {
	return results[slices.IndexFunc(results, func(r Result) bool { return r.Link == link && r.Method == method })]
}

// Goals compares Shunt with the classic methods.
func Goals(mode game.Mode, results []Result) (goals []Goal) {
	if mode != game.Sumo {
		shunt, smooth := find(results, "tcp", "shunt"), find(results, "tcp", "smooth")
		return []Goal{
			{Link: "tcp", Metric: "response / smooth", Got: shunt.Response / smooth.Response, Limit: 1},
			{Link: "tcp", Metric: "action error / smooth", Got: shunt.ActionError / smooth.ActionError, Limit: 1},
			{Link: "tcp", Metric: "roughness / smooth", Got: shunt.Roughness / smooth.Roughness, Limit: 1},
		}
	}
	for i, link := range []string{"good", "far", "antipodes"} {
		shunt, dual, best := find(results, link, "shunt"), find(results, link, "dual"), math.Inf(1)
		for _, m := range classicMethods() {
			best = min(best, find(results, link, m.name).ActionError)
		}
		goals = append(goals,
			Goal{link, "response / dual", shunt.Response / dual.Response, [...]float64{0.5, 0.25, 0.2}[i], false},
			Goal{link, "action error / best classic", shunt.ActionError / best, [...]float64{0.5, 0.25, 0.25}[i], false},
			Goal{link, "own error / dual", shunt.OwnError / dual.OwnError, [...]float64{0.1, 0.1, 0.3}[i], false},
			Goal{link, "remote error / dual", shunt.RemoteError / dual.RemoteError, [...]float64{0.25, 0.55, 1.5}[i], false},
			Goal{link, "roughness", shunt.Roughness, [...]float64{1.05, 1.1, 1.4}[i], false},
			Goal{link, "hits right", shunt.HitsRight, [...]float64{0.995, 0.97, 0.82}[i], true},
		)
	}
	return goals
}

// quickEnough is the response, in ms, beyond which a method is left out of PredictionGoals.
const quickEnough = 100

// PredictionGoals compares Shunt with the best other method that answers quickly, in each column.
func PredictionGoals(results []Result) (goals []Goal) {
	for _, link := range []string{"far", "antipodes"} {
		action, roughness, misdrawn := math.Inf(1), math.Inf(1), math.Inf(1)
		for _, r := range results {
			if r.Link == link && !strings.HasPrefix(r.Method, "shunt") && r.Response <= quickEnough {
				action, roughness, misdrawn = min(action, r.ActionError), min(roughness, r.Roughness), min(misdrawn, 1-r.HitsRight)
			}
		}
		shunt := find(results, link, "shunt")
		goals = append(goals,
			Goal{link, "action error, against the best quick method", shunt.ActionError, action, false},
			Goal{link, "roughness, against the best quick method", shunt.Roughness, roughness, false},
			Goal{link, "misdrawn hits, against half of the best's", 1 - shunt.HitsRight, misdrawn / 2, false},
		)
	}
	return append(goals, Goal{"antipodes", "remote error", find(results, "antipodes", "shunt").RemoteError, 0.1, false})
}
