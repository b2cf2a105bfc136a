//go:build linux

package browser

import (
	"testing"
	"time"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/shunt/shunt/cmd/internal/drive"
)

func TestEveryPathReachesABrowserAndThenItsNativeSuccessor(t *testing.T) {
	t.Parallel()
	n := newNetwork(t, "ada=cone", "bob=cone", "cat=tlsonly", "dan=cone")
	n.relay()
	atBobs := n.chromium("bob")
	host, bob, eve, cat := n.chromium("ada").tab("Ada").focus(), atBobs.tab("Bob"), atBobs.tab("Eve"), n.chromium("cat").tab("Cat")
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
	if n.hostOf(eve.events) == "Bob" {
		host, bob = bob, host
	}
	play := func(host *drive.Process) {
		t.Helper()
		for guest, path := range map[*tab]string{bob: "direct", eve: "turn-udp", cat: "websocket"} {
			n.eventually(guest.events.Name+" follows "+host.Name, func() bool { return n.hostOf(guest.events) == host.Name })
			n.awaitPlayOn(guest.events, path)
		}
		n.agree(host, bob.events, eve.events, cat.events)
	}
	play(host.events)

	dan := n.native("dan", "Dan", "join", invite)
	n.awaitPlayOn(dan, "direct")
	host.close()
	t.Logf("closing the tab paused play for %d ms", n.await(dan, dan.Started, drive.Is("host_changed")).Gap)
	play(dan)
	for _, e := range eve.events.Events("path") {
		if e.Path == "direct" {
			t.Error("a relay-only guest connected directly")
		}
	}
}

func TestAHiddenTabHostsUntilItIsFrozen(t *testing.T) {
	t.Parallel()
	n := newNetwork(t, "ada=cone", "bob=cone")
	n.relay()
	b := n.windowed("ada")
	ada := b.tab("Ada", chromedp.WithNewWindow(false))
	// The browser would let a tab that has just played sound run free for a while.
	ada.prepare(`localStorage["shunt/settings.json"] = '{"version": 1, "volume": 0}'`)
	chat := b.tab("Chat", chromedp.WithNewWindow(false))
	show := func(front *tab) {
		call(front, page.BringToFront, struct{}{})
		ada.until("document.hidden === %t", front != ada)
	}

	// A match against bots waits behind the menu.
	show(ada)
	ada.menu()
	ada.press("Play against bots", "ready")
	n.status(ada.events, func(e drive.Event) bool { return e.Phase == "playing" })
	show(chat)
	before := len(ada.events.Events("status")) // There is one each second, and one may be on its way.
	ada.until(`await new Promise((done) => setTimeout(() => done(true), 3000))`)
	if len(ada.events.Events("status")) > before+1 {
		t.Error("the match went on in a hidden tab")
	}
	show(ada)
	ada.press("Back to the game")
	n.status(ada.events, func(drive.Event) bool { return true })

	// A key that is down when the tab is hidden is let go.
	ada.close()
	ada = b.tab("Ada", chromedp.WithNewWindow(false))
	show(ada)
	invite := ada.host()
	n.moves(ada.events, "Ada", func() { ada.keyDown("KeyW", "w", 0) }, func() { show(chat) })
	n.rest(ada.events, "Ada")
	ada.until(`await new Promise((done) => { const began = Date.now(); setTimeout(() => done(Date.now() - began > 500), 20); })`)

	// With no guest yet, no packet wakes the page: only the worker can.
	n.awaitFullSpeed(ada.events)
	bob := n.native("bob", "Bob", "join", invite, "--autopilot")
	n.awaitPath(bob, bob.Started, "direct")
	t.Logf("a guest of the hidden tab saw %.2f ticks a second", n.awaitFullSpeed(bob))
	n.agree(ada.events, bob)
	if name := n.hostOf(bob); name != "Ada" {
		t.Fatalf("%s has taken over from the hidden tab", name)
	}

	seat, frozen := n.car(bob, "Ada", present).Seat, time.Now()
	call(ada, page.SetWebLifecycleState, page.SetWebLifecycleStateParams{State: page.SetWebLifecycleStateStateFrozen})
	t.Logf("freezing the tab paused play for %d ms", n.await(bob, frozen, drive.Is("host_changed")).Gap)
	call(ada, page.SetWebLifecycleState, page.SetWebLifecycleStateParams{State: page.SetWebLifecycleStateStateActive})
	n.status(ada.events, func(e drive.Event) bool { return e.Host == "Bob" })
	if back := n.car(bob, "Ada", present); back.Seat != seat {
		t.Errorf("thawed, the old host has seat %d, not %d", back.Seat, seat)
	}
}

// awaitFullSpeed waits for three seconds in a row at 60 ticks a second and with no
// long silence, which a throttled page never has, and returns their rate.
func (n *network) awaitFullSpeed(p *drive.Process) (rate float64) {
	n.Helper()
	const seconds, longestSilence = 3, 500 // ms: over a lobby's heartbeat, and half a throttled timer
	var run []drive.Event
	for began := time.Now(); time.Since(began) < drive.Patience; {
		e := n.status(p, func(drive.Event) bool { return true })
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
	n.Fatalf("%s never ran steadily; the last rate was %.1f", p.Name, rate)
	return 0
}
