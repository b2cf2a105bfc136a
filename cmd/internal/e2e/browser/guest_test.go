//go:build linux

package browser

import (
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/shunt/shunt/cmd/internal/drive"
)

// recordLoudness notes the loudest sample that is played.
const recordLoudness = `{
	window.loudest = 0;
	const start = AudioBufferSourceNode.prototype.start;
	AudioBufferSourceNode.prototype.start = function (at) {
		if (this.context.state === "running") loudest = Math.max(loudest, ...this.buffer.getChannelData(0));
		start.call(this, at);
	};
}`

// recordWakeLock keeps the last lock that the browser granted.
const recordWakeLock = `{
	window.wakeLock = null;
	const request = WakeLock.prototype.request;
	WakeLock.prototype.request = async function (type) { return wakeLock = await request.call(this, type); };
}`

// plugPad stands in for a gamepad, which Chromium cannot emulate.
const plugPad = `
	window.pad = { index: 0, id: "Pad", mapping: "standard", connected: true, axes: [0, 0, 0, 0],
		buttons: Array.from({ length: 17 }, () => ({ pressed: false, value: 0 })) };
	navigator.getGamepads = () => [pad];
	true`

func TestAGuestOnPlainHTTPJoinsByLinkAndKeepsTheSeat(t *testing.T) {
	t.Parallel()
	n := newNetwork(t, "ada=cone", "bob=cone")
	n.relay()
	ada, invite := n.host("--min-players", "1", "--arena", "ring")
	b := n.chromium("bob")
	bob := b.tab("Bob").focus()
	bob.do(chromedp.Navigate(invite+"?json&verbose"), chromedp.SendKeys("#name", "Bob"))
	if eval[bool](bob, "isSecureContext") {
		t.Fatal("the page is a secure context, so its fallbacks go untested")
	}
	bob.enter(chromedp.Click("#join"))
	n.awaitPath(bob.events, bob.events.Started, "direct")

	// Driving straight on ends over the edge, which costs a point.
	n.status(ada, func(e drive.Event) bool { return e.Phase == "playing" })
	n.moves(ada, "Bob", func() { bob.keyDown("KeyW", "w", 0) }, func() {
		n.car(ada, "Bob", func(car drive.Player) bool { return car.Score < 0 })
		bob.keyUp("KeyW", "w")
	})
	n.agree(ada, bob.events)

	twin := b.tab("Twin")
	twin.join(invite)
	twin.stopDrawing()
	before := n.rest(ada, "Bob")
	if other := n.car(ada, "Twin", present); other.Seat == before.Seat {
		t.Fatalf("both tabs have seat %d", other.Seat)
	}
	twin.close()

	bob.reload()
	if after := n.car(bob.events, "Bob", present); after.Seat != before.Seat || after.Score != before.Score {
		t.Errorf("a reload turned %+v into %+v", before, after)
	}
	if !strings.Contains(bob.stored("settings.json"), `"Bob"`) {
		t.Errorf("the name was not kept: %s", bob.stored("settings.json"))
	}

	eval[bool](bob, plugPad)
	const rightTrigger = "pad.buttons[7] = { pressed: %t, value: %d }"
	n.moves(ada, "Bob", func() { bob.until(rightTrigger, true, 1) }, func() { bob.until(rightTrigger, false, 0) })

	n.must(n.lab.Cut("bob"))
	n.car(ada, "Bob", func(car drive.Player) bool { return car.Away })
	mended := time.Now()
	n.must(n.lab.Mend("bob"))
	n.await(bob.events, mended, drive.Is("resumed"))
	n.awaitPath(bob.events, mended, "direct")
	n.agree(ada, bob.events)
}

