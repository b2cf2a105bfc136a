//go:build linux

package browser

import (
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

// likeSafari applies WebKit's rules to Chromium: the clipboard and the file picker
// work only while a click is being handled, and an audio session has a type.
const likeSafari = `{
	const clicking = () => window.event?.isTrusted && window.event.type === "click";
	const exec = document.execCommand, click = HTMLInputElement.prototype.click;
	document.execCommand = (name) => !!clicking() && exec.call(document, name);
	HTMLInputElement.prototype.click = function () { if (clicking()) click.call(this); };
	navigator.audioSession = { type: "auto" };
}`

// recordCopy notes how each of the game's requests to copy ends.
const recordCopy = `window.copies = [], shunt.copyText = ((copy) => (text) =>
	copy(text).then(() => { copies.push(text); }, (error) => { copies.push("failed"); throw error; }))(shunt.copyText)`

func TestUnderSafarisRulesAnAccountIsCopiedLostAndRecovered(t *testing.T) {
	t.Parallel()
	n := newNetwork(t, "bob=cone")
	n.relay()
	bob := n.chromium("bob").tab("Bob").focus()
	bob.prepare(likeSafari)
	downloads := bob.saveDownloads()
	bob.menu()
	bob.until(recordCopy)
	bob.press("Settings", "tab Account")
	bob.until(`navigator.audioSession.type === "playback"`)
	bob.pressUntil("Reserve a name", "shunt.controls().Name")
	bob.press("OK")
	bob.control("Copy")
	bob.screenshot("recovery-code")

	bob.press("Copy")
	bob.shows("Copy this")
	bob.inspect("copy")
	bob.do(chromedp.Click("#copy .quiet"))
	bob.press("Copy")
	bob.do(chromedp.Click("#copy-button"))
	bob.until("copies.length === 2")
	copies := eval[[]string](bob, "copies")
	if copies[0] != "failed" || !regexp.MustCompile(`^(\w{4}-){13}\w{4}$`).MatchString(copies[1]) {
		t.Fatalf("a cancelled copy and a real one ended as %q", copies)
	}
	bob.press("OK")
	bob.screenshot("account")
	exported := bob.exportAccount(downloads)

	account := bob.stored("identity.json")
	forget := func() {
		bob.until(`!localStorage.clear()`)
		bob.menu()
		if strings.EqualFold(bob.stored("identity.json"), account) {
			t.Fatal("the account was not lost")
		}
		bob.press("Settings", "tab Account")
	}
	forget()
	bob.pressUntil("Enter a code", "shunt.controls().Code")
	bob.shortcut("v")
	bob.press("OK")
	bob.until(`localStorage["shunt/identity.json"] === %q`, account)

	forget()
	bob.pressUntil("Import a file", `document.querySelector("#open-file").open`)
	bob.inspect("open-file")
	bob.do(chromedp.SetUploadFiles("#picker", []string{exported}))
	bob.until(`localStorage["shunt/identity.json"] === %q`, account)

	// A muted game leaves other apps' sound alone.
	bob.until(`localStorage["shunt/settings.json"] = '{"version": 1, "volume": 0}'`)
	bob.menu()
	bob.until(`navigator.audioSession.type === "ambient"`)
}

func TestKeysOnAMacWithAFrenchKeyboard(t *testing.T) {
	t.Parallel()
	n := newNetwork(t, "ada=cone", "bob=cone")
	n.relay()
	ada, invite := n.host("--min-players", "16")
	bob := n.chromium("bob").tab("Bob").focus()
	bob.join(invite)

	// Neither key's release is reported, since Command is down.
	n.moves(ada, "Bob", func() { bob.keyDown("KeyW", "z", 0) }, func() {
		bob.keyDown("MetaLeft", "Meta", withCommand)
		bob.keyDown("KeyS", "s", withCommand)
		bob.keyUp("MetaLeft", "Meta")
	})
	n.rest(ada, "Bob")

	// Plain http has no navigator.keyboard. Select All is where QWERTY has Q.
	bob.reload()
	bob.until(`!navigator.keyboard && shunt.keyLabel("KeyW") === "z"`)
	bob.hit("Escape", 0)
	bob.screenshot("azerty")
	bob.press("Settings", "Name")
	bob.keyDown("MetaLeft", "Meta", withCommand)
	bob.keyDown("KeyQ", "a", withCommand)
	bob.awaitFrames()
	bob.keyUp("MetaLeft", "Meta")
	bob.awaitFrames()
	bob.keyDown("KeyE", "é", 0)
	bob.until(`JSON.parse(localStorage["shunt/settings.json"]).name === "é"`)
	bob.until(`shunt.keyLabel("KeyA") === "Q"`)
}
