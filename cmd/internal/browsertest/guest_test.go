//go:build linux

package browsertest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/shunt/shunt/cmd/internal/drive"
)

// listen notes the loudest sample that is played.
const listen = `{
	window.loudest = 0;
	const start = AudioBufferSourceNode.prototype.start;
	AudioBufferSourceNode.prototype.start = function (at) {
		if (this.context.state === "running") loudest = Math.max(loudest, ...this.buffer.getChannelData(0));
		start.call(this, at);
	};
}`

// plugPad stands in for a gamepad, which Chromium cannot emulate.
const plugPad = `
	window.pad = { index: 0, id: "Pad", mapping: "standard", connected: true, axes: [0, 0, 0, 0],
		buttons: Array.from({ length: 17 }, () => ({ pressed: false, value: 0 })) };
	navigator.getGamepads = () => [pad];
	true`

func TestAGuestOnPlainHTTPJoinsByLinkAndKeepsTheSeat(t *testing.T) {
	t.Parallel()
	w := newTown(t, "ada=cone", "bob=cone")
	w.relay()
	ada, invite := w.host("--min-players", "1", "--arena", "ring")
	b := w.chromium("bob")
	bob := b.tab("Bob").focus()
	bob.do(chromedp.Navigate(invite+"?json&verbose"), chromedp.SendKeys("#name", "Bob"))
	if eval[bool](bob, "isSecureContext") {
		t.Fatal("the page is a secure context, so its fallbacks go untested")
	}
	bob.enter(chromedp.Click("#join"))
	w.reach(bob.events, bob.events.Started, "direct")

	// Driving straight on ends over the edge, which costs a point.
	w.status(ada, func(e drive.Event) bool { return e.Phase == "playing" })
	down, up := bob.key("w")
	w.moves(ada, "Bob", down, func() {
		w.car(ada, "Bob", func(car drive.Player) bool { return car.Score < 0 })
		up()
	})
	w.agree(ada, bob.events)

	twin := b.tab("Twin")
	twin.join(invite)
	twin.stopDrawing()
	before := w.rest(ada, "Bob")
	if other := w.car(ada, "Twin", present); other.Seat == before.Seat {
		t.Fatalf("both tabs have seat %d", other.Seat)
	}
	twin.close()

	bob.enter(chromedp.Reload())
	if after := w.car(bob.events, "Bob", present); after.Seat != before.Seat || after.Score != before.Score {
		t.Errorf("a reload turned %+v into %+v", before, after)
	}
	if !strings.Contains(bob.stored("settings.json"), `"Bob"`) {
		t.Errorf("the name was not kept: %s", bob.stored("settings.json"))
	}

	eval[bool](bob, plugPad)
	const rightTrigger = "pad.buttons[7] = { pressed: %t, value: %d }"
	w.moves(ada, "Bob", func() { bob.until(rightTrigger, true, 1) }, func() { bob.until(rightTrigger, false, 0) })

	w.must(w.lab.Cut("bob"))
	w.car(ada, "Bob", func(car drive.Player) bool { return car.Away })
	mended := time.Now()
	w.must(w.lab.Mend("bob"))
	w.await(bob.events, mended, drive.Is("resumed"))
	w.reach(bob.events, mended, "direct")
	w.agree(ada, bob.events)
}

