//go:build linux

package browser

import (
	"bytes"
	"compress/gzip"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/shunt/shunt/cmd/internal/drive"
	"github.com/shunt/shunt/cmd/internal/need"
)

func TestAnInstalledRelayBuildsASmallClient(t *testing.T) {
	const mostBytes = 5_200_000
	need.Time(t)
	in, err := installed()
	if err != nil {
		t.Fatal(err)
	}
	get := func(path string) (int, http.Header, []byte) {
		req, _ := http.NewRequest(http.MethodGet, in.relayURL+"/"+path, nil)
		req.Header.Set("Accept-Encoding", "gzip")
		resp, err := http.DefaultClient.Do(req)
		if err != nil {
			t.Fatal(err)
		}
		defer resp.Body.Close()
		body, err := io.ReadAll(resp.Body)
		if err != nil {
			t.Fatal(err)
		}
		return resp.StatusCode, resp.Header, body
	}
	if !slices.IsSorted(in.progress) {
		t.Errorf("the progress bar went back: %v", in.progress)
	}

	_, header, wasm := get(in.client.Wasm)
	_, _, runtime := get(in.client.Runtime)
	t.Logf("the download is %d bytes", len(wasm)+len(runtime))
	if len(wasm)+len(runtime) > mostBytes {
		t.Errorf("that is over %d", mostBytes)
	}
	magic := make([]byte, 4)
	if z, err := gzip.NewReader(bytes.NewReader(wasm)); err != nil {
		t.Error(err)
	} else if _, err := io.ReadFull(z, magic); err != nil || string(magic) != "\x00asm" {
		t.Errorf("the client begins with %q (%v)", magic, err)
	}

	// Only what has its content's hash in its address may be kept.
	if policy := header.Get("Cache-Control"); !strings.Contains(policy, "immutable") {
		t.Errorf("the client is cached as %q", policy)
	}
	for _, path := range []string{"", "client/status"} {
		if _, header, _ := get(path); !strings.HasPrefix(header.Get("Cache-Control"), "no-") {
			t.Errorf("/%s is cached as %q", path, header.Get("Cache-Control"))
		}
	}
	if status, _, _ := get("client/00000000000000000000/shunt.wasm"); status != http.StatusNotFound {
		t.Errorf("another version of the client answers %d", status)
	}
}

func TestPagesSayWhatIsWrong(t *testing.T) {
	t.Parallel()
	n := newNetwork(t, "ada=cone", "bob=cone")
	n.relay()
	ada, invite := n.host("--min-players", "16")
	b := n.chromium("bob")

	for script, advice := range map[string]string{
		"HTMLCanvasElement.prototype.getContext = () => null": "This browser has no WebGL 2",
		"delete window.WebAssembly":                           "This browser has no WebAssembly",
	} {
		lacking := b.tab("Lacking")
		lacking.prepare(script)
		lacking.do(chromedp.Navigate(invite))
		lacking.shows(advice)
		lacking.shows("You can also join with the Shunt program")
		lacking.inspect("cannot-play")
		lacking.close()
	}

	bob := b.tab("Bob").focus()
	bob.do(chromedp.Navigate(n.url + "/j/ABC"))
	bob.shows("That link is not a whole invite")
	bob.do(chromedp.Navigate(n.url + "/j/222222"))
	bob.shows("No room has the code 222222")
	bob.inspect("no-such-room")

	// The room closes while its guest is still thinking of a name.
	bob.do(chromedp.Navigate(invite + "?json&relay-only"))
	code := invite[len(invite)-6:]
	bob.until(`document.querySelector("meta[property='og:title']").content.includes(%q)`, code)
	bob.until(`document.querySelector("meta[property='og:description']").content.includes("invited")`)
	bob.until(`document.querySelector("progress").value === 1`)
	n.stop(ada)
	bob.do(chromedp.Click("#join"))
	if e := n.await(bob.events, bob.events.Started, drive.Is("error")); e.Reason != "no_such_room" {
		t.Errorf("joining a closed room ended with %s", e.Reason)
	}
	bob.control("Try again")
	bob.screenshot("closed-room")
	bob.until("location.href.startsWith(%q)", invite)

	// An invite that names another relay leads to that relay's page, with the address still hidden.
	bob.press("Cancel", "Join a friend", "Paste")
	bob.shows("Paste here")
	bob.inspect("paste")
	bob.do(chromedp.SendKeys("#paste-text", "http://other.test/j/"+code+"\r"))
	bob.awaitFrames()
	x, y := bob.control("Join")
	bob.do(chromedp.MouseClickXY(x, y))
	bob.shows("The room has closed")
	bob.until(`location.host === "other.test" && location.search === "?relay-only"`)
}
