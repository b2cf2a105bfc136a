//go:build !js

package stats

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	neturl "net/url"
	"os"
	"os/exec"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/shunt/shunt/cmd/internal/axe"
	"github.com/shunt/shunt/cmd/internal/need"
	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/relay"
	"github.com/shunt/shunt/signal"
)

const (
	markupName  = `<img src=x onerror=a()>`
	markupTitle = `"><script>a()</script>'&amp;`
	patience    = time.Minute
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type tab struct {
	*testing.T
	ctx context.Context
}

func openTab(t *testing.T) tab {
	path, err := exec.LookPath("chromium")
	must(t, err)
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU,
		chromedp.Flag("disable-component-update", true), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
		chromedp.WSURLReadTimeout(patience))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	ctx, stop := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(stop)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(closeTab)
	return tab{t, ctx}
}

// await waits until an expression is true, across navigations.
func (t tab) await(expression string) {
	t.Helper()
	for began := time.Now(); ; time.Sleep(50 * time.Millisecond) {
		ok, err := chromedp.Run(t.ctx, chromedp.Evaluate[bool]("!!("+expression+")"))
		if ok {
			return
		}
		if time.Since(began) > patience {
			t.Fatalf("never true: %s (%v)", expression, err)
		}
	}
}

// inspect checks the page at a desk and on a phone, and takes its picture at each.
func (t tab) inspect(name string) {
	t.Helper()
	for _, width := range []int64{1280, 360} {
		must(t.T, chromedp.Do(t.ctx, chromedp.EmulateViewport(width, 800)))
		t.await(fmt.Sprintf("innerWidth === %d && document.documentElement.scrollWidth <= innerWidth", width))
		t.await(`!document.querySelector("main img, main script") && !/[\u202e\u001b]/.test(document.body.textContent)`)
		t.await(`performance.getEntriesByType("resource").every((r) => r.name.startsWith(location.origin))`)
		axe.Check(t.ctx, t.T, fmt.Sprint(name, " at ", width))
		picture, err := chromedp.Run(t.ctx, chromedp.FullScreenshot(100))
		must(t.T, err)
		must(t.T, os.WriteFile(filepath.Join(t.ArtifactDir(), fmt.Sprintf("%s-%d.png", name, width)), picture, 0o600))
	}
}

// play opens a room and reports some rounds, which its host wins.
func play(t *testing.T, url string, listing signal.Listing, rounds int, names ...string) *signal.Client {
	var host *signal.Client
	round := signal.Round{Mode: listing.Mode, Rules: listing.Rules, Scores: []signal.Score{{Actor: signal.Actor{Seat: 15, Name: "Bolt"}, Points: -1}}}
	for i, name := range names {
		cfg := signal.Config{Relay: url, Identity: signal.NewIdentity(), Name: name}
		var c *signal.Client
		var err error
		if i == 0 {
			_, err = signal.ReserveName(t.Context(), cfg, name)
			must(t, err)
			c, err = signal.Open(t.Context(), cfg, listing)
			host = c
		} else {
			c, err = signal.Join(t.Context(), cfg, host.Room().Invite.Code)
		}
		must(t, err)
		t.Cleanup(c.Close)
		actor := signal.Actor{Seat: uint8(i), Player: c.Self()}
		round.Scores = append(round.Scores, signal.Score{Actor: actor, Points: int32(len(names) - i), Won: i == 0})
		host.Report(signal.Report{Path: &signal.Path{Player: c.Self(), Path: []string{"direct", "direct", "turn-udp", "direct", "websocket"}[i%5]}})
		host.Report(signal.Report{Tick: uint32(i), Knockout: &signal.Knockout{Victim: round.Scores[i].Actor, By: &actor}})
	}
	if listing.Rules == "Football" {
		round.Teams = []signal.Team{{Name: "Orange", Points: 1}, {Name: "Blue", Points: 3}}
		for i := range round.Scores {
			round.Scores[i].Team, round.Scores[i].Won = round.Teams[i%2].Name, i%2 == 1
		}
	}
	for tick := range uint32(rounds) {
		host.Report(signal.Report{Tick: tick, Round: &round})
		host.Report(signal.Report{Tick: tick, Traffic: &signal.Traffic{In: 900_000, Out: 1_600_000}})
	}
	return host
}

