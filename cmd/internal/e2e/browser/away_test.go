//go:build linux

package browser

import (
	"testing"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/shunt/shunt/cmd/internal/drive"
)

func TestALoneHostsInviteOutlivesAReloadAndAFreeze(t *testing.T) {
	t.Parallel()
	n := newNetwork(t, "ada=cone", "bob=cone")
	n.relay()
	ada := n.chromium("ada").tab("Ada")
	invite := ada.host()
	ada.press("ready")
	before := n.status(ada.events, func(e drive.Event) bool { return e.Phase == "playing" })

	ada.reload()
	after := n.status(ada.events, func(drive.Event) bool { return true })
	if opened := ada.events.Events("hosting"); len(opened) != 2 || opened[1].Invite != invite || after.Phase != "playing" || after.Tick <= before.Tick {
		t.Fatalf("the room came back as %+v with %+v", opened, after)
	}
	ada.screenshot("reloaded")

	ada.stopDrawing()
	bob := n.chromium("bob").tab("Bob")

	// Ada's phone freezes the page while she sends the link.
	call(ada, page.SetWebLifecycleState, page.SetWebLifecycleStateParams{State: page.SetWebLifecycleStateStateFrozen})
	bob.do(chromedp.Navigate(invite + "?json&verbose&name=Bob"))
	_, err := bob.events.AwaitText("The host is away")
	n.must(err)
	bob.screenshot("waiting")
	call(ada, page.SetWebLifecycleState, page.SetWebLifecycleStateParams{State: page.SetWebLifecycleStateStateActive})
	n.car(bob.events, "Ada", present)
	n.agree(ada.events, bob.events)

	// The last guest reloads, and the link still works.
	ada.close()
	n.status(bob.events, func(e drive.Event) bool { return e.Host == "Bob" })
	bob.reload()
	bob.stopDrawing()
	cat := n.native("ada", "Cat", "join", invite)
	n.car(cat, "Bob", present)
	n.car(bob.events, "Cat", present)
}
