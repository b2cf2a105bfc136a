//go:build linux

package browser

import (
	"slices"
	"testing"
	"time"

	"github.com/shunt/shunt/cmd/internal/drive"
)

// BenchmarkLine measures a browser guest among 8 cars, with 25 ms each way on
// each home's line: its IP bytes, and how soon play is current after a blackout.
func BenchmarkLine(b *testing.B) {
	for _, c := range []struct {
		name, home, path string
		browserHosts     bool
	}{
		{"direct", "cone", "direct", false},
		{"turn", "symmetric", "turn-udp", false},
		{"websocket", "tlsonly", "websocket", false},
		{"browser-host", "cone", "direct", true},
	} {
		b.Run(c.name, func(b *testing.B) {
			n := newNetwork(b, "ada=cone:25", "bob="+c.home+":25")
			n.relay()
			host, invite := n.host("--bots", "6", "--autopilot")
			if c.browserHosts {
				successor := n.chromium("ada").tab("Successor")
				successor.join(invite, "autopilot")
				successor.stopDrawing()
				n.stop(host)
				host = successor.events
				n.await(host, host.Started, drive.Is("host_changed"))
			}
			bob := n.chromium("bob").tab("Bob")
			bob.join(invite, "autopilot")
			bob.stopDrawing()
			n.awaitPath(bob.events, bob.events.Started, c.path)
			n.status(bob.events, func(e drive.Event) bool { return e.Phase == "playing" })

			down, up := n.traffic("bob", 10*time.Second)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(down, "B/s-down")
			b.ReportMetric(up, "B/s-up")
			b.ReportMetric(n.recovery(bob, "bob", c.path, 2*time.Second, 3), "ms-after-2s")
			b.ReportMetric(n.recovery(bob, "bob", c.path, 12*time.Second, 1), "ms-after-12s")
			n.agree(host, bob.events)
		})
	}
}

// traffic returns the bytes a second on a home's line.
func (n *network) traffic(home string, span time.Duration) (down, up float64) {
	down0, up0, err := n.lab.Count(home)
	n.must(err)
	began := time.Now()
	time.Sleep(span)
	down1, up1, err := n.lab.Count(home)
	n.must(err)
	seconds := time.Since(began).Seconds()
	return float64(down1-down0) / seconds, float64(up1-up0) / seconds
}

// recovery returns the most milliseconds, over some blackouts, from the line's return to current play.
func (n *network) recovery(guest *tab, home, path string, blackout time.Duration, times int) float64 {
	var took []time.Duration
	for range times {
		n.must(n.lab.Cut(home))
		time.Sleep(blackout)
		mending := time.Now()
		n.must(n.lab.Mend(home))
		took = append(took, n.await(guest.events, mending, drive.Is("resumed")).At.Sub(mending))
		n.awaitPlayOn(guest.events, path)
	}
	n.Logf("after %v: %v", blackout, took)
	return float64(slices.Max(took).Milliseconds())
}
