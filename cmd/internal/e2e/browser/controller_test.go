//go:build linux

package browser

import (
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
)

// recordCode keeps the code that the relay gives a screen, which otherwise shows only as a picture.
const recordCode = `window.WebSocket = class extends WebSocket {
	constructor(url) {
		super(url);
		if (url.endsWith("/phone/ws")) this.addEventListener("message", ({ data }) => {
			window.phoneCode ??= JSON.parse(new TextDecoder().decode(data.slice(4))).code;
		});
	}
}`

// recordPaths counts the controls that a phone's page sends each way, and its buzzes.
const recordPaths = `window.sent = { channel: 0, socket: 0, buzzes: 0 };
for (const [path, kind] of [["channel", RTCDataChannel], ["socket", WebSocket]]) {
	const send = kind.prototype.send;
	kind.prototype.send = function (data) { sent[path]++; send.call(this, data); };
}
navigator.vibrate = () => sent.buzzes++;`

func TestAPhoneIsAControllerForAGuestsScreen(t *testing.T) {
	t.Parallel()
	n := newNetwork(t, "ada=cone", "bob=cone", "gran=lan")
	n.relay()
	ada, invite := n.host("--min-players", "16")
	bob := n.chromium("bob").tab("Bob").focus()
	bob.prepare(recordCode)
	bob.join(invite)
	bob.press("Add a phone")
	bob.until("window.phoneCode")

	gran := n.chromium("gran").tab("Gran").focus()
	gran.phone(844, 390)
	gran.prepare(recordPaths)
	gran.do(chromedp.Navigate(n.url + "/phone#" + eval[string](bob, "phoneCode")))
	gran.shows("Boost")
	gran.do(chromedp.Evaluate[chromedp.Void](`document.querySelector("#name").select()`), chromedp.SendKeys("#name", "Gran\r"))
	seat := n.car(ada, "Gran", present).Seat
	gran.inspect("controller")
	bob.screenshot("screen")
	bob.press("Done")
	push := func(dx float64) func() {
		return func() {
			gran.finger(input.DispatchTouchEventTypeTouchStart, 200, 250)
			gran.finger(input.DispatchTouchEventTypeTouchMove, 200+dx, 250)
		}
	}
	lift := func() { gran.lift(input.DispatchTouchEventTypeTouchEnd) }

	gran.until("sent.channel > 10")
	before := eval[map[string]int](gran, "sent")
	n.moves(ada, "Gran", push(40), func() {})
	if now := eval[map[string]int](gran, "sent"); now["socket"]-before["socket"] > (now["channel"]-before["channel"])/4 {
		t.Errorf("the WebSocket is still in use: %v, then %v", before, now)
	}
	gran.until("sent.buzzes > 0") // at the arena's edge, if not before

	// The phone goes dark with a thumb on the stick. Later it comes back with no WebRTC.
	gran.do(chromedp.Evaluate[chromedp.Void](`Object.defineProperty(document, "hidden", { value: true }); 0`))
	n.rest(ada, "Gran")
	lift()
	gran.prepare("delete window.RTCPeerConnection")
	gran.phone(390, 844)
	gran.do(chromedp.Reload())
	gran.shows("Boost")
	gran.inspect("controller-upright")
	n.moves(ada, "Gran", func() {
		gran.finger(input.DispatchTouchEventTypeTouchStart, 100, 600)
		gran.finger(input.DispatchTouchEventTypeTouchMove, 60, 600)
	}, lift)
	if back := n.car(ada, "Gran", present).Seat; back != seat || eval[int](gran, "sent.channel") != 0 {
		t.Errorf("came back to seat %d from %d, or not over the WebSocket", back, seat)
	}

	gran.do(chromedp.Navigate(n.url + "/phone"))
	gran.inspect("controller-without-a-seat")
}
