//go:build !js

package statspages

import (
	"time"

	"github.com/dustin/go-humanize"

	"github.com/shunt/shunt/relay/internal/stats"
)

// chart is a bar chart whose plot is 100 units each way, stretched to fit.
type chart struct {
	Label       string // for screen readers
	Top, Middle string
	Times       [3]timeLabel
	Width       float64  // of a bar
	Columns     []string // name each bar's Values
	Bars        []bar
}

// timeLabel is a time in UTC. The page's script changes a time of day to the visitor's zone.
type timeLabel struct {
	At   time.Time
	Text string
}

// bar has a second, narrower bar in front of it if Front is not zero.
type bar struct {
	X, Back, Front float64
	Time           timeLabel
	Values         []string
}

func playersChart(points []stats.Point, layout string) chart {
	c := chart{Label: "Most players at once", Columns: []string{"at once", "joined"}}
	return c.plot(points, layout, humanize.Comma, func(p stats.Point) (int64, int64, []string) {
		return p.Players, 0, []string{humanize.Comma(p.Players), humanize.Comma(p.Joins)}
	})
}

func trafficChart(points []stats.Point, layout string) chart {
	c := chart{Label: "Game traffic and relayed bytes", Columns: []string{"in", "out", "relayed"}}
	return c.plot(points, layout, size, func(p stats.Point) (int64, int64, []string) {
		return p.In + p.Out, p.Relayed, []string{size(p.In), size(p.Out), size(p.Relayed)}
	})
}

func (c chart) plot(points []stats.Point, layout string, unit func(int64) string, measure func(stats.Point) (back, front int64, values []string)) chart {
	var peak int64
	for _, p := range points {
		back, front, _ := measure(p)
		peak = max(peak, back, front)
	}
	top, step := axisTop(peak), 100/float64(len(points))
	c.Label += "; the highest is " + unit(peak)
	c.Top, c.Middle, c.Width = unit(top), unit(top/2), 0.8*step
	label := func(p stats.Point) timeLabel { return timeLabel{At: p.Start, Text: p.Start.Format(layout)} }
	for i := range c.Times {
		c.Times[i] = label(points[i*(len(points)-1)/2])
	}
	for i, p := range points {
		if back, front, values := measure(p); back+front > 0 {
			c.Bars = append(c.Bars, bar{
				X: (float64(i) + 0.1) * step, Back: 100 * float64(back) / float64(top), Front: 100 * float64(front) / float64(top),
				Time: label(p), Values: values,
			})
		}
	}
	return c
}

// axisTop returns a round number of at least n, whose half is round too.
func axisTop(n int64) int64 {
	for scale := int64(1); scale < 1e18; scale *= 10 {
		for _, digit := range []int64{2, 4, 6, 8, 10} {
			if digit*scale >= n {
				return digit * scale
			}
		}
	}
	return n
}