func TestAPhoneJoinsAHostOnItsOwnNetwork(t *testing.T) {
	t.Parallel()
	w := newTown(t, "ada=cone", "bob=lan")
	ada := w.start("Ada", w.lab.Command("ada", "go", "run", "-ldflags=-s -w", "../../shunt", "host", "--headless", "--json", "--min-players", "16"))
	invite := w.await(ada, ada.Started, drive.Is("hosting")).Invite
	// Without --json a guest prints the chat.
	reader := w.start("Reader", w.lab.Command("ada", w.Shunt, "join", invite, "--headless", "--spectate"))

	bob := w.chromium("bob").tab("Bob").focus()
	bob.phone(320, 568)
	bob.prepare(listen)
	bob.do(chromedp.Navigate(invite + "?json&verbose"))
	bob.shows("Full screen")
	bob.picture("door")
	bob.do(chromedp.SendKeys("#name", "Bob"))
	bob.enter(chromedp.Tap("#join"))
	bob.until("document.fullscreenElement")
	w.reach(bob.events, bob.events.Started, "direct")

	stick := func(x, y float64, end input.DispatchTouchEventType) {
		w.moves(ada, "Bob", func() {
			bob.finger(input.DispatchTouchEventTypeTouchStart, x, y)
			bob.settle()
			bob.finger(input.DispatchTouchEventTypeTouchMove, x+30, y)
		}, func() { bob.lift(end) })
	}
	// The system can take a touch away, and the car must then come to rest too.
	stick(60, 500, input.DispatchTouchEventTypeTouchCancel)
	bob.until("loudest > 0.01")
	bob.picture("upright")

	bob.phone(568, 320)
	bob.settle()
	stick(60, 260, input.DispatchTouchEventTypeTouchEnd)
	bob.picture("sideways")

	// Plain http has no navigator.clipboard.
	bob.press("copy", "chat", "Say")
	bob.until(`document.activeElement.matches("#typing input")`)
	bob.paste()
	bob.picture("typing")
	bob.typeSoftly(" Καλημέρα")
	_, err := reader.AwaitText("<Bob> " + invite + " Καλημέρα")
	w.must(err)
	bob.until(`document.getElementById("typing").hidden`)
	w.agree(ada, bob.events)
}

func TestOverHTTPSAnAccountAndSettingsLastAndMove(t *testing.T) {
	t.Parallel()
	w := newTown(t, "bob=cone")
	w.secureRelay()
	b := w.chromium("bob", chromedp.IgnoreCertErrors)
	bob := b.tab("Bob").focus()
	bob.prepare(`navigator.share = async (data) => { window.shared = data.url; }`)
	bob.allowClipboard()
	downloads := bob.saveDownloads()

	invite := bob.host()
	bob.until("location.href.startsWith(%q)", invite)
	bob.press("copy")
	bob.until("await navigator.clipboard.readText() === %q", invite)
	bob.press("More", "Share")
	bob.until("window.shared === %q", invite)
	bob.press("Done")

	// The second tab joins by the first one's clipboard, and is another player.
	twin := b.tab("Twin").focus()
	twin.menu()
	twin.press("Join a friend")
	twin.paste()
	twin.enter(chromedp.KeyEvent("\r"))
	seats := w.status(twin.events, func(e drive.Event) bool { return len(e.Players) == 2 }).Players
	if held := eval[int](twin, "navigator.locks.query().then((locks) => locks.held.length)"); held != 2 {
		t.Errorf("two tabs hold %d locks", held)
	}

	// A host that reloads comes back to its seat as a guest.
	twin.stopDrawing()
	bob.enter(chromedp.Reload())
	before, _ := seats.Find("Bob")
	if after := w.car(bob.events, "Bob", present); after.Seat != before.Seat {
		t.Errorf("a reload moved the host from seat %d to %d", before.Seat, after.Seat)
	}
	twin.close()

	account := bob.stored("identity.json")
	bob.menu()
	bob.press("Settings", "Screen shake", "Fullscreen")
	bob.until("document.fullscreenElement")
	bob.press("Fullscreen")
	bob.until("!document.fullscreenElement")
	bob.until(`JSON.parse(localStorage["shunt/settings.json"]).shake === false`)
	bob.press("tab Account")
	bob.pressUntil("Export to a file", `!shunt.controls()["Export to a file"]`)
	exported := filepath.Join(downloads, "shunt-account.json")
	w.eventually("the export is downloaded", func() bool { data, _ := os.ReadFile(exported); return string(data) == account })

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
	w := newTown(t, "ada=cone", "bob=cone")
	w.relay()
	ada, invite := w.host("--min-players", "1", "--mode", "ships", "--bots", "4")
	bob := w.chromium("bob").tab("Bob")
	bob.join(invite)
	w.status(bob.events, func(e drive.Event) bool { return e.Phase == "playing" })
	w.agree(ada, bob.events)
}
