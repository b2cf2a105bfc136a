//go:build linux

package browser

import (
	"fmt"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/shunt/shunt/cmd/internal/drive"
)

func TestATabKeepsItsInviteAndComesBackAsItWas(t *testing.T) {
	t.Parallel()
	n := newNetwork(t, "ada=cone", "bob=cone")
	n.relay()
	owner := n.native("ada", "Owner", "account", "reserve", "Taken", "--relay", n.url)
	n.await(owner, owner.Started, drive.Is("account"))
	ada, invite := n.host("--min-players", "16", "--password", "secret")
	bob := n.chromium("bob").tab("Bob").focus()

	bob.do(chromedp.Navigate(invite+"?json&verbose"), chromedp.SendKeys("#name", "Taken\r"))
	for range 2 {
		bob.until("window.found = shunt.controls?.().Name || shunt.controls?.().Password")
		bob.until("location.href.startsWith(%q)", invite)
		if eval[bool](bob, "!!shunt.controls().Name") {
			bob.write("Tpyo")
		} else {
			bob.write("secret")
		}
		bob.hit("Enter", 0)
	}
	n.car(ada, "Tpyo", present)
	bob.control("ready") // The host sees the car before the tab shows the room.

	// The page is reloaded before the game has drawn enough frames to save by itself.
	bob.hit("Escape", 0)
	bob.press("Settings", "Name")
	bob.write("Typo")
	x, y := bob.control("Jade")
	bob.do(chromedp.MouseClickXY(x, y))
	bob.until("framesDrawn >= %d && (frameGap = 1e9)", eval[int](bob, "framesDrawn")+2)
	bob.reload()
	seat := n.car(ada, "Typo", present).Seat
	bob.until(`JSON.parse(localStorage["shunt/settings.json"]).colour === 3`)

	bob.hit("Escape", 0)
	bob.press("tab Players", fmt.Sprintf("Sit out 1 %d", seat))
	bob.reload()
	bob.hit("Escape", 0)
	bob.control("Take a seat")

	// Following the link again asks for a name again.
	bob.do(chromedp.Navigate("about:blank"), chromedp.Navigate(invite+"?json&verbose"))
	bob.until(`document.querySelector("#name").value === "Typo"`)
	bob.until(`!document.querySelector("#name").select()`)
	bob.enter(chromedp.KeyEvent("Bob\r"))
	n.car(ada, "Bob", present)
}