func TestThePagesAreLiveFitAPhoneAndKeepTextAsText(t *testing.T) {
	need.Programs(t, "chromium")
	need.Time(t)
	server, err := relay.Start(relay.Config{Listen: "127.0.0.1:0", DataDir: t.TempDir()})
	must(t, err)
	defer server.Close()
	url, page := server.LocalURL(), openTab(t)
	console := chromedp.Console(page.ctx)
	must(t, chromedp.Do(page.ctx, chromedp.Navigate(url+"/stats")))
	page.await(`document.getElementById("playing").textContent === "0"`)
	page.inspect("empty")

	play(t, url, signal.Listing{Public: true, Name: "Friday night", Mode: "sumo", Rules: "Football"}, 3, "Ada", "Зоя", "Nikos", "Mei", "Tom", "Ines")
	private := play(t, url, signal.Listing{Mode: "ships"}, 2, "Grace", "Omar", "WWWWWWWWWWWWWWWWWWWWWWWW")
	play(t, url, signal.Listing{Public: true, Name: markupTitle, Mode: "<b>", Closed: true}, 1, markupName, "a\u202ebc\x1b", "שלום")
	page.await(`document.getElementById("playing").textContent === "12" && document.querySelectorAll(".round").length === 6`)
	page.await(fmt.Sprintf("[%q, %q].every((text) => document.body.textContent.includes(text))", markupName, markupTitle))
	page.await(fmt.Sprintf("!document.documentElement.outerHTML.includes(%q)", private.Room().Invite.Code))
	page.await(`document.querySelectorAll(".locked").length === 1 && !document.body.textContent.includes("Omar")`)
	page.await(`[...document.querySelectorAll(".team")].slice(0, 2).map((team) => team.textContent).join() === "Blue 3,Orange 1"`)
	for _, mode := range game.Modes() {
		page.await(fmt.Sprintf("document.getElementById('rounds').textContent.includes(%q)", mode.About().Name))
	}
	page.await(`document.querySelector(".traffic summary").click() || true`)
	page.await(`document.querySelector(".traffic .values").checkVisibility() && !document.getElementById("charts").textContent.includes("UTC")`)
	page.inspect("stats")

	page.await(`document.getElementById("range-month").click() || true`)
	page.await(`document.querySelector("#charts h2").textContent === "The last month, in UTC days" && document.querySelector(".traffic rect")`)
	page.await(fmt.Sprintf(`[...document.querySelectorAll("a.person")].find((a) => a.textContent === %q).click() || true`, markupName))
	page.await(fmt.Sprintf(`document.querySelector("h1").textContent === %q && document.getElementById("wins").textContent === "1"`, markupName))
	page.inspect("profile")

	const last = "the end"
	page.await(fmt.Sprintf("console.log(%q) || true", last))
	for message, err := range console {
		if must(t, err); message.Text == last {
			break
		}
		t.Errorf("the console says %v", message)
	}
	must(t, server.Close())
	page.awaitStatus("The relay does not answer")
	page.await(`document.getElementById("wins")`)
}

func (t tab) awaitStatus(text string) {
	t.Helper()
	t.await(fmt.Sprintf(`document.getElementById("status").textContent === %q`, text))
}

func TestAnOpenPageKeepsTheFocusAndSaysWhenItIsNotLive(t *testing.T) {
	need.Programs(t, "chromium")
	need.Time(t)
	server, err := relay.Start(relay.Config{Listen: "127.0.0.1:0"})
	must(t, err)
	defer server.Close()
	url := server.LocalURL()
	target, err := neturl.Parse(url)
	must(t, err)
	var hung atomic.Bool
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if hung.Load() {
			<-r.Context().Done()
			return
		}
		httputil.NewSingleHostReverseProxy(target).ServeHTTP(w, r)
	}))
	t.Cleanup(proxy.Close)
	page := openTab(t)

	// Ada has a link in several places, and her round is then pushed down the list.
	host := play(t, url, signal.Listing{Public: true}, 1, "Ada", "Bob")
	must(t, chromedp.Do(page.ctx, chromedp.Navigate(proxy.URL+"/stats")))
	page.await(`(window.link = document.querySelector(".round a")) && (link.focus() || true)`)
	play(t, url, signal.Listing{Public: true}, 2, "Grace", "Omar", "Mei")
	page.await(`document.querySelectorAll(".round").length === 3 && document.activeElement === link && link.textContent === "Ada"`)
	page.await(`document.querySelectorAll(".room")[1].querySelector("a").focus() || true`)
	host.End()
	page.await(`document.querySelectorAll(".room").length === 1 && document.activeElement.id === "rooms"`)

	page.await(`getSelection().selectAllChildren(document.querySelector("h1")) || true`)
	page.awaitStatus("Paused while text is selected")
	hung.Store(true)
	page.await(`getSelection().empty() || true`)
	page.awaitStatus("The relay does not answer")
	hung.Store(false)
	page.awaitStatus("Live")

	leaver := signal.Config{Relay: url, Identity: signal.NewIdentity()}
	account, err := signal.ReserveName(t.Context(), leaver, "Leaver")
	must(t, err)
	must(t, chromedp.Do(page.ctx, chromedp.Navigate(account.Profile)))
	page.await(`document.querySelector("h1").textContent === "Leaver"`)
	must(t, signal.DeleteAccount(t.Context(), leaver))
	page.await(`document.querySelector("h1").textContent === "There is no such player here" && !document.documentElement.outerHTML.includes("Leaver")`)
	page.inspect("deleted")
}
