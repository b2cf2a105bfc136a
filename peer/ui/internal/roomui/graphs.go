package roomui

import (
	"fmt"

	"github.com/shunt/shunt/peer/session"
	"github.com/shunt/shunt/peer/ui/internal/lang"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/screen"
)

const (
	graphSamples  = 50
	graphInterval = 0.2 // seconds
	// packetHeaders is roughly what IP, UDP, DTLS and SCTP add to each packet, in bytes.
	packetHeaders = 95
)

// The graphs, from the top.
const (
	pingGraph = iota
	lossGraph
	downGraph
	upGraph
	correctionGraph
	graphCount
)

// netGraphs is the F3 overlay: ten seconds of how the netcode is doing.
type netGraphs struct {
	history [graphCount][graphSamples]float32
	// The sample being gathered: its start, and the largest correction so far.
	began             float32
	from              session.State
	correction        float32
	frames, frameRate float32
}

func (g *netGraphs) gather(now float32, p *Play) {
	stats, state := p.view.Stats, p.state
	if g.began == 0 {
		g.began, g.from = now, state
	}
	g.correction = max(g.correction, float32(stats.Correction))
	g.frames++
	elapsed := now - g.began
	if elapsed < graphInterval {
		return
	}
	rate := func(bytes, packets uint64) float32 { return float32(bytes+packets*packetHeaders) / elapsed / 1000 }
	for i, value := range [graphCount]float32{
		pingGraph:       float32(stats.RTT.Seconds() * 1000),
		lossGraph:       float32(stats.Loss * 100),
		downGraph:       rate(state.BytesIn-g.from.BytesIn, state.PacketsIn-g.from.PacketsIn),
		upGraph:         rate(state.BytesOut-g.from.BytesOut, state.PacketsOut-g.from.PacketsOut),
		correctionGraph: g.correction * 100,
	} {
		copy(g.history[i][:], g.history[i][1:])
		g.history[i][graphSamples-1] = value
	}
	g.frameRate = g.frames / elapsed
	g.began, g.from, g.correction, g.frames = now, state, 0, 0
}

func (g *netGraphs) draw(u *screen.UI, p *Play) {
	g.gather(u.Time, p)
	r := paint.R(screen.Margin, p.HUDHeight(u)+12, 196, 60+graphCount*43)
	u.InkBox(r, 10, paint.Night.Fade(0.92), 2.5)
	r = r.Inset(10, 8)
	path := p.state.Path.String()
	if p.state.Hosting {
		path = lang.T("host")
	}
	small := paint.Body(11.5, paint.White)
	line := r.Top(16, 2)
	u.Text("Path", line.Left(), paint.Label(11, paint.Yellow))
	u.Text(path, line.Right(), small.Ended())
	for i, graph := range [graphCount]struct {
		name, unit string
		// least is the smallest full scale, so that calm looks calm.
		least  float32
		colour paint.Colour
	}{
		{"Ping", "%.0f ms", 50, paint.Yellow},
		{"Loss", "%.1f%%", 5, paint.Red},
		{"Received", "%.1f kB/s", 8, paint.Sky},
		{"Sent", "%.1f kB/s", 8, paint.Pink},
		{"Correction", "%.0f cm", 30, paint.Mint},
	} {
		values := g.history[i][:]
		line, plot := r.Top(15, 0), r.Top(25, 3)
		u.Text(graph.name, line.Left(), paint.Label(11, graph.colour))
		u.Text(fmt.Sprintf(graph.unit, values[graphSamples-1]), line.Right(), small.Ended())
		u.Box(plot, 3, paint.Ink)
		scale := graph.least
		for _, v := range values {
			scale = max(scale, v*1.1)
		}
		for x, v := range values {
			bar := plot.Column(x, graphSamples, 0.6)
			u.Box(bar.Bottom(plot.H*v/scale, 0), 0, graph.colour)
		}
	}
	stats := p.view.Stats
	u.Text(lang.N(int(stats.Ahead), "%d tick ahead · input delay %d", "%d ticks ahead · input delay %d", stats.Delay), r.Top(13, 0).Left(), small.Within(r.W))
	u.Text(lang.N(stats.Repairs, "%d repair · %.0f frames a second", "%d repairs · %.0f frames a second", g.frameRate), r.Top(13, 0).Left(), small.Within(r.W))
}
