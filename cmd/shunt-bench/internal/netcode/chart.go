package netcode

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"
)

// Chart draws response against each of three errors as SVG, for the two slow links.
func Chart(results []Result) []byte {
	const width, height, panelWidth, panelHeight, plotWidth, plotHeight = 930, 640, 305, 280, 240, 210
	// From the Okabe-Ito palette, which colour-blind readers can tell apart.
	colours := [...]string{"#bbbbbb", "#777777", "#222222", "#e69f00", "#56b4e9", "#0072b2", "#009e73", "#cc79a7", "#d55e00", "#7a2e00"}
	var names []string
	for _, m := range methods() {
		names = append(names, m.name)
	}
	names = slices.Compact(names)

	var out bytes.Buffer
	fmt.Fprintf(&out, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" font-family="sans-serif" font-size="12" fill="#222">`+"\n", width, height)
	fmt.Fprintf(&out, `<rect width="%d" height="%d" fill="#fff"/><text x="20" y="34">Lower left is better.</text>`+"\n", width, height)
	for i, name := range names {
		x, y := 200+140*(i%5), 14+22*(i/5)
		fmt.Fprintf(&out, `<rect x="%d" y="%d" width="12" height="12" rx="6" fill="%s"/><text x="%d" y="%d">%s</text>`+"\n", x, y, colours[i], x+18, y+11, name)
	}
	for row, link := range []string{"far", "antipodes"} {
		onLink := slices.DeleteFunc(slices.Clone(results), func(r Result) bool { return r.Link != link })
		for n, c := range []column{actionColumn, remoteColumn, roughnessColumn} {
			left, base := float64(60+n*panelWidth), float64(40+(row+1)*panelHeight)
			low, high, slowest := math.Inf(1), math.Inf(-1), 100.0
			logOf := func(r Result) float64 { return math.Log10(max(c.value(r), 0.001)) }
			for _, r := range onLink {
				low, high, slowest = min(low, math.Floor(logOf(r))), max(high, math.Floor(logOf(r))+1), max(slowest, r.Response)
			}
			x := func(ms float64) float64 { return left + (ms+20)/(slowest+40)*plotWidth }
			y := func(log float64) float64 { return base - (log-low)/(high-low)*plotHeight }
			fmt.Fprintf(&out, `<text x="%.0f" y="%.0f" font-weight="bold">%s: %s</text>`+"\n", left, base-plotHeight-14, link, c.title)
			for log := low; log <= high; log++ {
				fmt.Fprintf(&out, `<path d="M%.0f %.1fh%d" stroke="#ddd"/><text x="%.0f" y="%.1f" text-anchor="end">%g</text>`+"\n", left, y(log), plotWidth, left-6, y(log)+4, math.Pow10(int(log)))
			}
			for ms := 0.0; ms <= slowest; ms += 100 {
				fmt.Fprintf(&out, `<text x="%.1f" y="%.0f" text-anchor="middle">%g</text>`+"\n", x(ms), base+18, ms)
			}
			fmt.Fprintf(&out, `<text x="%.0f" y="%.0f" text-anchor="middle">%s</text>`+"\n", left+plotWidth/2, base+34, responseColumn.title)
			for _, r := range onLink {
				radius := 6
				if strings.HasPrefix(r.Method, "shunt") {
					radius = 4 // so that it hides nothing beneath it
				}
				fmt.Fprintf(&out, `<circle cx="%.1f" cy="%.1f" r="%d" fill="%s"/>`+"\n", x(r.Response), y(logOf(r)), radius, colours[slices.Index(names, r.Method)])
			}
		}
	}
	out.WriteString("</svg>\n")
	return out.Bytes()
}
