//go:build !js

package statspage

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/shunt/shunt/cmd/internal/need"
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
		picture, err := chromedp.Run(t.ctx, chromedp.FullScreenshot(100))
		must(t.T, err)
		must(t.T, os.WriteFile(filepath.Join(t.ArtifactDir(), fmt.Sprintf("%s-%d.png", name, width)), picture, 0o600))
	}
}

// play opens a room and reports some rounds, which its host wins.
func play(t *testing.T, url string, listing signal.Listing, rounds int, names ...string) *signal.Client {
	var host *signal.Client
	round := signal.Round{Mode: listing.Mode, Scores: []signal.Score{{Actor: signal.Actor{Seat: 15, Name: "Bolt"}, Points: -1}}}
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

	play(t, url, signal.Listing{Public: true, Name: "Friday night", Mode: "sumo"}, 3, "Ada", "Зоя", "Nikos", "Mei", "Tom", "Ines")
	private := play(t, url, signal.Listing{Mode: "ships"}, 2, "Grace", "Omar", "WWWWWWWWWWWWWWWWWWWWWWWW")
	play(t, url, signal.Listing{Public: true, Name: markupTitle, Mode: "<b>"}, 1, markupName, "a\u202ebc\x1b", "שלום")
	page.await(`document.getElementById("playing").textContent === "12" && document.querySelectorAll(".round").length === 6`)
	page.await(fmt.Sprintf("[%q, %q].every((text) => document.body.textContent.includes(text))", markupName, markupTitle))
	page.await(fmt.Sprintf("!document.documentElement.outerHTML.includes(%q)", private.Room().Invite.Code))
	page.inspect("stats")

	page.await(`document.getElementById("range-month").click() || true`)
	page.await(`document.querySelector("#charts h2").textContent === "The last month" && document.querySelector(".traffic rect")`)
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
	page.await(`document.body.classList.contains("offline") && document.getElementById("wins")`)
}
