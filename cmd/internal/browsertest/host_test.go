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
	w := newTown(t, "ada=cone", "bob=cone", "cat=tlsonly", "dan=cone")
	w.relay()
	atBobs := w.chromium("bob")
	host, bob, eve, cat := w.chromium("ada").tab("Ada").focus(), atBobs.tab("Bob"), atBobs.tab("Eve"), w.chromium("cat").tab("Cat")
	invite := host.host()
	host.stopDrawing()
	join := func(guest *tab, flag string) {
		guest.join(invite, flag)
		guest.stopDrawing()
	}
	join(bob, "autopilot")
	join(eve, "relay-only")
	join(cat, "autopilot")
	// On a busy machine the first tab can stall for long enough to be replaced.
	if w.hostOf(eve.events) == "Bob" {
		host, bob = bob, host
	}
	play := func(host *drive.Process) {
		t.Helper()
		for guest, path := range map[*tab]string{bob: "direct", eve: "turn-udp", cat: "websocket"} {
			w.eventually(guest.events.Name+" follows "+host.Name, func() bool { return w.hostOf(guest.events) == host.Name })
			w.settleOn(guest.events, path)
		}
		w.agree(host, bob.events, eve.events, cat.events)
	}
	play(host.events)

	dan := w.native("dan", "Dan", "join", invite)
	w.settleOn(dan, "direct")
	host.close()
	t.Logf("closing the tab paused play for %d ms", w.await(dan, dan.Started, drive.Is("host_changed")).Gap)
	play(dan)
	for _, e := range eve.events.Events("path") {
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
	// The browser would let a tab that has just played sound run free for a while.
	ada.prepare(`localStorage["shunt/settings.json"] = '{"version": 1, "volume": 0}'`)
	call(ada, page.BringToFront, struct{}{})
	invite := ada.host()

	call(b.tab("Chat", chromedp.WithNewWindow(false)), page.BringToFront, struct{}{})
	ada.until("document.hidden")
	ada.until(`await new Promise((done) => { const began = Date.now(); setTimeout(() => done(Date.now() - began > 500), 20); })`)

	// With no guest yet, no packet wakes the page: only the worker can.
	w.steady(ada.events)
	bob := w.native("bob", "Bob", "join", invite, "--autopilot")
	w.reach(bob, bob.Started, "direct")
	t.Logf("a guest of the hidden tab saw %.2f ticks a second", w.steady(bob))
	w.agree(ada.events, bob)
	if name := w.hostOf(bob); name != "Ada" {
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
	const seconds, longestSilence = 3, 500 // ms: over a lobby's heartbeat, and half a throttled timer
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
