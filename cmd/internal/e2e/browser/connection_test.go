//go:build linux

package browser

import (
	"context"
	"io"
	"log"
	"net/http"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/shunt/shunt/cmd/internal/e2e"
	"github.com/shunt/shunt/cmd/internal/natlab"
)

func TestABrowserGoesDirectOverIPv6AndPlaysWithoutWebRTC(t *testing.T) {
	t.Parallel()
	// Both homes have a symmetric NAT, so only IPv6 can be direct.
	n := newNetwork(t, "ada=dual", "bob=dual")
	n.relay()
	ada, invite := n.host("--min-players", "16")
	b := n.chromium("bob")
	bob := b.tab("Bob")
	bob.join(strings.Replace(invite, natlab.ServerIPv4, "["+natlab.ServerIPv6+"]", 1))
	bob.stopDrawing()
	n.awaitPlayOn(bob.events, "direct")

	eve := b.tab("Eve")
	eve.prepare("delete window.RTCPeerConnection")
	eve.join(invite)
	eve.stopDrawing()
	n.awaitPlayOn(eve.events, "websocket")
	n.agree(ada, bob.events, eve.events)
}

// The test is peer/link's own, compiled for the browser.
func TestClosedConnectionsDoNotCountAgainstThePagesLimit(t *testing.T) {
	t.Parallel()
	n := newNetwork(t, "bob=cone")
	n.shell(e2e.Checkout, `GOOS=js GOARCH=wasm go test -c -vet=off -o "$1/link.wasm" ./peer/link; cp "$(go env GOROOT)/lib/wasm/wasm_exec.js" "$1"`, n.dir)
	address := n.serve(http.FileServer(http.Dir(n.dir)).ServeHTTP)
	bob := n.chromium("bob", chromedp.Flag("js-flags", "--expose-gc")).tab("Bob")
	bob.do(chromedp.Navigate(address))
	code := eval[int](bob, `import("/wasm_exec.js").then(() => new Promise(async (exit) => {
		const go = Object.assign(new Go(), { argv: ["link", "-test.v", "-test.run=500Connections"], exit });
		go.run((await WebAssembly.instantiateStreaming(fetch("link.wasm"), go.importObject)).instance);
	}))`)
	if code != 0 {
		t.Fatalf("the test ended with code %d", code)
	}
	_, err := bob.events.AwaitText("--- PASS: TestAPageMakesMoreThan500Connections")
	n.must(err)
}

// hurry makes the page's long timers five times as fast.
const hurry = `{
	const set = setTimeout;
	window.setTimeout = (run, ms, ...args) => set(run, ms >= 10000 ? ms / 5 : ms, ...args);
}`

func TestAStalledDownloadIsTriedAgain(t *testing.T) {
	t.Parallel()
	n := newNetwork(t, "bob=cone")
	n.relay()
	relay, err := url.Parse(n.url)
	n.must(err)
	proxy := httputil.NewSingleHostReverseProxy(relay)
	proxy.Transport, proxy.ErrorLog = n.transport(natlab.Server), log.New(io.Discard, "", 0)
	var stalls atomic.Int32
	stalls.Store(4)
	proxy.ModifyResponse = func(r *http.Response) error {
		if filepath.Ext(r.Request.URL.Path) == ".wasm" && stalls.Add(-1) >= 0 {
			silence, end := io.Pipe()
			context.AfterFunc(r.Request.Context(), func() { _ = end.Close() })
			r.Body = struct {
				io.Reader
				io.Closer
			}{io.MultiReader(io.LimitReader(r.Body, 2<<20), silence), r.Body}
		}
		return nil
	}
	address := n.serve(proxy.ServeHTTP)

	bob := n.chromium("bob").tab("Bob")
	bob.prepare(hurry)
	bob.do(chromedp.Navigate(address))
	bob.shows("The game did not arrive")
	bob.do(chromedp.Click("#problem .button"))
	bob.shows("The download stopped. Trying again")
	bob.control("Settings")
}
