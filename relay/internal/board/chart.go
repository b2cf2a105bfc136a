//go:build !js

package board

import (
	"fmt"
	"time"

	"github.com/shunt/shunt/relay/internal/stats"
)

// chart is a bar chart whose plot is 100 units each way, stretched to fit.
type chart struct {
	Label       string // for those who cannot see it
	Top, Middle string
	Times       [3]moment
	Width       float64 // of a bar
	Bars        []bar
}

type moment struct {
	At   time.Time
	Text string
}

// bar has a second, narrower bar in front of it if Front is not zero.
type bar struct {
	X, Back, Front float64
	Tip            string
}

func playersChart(points []stats.Point, layout string) chart {
	return draw("Most players at once", points, layout, number, func(p stats.Point) (int64, int64, string) {
		return p.Players, 0, fmt.Sprintf("%s at once, %s joined", number(p.Players), number(p.Joins))
	})
}

func trafficChart(points []stats.Point, layout string) chart {
	return draw("Game traffic and relayed bytes", points, layout, size, func(p stats.Point) (int64, int64, string) {
		return p.In + p.Out, p.Relayed, fmt.Sprintf("%s in, %s out, %s relayed", size(p.In), size(p.Out), size(p.Relayed))
	})
}

func draw(label string, points []stats.Point, layout string, unit func(int64) string, measure func(stats.Point) (back, front int64, tip string)) chart {
	var peak int64
	for _, p := range points {
		back, front, _ := measure(p)
		peak = max(peak, back, front)
	}
	top, step := ceiling(peak), 100/float64(len(points))
	c := chart{Label: fmt.Sprintf("%s; the highest is %s", label, unit(peak)), Top: unit(top), Middle: unit(top / 2), Width: 0.8 * step}
	for i := range c.Times {
		at := points[i*(len(points)-1)/2].Start
		c.Times[i] = moment{At: at, Text: at.Format(layout)}
	}
	for i, p := range points {
		if back, front, tip := measure(p); back+front > 0 {
			c.Bars = append(c.Bars, bar{
				X: (float64(i) + 0.1) * step, Back: 100 * float64(back) / float64(top), Front: 100 * float64(front) / float64(top),
				Tip: p.Start.Format(layout) + " UTC: " + tip,
			})
		}
	}
	return c
}

// ceiling returns a round number of at least n, whose half is round too.
func ceiling(n int64) int64 {
	for scale := int64(1); scale < 1e18; scale *= 10 {
		for _, digit := range []int64{2, 4, 6, 8, 10} {
			if digit*scale >= n {
				return digit * scale
			}
		}
	}
	return n
}
