package netcode

import (
	"bytes"
	"fmt"
	"slices"
)

// Chart draws the results as SVG: a panel for each of four metrics, and in it a
// group of bars for each link.
func Chart(results []Result) []byte {
	const width, height, panelWidth, panelHeight = 920, 600, 450, 275
	var links, names []string
	for _, r := range results {
		if !slices.Contains(links, r.Link) {
			links = append(links, r.Link)
		}
		if !slices.Contains(names, r.Method) {
			names = append(names, r.Method)
		}
	}
	// From the Okabe-Ito palette, which colour-blind readers can tell apart.
	colours := [...]string{"#bbbbbb", "#56b4e9", "#009e73", "#0072b2", "#d55e00"}
	panels := []struct {
		title, format string
		ceiling       float64 // bars stop here, so that one huge value does not flatten the rest
		value         func(Result) float64
	}{
		{"Response: ms later than offline", "%.0f", 1000, func(r Result) float64 { return r.Response }},
		{"Action error: metres", "%.1f", 10, func(r Result) float64 { return r.ActionError }},
		{"Remote error: centimetres", "%.0f", 100, func(r Result) float64 { return 100 * r.RemoteError }},
		{"Roughness: 1 is the true motion", "%.1f", 5, func(r Result) float64 { return r.Roughness }},
	}

	var out bytes.Buffer
	fmt.Fprintf(&out, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" font-family="sans-serif" font-size="13" fill="#222">`+"\n", width, height)
	fmt.Fprintf(&out, `<rect width="%d" height="%d" fill="#fff"/><text x="20" y="26">Lower is better.</text>`+"\n", width, height)
	for i, name := range names {
		x := 200 + 130*i
		fmt.Fprintf(&out, `<rect x="%d" y="14" width="14" height="14" fill="%s"/><text x="%d" y="26">%s</text>`+"\n", x, colours[i], x+20, name)
	}
	for i, panel := range panels {
		const barSpace = panelHeight - 75
		left, base := float64(20+i%2*panelWidth), float64(20+(i/2+1)*panelHeight)
		var top float64
		for _, r := range results {
			top = max(top, min(panel.value(r), panel.ceiling))
		}
		fmt.Fprintf(&out, `<text x="%.0f" y="%.0f" font-weight="bold">%s</text>`+"\n", left, base-barSpace-28, panel.title)
		group := float64(panelWidth-20) / float64(len(links))
		bar := group / float64(len(names)+1)
		for l, link := range links {
			x := left + group*float64(l)
			fmt.Fprintf(&out, `<text x="%.1f" y="%.0f" text-anchor="middle">%s</text>`+"\n", x+(group-bar)/2, base+18, link)
			for m, name := range names {
				value := panel.value(find(results, link, name))
				tall := max(min(value, top)/top*barSpace, 1)
				fmt.Fprintf(&out, `<rect x="%.1f" y="%.1f" width="%.1f" height="%.1f" fill="%s"/>`, x, base-tall, bar-1, tall, colours[m])
				fmt.Fprintf(&out, `<text x="%.1f" y="%.1f" font-size="8" text-anchor="middle">%s</text>`+"\n", x+bar/2, base-tall-3, fmt.Sprintf(panel.format, value))
				x += bar
			}
		}
	}
	out.WriteString("</svg>\n")
	return out.Bytes()
}
