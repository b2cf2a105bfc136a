package netcode

import (
	"fmt"
	"io"
	"math"
	"slices"
	"text/tabwriter"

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

// Goals compares the results with the project's targets.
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
		for _, r := range results {
			if r.Link == link && r.Method != "shunt" {
				best = min(best, r.ActionError)
			}
		}
		goals = append(goals,
			Goal{link, "response / dual", shunt.Response / dual.Response, [...]float64{0.5, 0.25, 0.2}[i], false},
			Goal{link, "action error / best baseline", shunt.ActionError / best, [...]float64{0.5, 0.25, 0.25}[i], false},
			Goal{link, "own error / dual", shunt.OwnError / dual.OwnError, [...]float64{0.1, 0.1, 0.3}[i], false},
			Goal{link, "remote error / dual", shunt.RemoteError / dual.RemoteError, [...]float64{0.25, 0.55, 1.5}[i], false},
			Goal{link, "roughness", shunt.Roughness, [...]float64{1.05, 1.1, 1.4}[i], false},
			Goal{link, "hits right", shunt.HitsRight, [...]float64{0.995, 0.97, 0.82}[i], true},
		)
	}
	return goals
}

// Print writes the results and the goals as tables.
func Print(out io.Writer, results []Result, goals []Goal) error {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, "link\tmethod\tresponse ms\taction m\town m\tremote m\troughness\thits right\tsteers/s\thits/s\tm/s")
	for _, r := range results {
		if r.Blend != 0 {
			r.Method += fmt.Sprintf(" (%g)", r.Blend)
		}
		fmt.Fprintf(w, "%s\t%s\t%.0f\t%.2f\t%.3f\t%.3f\t%.2f\t%.1f%%\t%.1f\t%.2f\t%.1f\n", r.Link, r.Method, r.Response,
			r.ActionError, r.OwnError, r.RemoteError, r.Roughness, 100*r.HitsRight, r.Play.SteerChanges, r.Play.Hits, r.Play.Speed)
	}
	fmt.Fprintln(w, "\nlink\tgoal for shunt\tgot\tlimit\tverdict")
	for _, g := range goals {
		bound, verdict := "<=", "met"
		if g.AtLeast {
			bound = ">="
		}
		if !g.Met() {
			verdict = "MISSED"
		}
		fmt.Fprintf(w, "%s\t%s\t%.3f\t%s %g\t%s\n", g.Link, g.Metric, g.Got, bound, g.Limit, verdict)
	}
	return w.Flush()
}
