//go:build linux

package browsertest

import (
	"testing"
	"time"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/shunt/shunt/cmd/internal/drive"
)

func TestEveryPathReachesABrowserAndThenItsNativeSuccessor(t *testing.T) {
	t.Parallel()
	w := newTown(t, "ada=cone", "bob=cone", "cat=tcponly", "dan=cone")
	w.relay()
	ada := w.chromium("ada").tab("Ada").focus()
	invite := ada.host()
	ada.stopDrawing()

	atBobs := w.chromium("bob")
	guests := []struct {
		*tab
		path, flag string
	}{
		{atBobs.tab("Bob"), "direct", "autopilot"},
		{atBobs.tab("Eve"), "turn-udp", "relay-only"},
		{w.chromium("cat").tab("Cat"), "websocket", "autopilot"},
	}
	for _, g := range guests {
		g.join(invite, g.flag)
		g.stopDrawing()
	}
	dan := w.native("dan", "Dan", "join", invite)
	w.reach(dan, dan.Started, "direct")
	play := func(host *drive.Process, since time.Time) {
		t.Helper()
		var all []*drive.Process
		for _, g := range guests {
			w.reach(g.events, since, g.path)
			all = append(all, g.events)
		}
		w.agree(host, all...)
		if name := w.status(dan, func(drive.Event) bool { return true }).Host; name != host.Name {
			t.Fatalf("%s hosts, not %s", name, host.Name)
		}
	}
	play(ada.events, ada.events.Started)

	closed := time.Now()
	ada.close()
	t.Logf("closing the tab paused play for %d ms", w.await(dan, closed, drive.Is("host_changed")).Gap)
	play(dan, closed)
	for _, e := range guests[1].events.Events("path") {
		if e.Path == "direct" {
			t.Error("a relay-only guest connected directly")
		}
	}
}

func TestAHiddenTabHostsUntilItIsFrozen(t *testing.T) {
	t.Parallel()
	w := newTown(t, "ada=cone", "bob=cone")
	w.relay()
	b := w.windowed("ada")
	ada := b.tab("Ada", chromedp.WithNewWindow(false))
	ada.do(chromedp.Navigate("about:blank"))
	call(ada, page.BringToFront, struct{}{})
	invite := ada.host()

	call(b.tab("Chat", chromedp.WithNewWindow(false)), page.BringToFront, struct{}{})
	ada.until("document.hidden")
	// The browser lets a tab that has just played sound run free for a while.
	ada.until(`await new Promise((done) => { const began = Date.now(); setTimeout(() => done(Date.now() - began > 500), 20); })`)

	// With no guest yet, no packet wakes the page: only the worker can.
	w.steady(ada.events)
	bob := w.native("bob", "Bob", "join", invite, "--autopilot")
	w.reach(bob, bob.Started, "direct")
	t.Logf("a guest of the hidden tab saw %.2f ticks a second", w.steady(bob))
	w.agree(ada.events, bob)
	if name := w.status(bob, func(drive.Event) bool { return true }).Host; name != "Ada" {
		t.Fatalf("%s has taken over from the hidden tab", name)
	}

	seat, frozen := w.car(bob, "Ada", present).Seat, time.Now()
	call(ada, page.SetWebLifecycleState, page.SetWebLifecycleStateParams{State: page.SetWebLifecycleStateStateFrozen})
	t.Logf("freezing the tab paused play for %d ms", w.await(bob, frozen, drive.Is("host_changed")).Gap)
	call(ada, page.SetWebLifecycleState, page.SetWebLifecycleStateParams{State: page.SetWebLifecycleStateStateActive})
	w.status(ada.events, func(e drive.Event) bool { return e.Host == "Bob" })
	if back := w.car(bob, "Ada", present); back.Seat != seat {
		t.Errorf("thawed, the old host has seat %d, not %d", back.Seat, seat)
	}
}

// steady waits for three seconds in a row at 60 ticks a second and with no
// long silence, which a throttled page never has, and returns their rate.
func (w *town) steady(p *drive.Process) (rate float64) {
	w.Helper()
	const seconds, longestSilence = 3, 400 // ms; a lobby's heartbeat is just under it
	var run []drive.Event
	for began := time.Now(); time.Since(began) < drive.Patience; {
		e := w.status(p, func(drive.Event) bool { return true })
		if run = append(run, e); e.Silence > longestSilence {
			run = run[len(run)-1:]
		}
		if len(run) > seconds {
			first := run[len(run)-1-seconds]
			if rate = float64(e.Tick-first.Tick) / e.At.Sub(first.At).Seconds(); rate > 58 && rate < 62 {
				return rate
			}
		}
	}
	w.Fatalf("%s never ran steadily; the last rate was %.1f", p.Name, rate)
	return 0
}
