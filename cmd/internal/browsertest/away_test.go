//go:build linux

package browsertest

import (
	"testing"
	"time"

	"github.com/chromedp/cdproto/debugger"
	"github.com/chromedp/chromedp"

	"github.com/shunt/shunt/cmd/internal/drive"
)

func TestALoneHostsInviteOutlivesAReloadAndAFreeze(t *testing.T) {
	t.Parallel()
	n := newNetwork(t, "ada=cone", "bob=cone")
	n.relay()
	ada := n.chromium("ada").tab("Ada").focus()
	invite := ada.host()
	ada.press("ready")
	before := n.status(ada.events, func(e drive.Event) bool { return e.Phase == "playing" })

	ada.reload()
	after := n.status(ada.events, func(drive.Event) bool { return true })
	if opened := ada.events.Events("hosting"); len(opened) != 2 || opened[1].Invite != invite || after.Phase != "playing" || after.Tick <= before.Tick {
		t.Fatalf("the room came back as %+v with %+v", opened, after)
	}
	ada.screenshot("reloaded")

	bob := n.chromium("bob").tab("Bob").focus()
	ada.stopDrawing()
	call(ada, debugger.Enable, debugger.EnableParams{}) // the browser freezes only a hidden tab, so this stands in
	call(ada, debugger.Pause, struct{}{})
	bob.do(chromedp.Navigate(invite + "?json&name=Bob"))
	bob.control("Cancel")
	bob.until(`await new Promise((done) => setTimeout(() => done(true), 8000))`) // until the relay has dropped the host
	bob.screenshot("waiting")
	thawed := time.Now()
	call(ada, debugger.Disable, struct{}{})
	n.await(bob.events, thawed, drive.Is("joined"))
	n.agree(ada.events, bob.events)
}