func TestAPhoneJoinsAHostOnItsOwnNetwork(t *testing.T) {
	t.Parallel()
	n := newNetwork(t, "ada=cone", "bob=lan")
	ada := n.start("Ada", n.lab.Command("ada", "go", "run", "-ldflags=-s -w", "../../../shunt", "host", "--headless", "--json", "--min-players", "16"))
	invite := n.await(ada, ada.Started, drive.Is("hosting")).Invite
	// Without --json a guest prints the chat.
	reader := n.start("Reader", n.lab.Command("ada", n.Shunt, "join", invite, "--headless", "--spectate"))

	bob := n.chromium("bob").tab("Bob").focus()
	bob.phone(320, 568)
	bob.prepare(recordLoudness)
	bob.do(chromedp.Navigate(invite + "?json&verbose"))
	bob.shows("Full screen")
	bob.inspect("invite")
	bob.do(chromedp.SendKeys("#name", "Bob"))
	bob.enter(chromedp.Tap("#join"))
	bob.until("document.fullscreenElement")
	n.awaitPath(bob.events, bob.events.Started, "direct")

	stick := func(x, y float64, end input.DispatchTouchEventType) {
		n.moves(ada, "Bob", func() {
			bob.finger(input.DispatchTouchEventTypeTouchStart, x, y)
			bob.awaitFrames()
			bob.finger(input.DispatchTouchEventTypeTouchMove, x+30, y)
		}, func() { bob.lift(end) })
	}
	// The system can take a touch away, and the car must then come to rest too.
	stick(60, 500, input.DispatchTouchEventTypeTouchCancel)
	bob.until("loudest > 0.01")
	bob.screenshot("upright")

	bob.phone(568, 320)
	bob.awaitFrames()
	stick(60, 260, input.DispatchTouchEventTypeTouchEnd)
	bob.screenshot("sideways")

	// Plain http has no navigator.clipboard.
	bob.press("copy", "chat", "Say")
	bob.until(`document.activeElement.matches("#typing input")`)
	bob.shortcut("v")
	bob.inspect("typing")
	bob.typeOnScreen(" Καλημέρα")
	_, err := reader.AwaitText("<Bob> " + invite + " Καλημέρα")
	n.must(err)
	bob.until(`document.getElementById("typing").hidden`)
	n.agree(ada, bob.events)
}

func TestOverHTTPSAnAccountAndSettingsLastAndMove(t *testing.T) {
	t.Parallel()
	n := newNetwork(t, "bob=cone")
	n.secureRelay()
	b := n.chromium("bob", chromedp.IgnoreCertErrors)
	bob := b.tab("Bob").focus()
	bob.prepare(`navigator.share = async (data) => { window.shared = data.url; }`)
	bob.prepare(recordWakeLock)
	bob.allowClipboard()
	downloads := bob.saveDownloads()

	invite := bob.host()
	bob.until("location.href.startsWith(%q)", invite)
	bob.until("wakeLock && !wakeLock.released")
	bob.press("copy")
	bob.until("await navigator.clipboard.readText() === %q", invite)
	bob.press("More", "Share")
	bob.until("window.shared === %q", invite)
	bob.press("Done")

	// The second tab joins by the first one's clipboard, and is another player.
	twin := b.tab("Twin").focus()
	twin.menu()
	twin.press("Join a friend")
	twin.shortcut("v")
	twin.enter(chromedp.KeyEvent("\r"))
	seats := n.status(twin.events, func(e drive.Event) bool { return len(e.Players) == 2 }).Players
	if held := eval[int](twin, "navigator.locks.query().then((locks) => locks.held.length)"); held != 2 {
		t.Errorf("two tabs hold %d locks", held)
	}

	// A host that reloads comes back to its seat as a guest.
	twin.stopDrawing()
	bob.reload()
	before, _ := seats.Find("Bob")
	if after := n.car(bob.events, "Bob", present); after.Seat != before.Seat {
		t.Errorf("a reload moved the host from seat %d to %d", before.Seat, after.Seat)
	}
	twin.close()

	// Leaving the room gives up its address, and lets the screen sleep.
	bob.until("wakeLock && !wakeLock.released")
	bob.hit("Escape", 0)
	bob.pressUntil("Leave", `location.pathname === "/"`)
	bob.until("wakeLock.released")

	account := bob.stored("identity.json")
	bob.press("Settings", "Screen shake", "Fullscreen")
	bob.until("document.fullscreenElement")
	bob.press("Fullscreen")
	bob.until("!document.fullscreenElement")
	bob.until(`JSON.parse(localStorage["shunt/settings.json"]).shake === false`)
	bob.press("tab Account")
	exported := bob.exportAccount(downloads)

	// Damage costs the account, until the file brings it back.
	bob.until(`localStorage["shunt/identity.json"] = "{"`)
	bob.do(chromedp.Reload())
	bob.press("OK")
	bob.until(`Object.keys(localStorage).some((name) => name.includes("damaged") && localStorage[name] === "{")`)
	if bob.stored("identity.json") == account {
		t.Fatal("the damaged account is still in use")
	}
	bob.press("Settings", "Screen shake")
	bob.until(`JSON.parse(localStorage["shunt/settings.json"]).shake === true`)
	bob.press("tab Account")
	bob.pick("Import a file", exported)
	bob.until(`localStorage["shunt/identity.json"] === %q`, account)
}

func TestABrowserFollowsAShipBattle(t *testing.T) {
	t.Parallel()
	n := newNetwork(t, "ada=cone", "bob=cone")
	n.relay()
	ada, invite := n.host("--min-players", "1", "--mode", "ships", "--bots", "4")
	bob := n.chromium("bob").tab("Bob")
	bob.join(invite)
	n.status(bob.events, func(e drive.Event) bool { return e.Phase == "playing" })
	n.agree(ada, bob.events)
}
