package netcode

import (
	"fmt"
	"io"
	"math"
	"text/tabwriter"
)

// A column is one metric. Of two results, the one with the lower cost is better.
type column struct {
	title, format string
	value         func(Result) float64
	cost          func(value float64) float64
}

func lowest(value float64) float64 { return value }

var (
	responseColumn  = column{"response ms", "%.0f", func(r Result) float64 { return r.Response }, lowest}
	actionColumn    = column{"action error m", "%.2f", func(r Result) float64 { return r.ActionError }, lowest}
	roughnessColumn = column{"roughness", "%.2f", func(r Result) float64 { return r.Roughness }, func(v float64) float64 { return math.Abs(v - 1) }}
	remoteColumn    = column{"remote error m", "%.3f", func(r Result) float64 { return r.RemoteError }, lowest}
	columns         = []column{
		responseColumn, actionColumn,
		{"own error m", "%.3f", func(r Result) float64 { return r.OwnError }, lowest},
		remoteColumn, roughnessColumn,
		{"hits right %", "%.1f", func(r Result) float64 { return 100 * r.HitsRight }, func(v float64) float64 { return -v }},
	}
)

// cell marks a figure if it reads the same as the best on its link.
func (c column) cell(r Result, results []Result) string {
	best := c.value(r)
	for _, other := range results {
		if other.Link == r.Link && c.cost(c.value(other)) < c.cost(best) {
			best = c.value(other)
		}
	}
	text := fmt.Sprintf(c.format, c.value(r))
	if text == fmt.Sprintf(c.format, best) {
		text += "*"
	}
	return text
}

// Print writes the results and the goals as tables.
func Print(out io.Writer, results []Result, goals []Goal) error {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprint(w, "link\tmethod\ttuning\t")
	for _, c := range columns {
		fmt.Fprint(w, c.title, "\t")
	}
	fmt.Fprintln(w, "steers/s\thits/s\tm/s")
	for _, r := range results {
		fmt.Fprintf(w, "%s\t%s\t%s\t", r.Link, r.Method, r.Tuning)
		for _, c := range columns {
			fmt.Fprint(w, c.cell(r, results), "\t")
		}
		fmt.Fprintf(w, "%.1f\t%.2f\t%.1f\n", r.Play.SteerChanges, r.Play.Hits, r.Play.Speed)
	}
	fmt.Fprintln(w, "* the best on its link\n\nlink\tgoal for shunt\tgot\tlimit\tverdict")
	for _, g := range goals {
		bound, verdict := "<=", "met"
		if g.AtLeast {
			bound = ">="
		}
		if !g.Met() {
			verdict = "MISSED"
		}
		fmt.Fprintf(w, "%s\t%s\t%.3f\t%s %.3g\t%s\n", g.Link, g.Metric, g.Got, bound, g.Limit, verdict)
	}
	return w.Flush()
}
