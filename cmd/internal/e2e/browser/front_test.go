//go:build linux

package browser

import (
	"syscall"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/shunt/shunt/cmd/internal/drive"
)

func TestTheFrontPageWorksByKeyboardAndOnAPhone(t *testing.T) {
	t.Parallel()
	n := newNetwork(t, "ada=cone", "bob=cone")
	relay := n.relay()
	open := func(name string, args ...string) string {
		p := n.native("ada", name, append([]string{"host", "--relay", n.url, "--public", "--min-players", "16"}, args...)...)
		return n.await(p, p.Started, drive.Is("hosting")).Invite
	}
	invite := open("Wilhelmina")
	bob := n.chromium("bob").tab("Bob").focus()
	bob.do(chromedp.Navigate(n.url + "/?relay-only"))
	bob.control("Settings")

	// Tab goes through the game's menu, and then on through the page.
	const focused = "document.activeElement.matches(%q)"
	for range eval[int](bob, "Object.keys(shunt.controls()).length") {
		bob.until(focused, "canvas")
		bob.hit("Tab", 0)
	}
	bob.until(focused, "#rooms summary")
	bob.hit("Tab", withShift)
	bob.until(focused, "canvas")
	bob.do(chromedp.Click("#rooms summary"))
	for _, next := range []string{"[name=q]", "[name=mode]", "[name=open]", "#room-list a"} {
		bob.hit("Tab", 0)
		bob.until(focused, next)
	}

	// The link keeps a visitor hidden, and keeps the focus while the list changes.
	bob.until(`!document.activeElement.addEventListener("blur", () => { window.blurred = true; })`)
	open("Eve", "--password", "secret", "--bots", "3")
	bob.shows("Eve's room")
	bob.shows("Car Sumo: Points")
	if link := eval[string](bob, "window.blurred ? 'nothing' : document.activeElement.href"); link != invite+"?relay-only" {
		t.Errorf("after a refresh the focus is on %s", link)
	}
	bob.hit("Tab", 0)
	bob.until(focused, "#room-list a, #statistics")
	bob.stopDrawing()
	bob.do(chromedp.EmulateViewport(1280, 720, density()))
	bob.until(`document.querySelector("#rooms").getBoundingClientRect().top > 150`) // below the games' names
	bob.inspect("front-desk")

	bob.phone(360, 640)
	bob.until(`document.querySelector("#room-list td").offsetWidth > 250`)
	bob.inspect("front-phone-rooms")
	bob.do(chromedp.SendKeys("[name=q]", "nobody"))
	bob.shows("No room matches this search")
	bob.do(chromedp.Click("#rooms summary"))
	bob.until(`[...document.querySelector("#relay-panel").children].every((box) => box.offsetHeight >= 44)`)
	bob.inspect("front-phone")

	// A relay that hangs is noticed, and so is its return.
	bob.do(chromedp.Click("#rooms summary"), chromedp.SendKeys("[name=q]", "\b\b\b\b\b\b"))
	bob.shows("Eve's room")
	relay.Signal(syscall.SIGSTOP)
	bob.do(chromedp.SendKeys("[name=q]", "e"))
	bob.shows("The relay is not answering")
	bob.until(`!document.querySelector("#room-list a")`)
	bob.inspect("front-offline")
	relay.Signal(syscall.SIGCONT)
	bob.shows("Eve's room")
}
