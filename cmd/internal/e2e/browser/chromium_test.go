//go:build linux

package browser

import (
	"bufio"
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/shunt/shunt/cmd/internal/axe"
	"github.com/shunt/shunt/cmd/internal/drive"
	"github.com/shunt/shunt/cmd/internal/natlab"
	"github.com/shunt/shunt/cmd/internal/need"
)

// slowFrames waits between frames, since drawing in software would starve all else.
const slowFrames = `{
	const request = requestAnimationFrame;
	window.frameGap = 100;
	window.framesDrawn = 0;
	window.requestAnimationFrame = (draw) => setTimeout(() => request((at) => { draw(at); framesDrawn++; }), frameGap);
}`

// A browser is one Chromium, with a profile of its own.
type browser struct {
	*network
	ctx context.Context
}

// chromium starts a headless browser in a home.
func (n *network) chromium(home string, options ...chromedp.ExecAllocatorOption) *browser {
	n.Helper()
	options = append([]chromedp.ExecAllocatorOption{
		chromedp.ExecPath("chromium"), chromedp.NoFirstRun, chromedp.NoDefaultBrowserCheck,
		chromedp.NoInheritEnv, chromedp.Env("PATH="+os.Getenv("PATH"), "HOME="+filepath.Join(n.dir, home)),
		chromedp.Flag("headless", true), chromedp.Flag("disable-renderer-backgrounding", true),
		chromedp.WindowSize(640, 480),
		chromedp.Flag("use-angle", "swiftshader"), chromedp.Flag("enable-unsafe-swiftshader", true),
		chromedp.Flag("disable-background-networking", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-extensions", true), chromedp.Flag("disable-dev-shm-usage", true),
		chromedp.Flag("disable-features", "SpareRendererForSitePerProcess,PreloadTopChromeWebUI,WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI"),
		chromedp.Flag("password-store", "basic"), chromedp.Flag("host-resolver-rules", "MAP other.test "+natlab.ServerIPv4+", MAP *.com ~NOTFOUND"),
		chromedp.ModifyCmdFunc(func(cmd *exec.Cmd) {
			// As root, Chromium would put its drawing ahead of everything else on the machine.
			inside := n.lab.Command(home, "setpriv", append([]string{"--bounding-set", "-sys_nice", cmd.Path}, cmd.Args[1:]...)...)
			cmd.Path, cmd.Args, cmd.SysProcAttr = inside.Path, inside.Args, &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
		}),
	}, options...)
	ctx, release := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, quit := chromedp.NewContext(ctx)
	n.Cleanup(func() { quit(); release() })
	n.must(chromedp.Do(ctx))
	return &browser{network: n, ctx: ctx}
}

// windowed starts a browser with a real window, and all of its throttling on.
func (n *network) windowed(home string) *browser {
	n.Helper()
	return n.chromium(home, chromedp.Flag("headless", false), chromedp.Flag("disable-renderer-backgrounding", false),
		chromedp.Env("DISPLAY="+n.display()))
}

// display starts an X server, and returns its name.
func (n *network) display() string {
	n.Helper()
	need.Programs(n, "Xvfb")
	x := exec.Command("Xvfb", "-displayfd", "1", "-screen", "0", "640x480x24", "-nolisten", "tcp")
	out, err := x.StdoutPipe()
	n.must(err)
	n.must(x.Start())
	n.Cleanup(func() { _, _ = x.Process.Signal(syscall.SIGTERM), x.Wait() })
	display, err := bufio.NewReader(out).ReadString('\n')
	n.must(err)
	return ":" + strings.TrimSpace(display)
}

// A tab is one page. Its test fails if the page throws or breaks its policy.
type tab struct {
	*network
	ctx   context.Context
	close context.CancelFunc
	// events is the console, where a page with ?json prints what the program would.
	events  *drive.Process
	touches bool
}

// tab opens an empty tab with a small picture.
func (b *browser) tab(name string, options ...chromedp.ContextOption) *tab {
	b.Helper()
	ctx, closeTab := chromedp.NewContext(b.ctx, options...)
	b.must(chromedp.Do(ctx))
	r, console := io.Pipe()
	t := &tab{network: b.network, ctx: ctx, close: closeTab, events: drive.Follow(name, r)}
	messages := chromedp.Console(ctx)
	var reading sync.WaitGroup
	reading.Go(func() {
		defer console.Close()
		for m, err := range messages {
			if err != nil {
				return
			}
			if m.IsException() || strings.Contains(m.Text, "Content Security Policy") || strings.HasPrefix(m.Text, "panic:") {
				b.Errorf("%s: %s", name, m.Text)
			}
			fmt.Fprintln(console, m.Text)
		}
	})
	b.Cleanup(func() {
		if b.Failed() {
			b.Logf("%s:\n%s", name, t.events.Log())
			t.screenshot("failed-" + name)
		}
		closeTab()
		reading.Wait()
	})
	t.prepare(slowFrames)
	t.do(chromedp.EmulateViewport(480, 270, density()))
	return t
}

// focus gives a headless tab the keyboard, whatever other tabs there are.
func (t *tab) focus() *tab {
	t.Helper()
	call(t, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	return t
}

// prepare runs a script before those of each page from now on.
func (t *tab) prepare(script string) {
	t.Helper()
	call(t, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: script})
}

func call[P, R any](t *tab, command cdp.Command[P, R], params P) R {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.ctx, drive.Patience)
	defer cancel()
	result, err := chromedp.Call(ctx, command, params)
	t.must(err)
	return result
}

func run[T any](t *tab, action chromedp.Action[T]) (T, error) {
	ctx, cancel := context.WithTimeout(t.ctx, drive.Patience)
	defer cancel()
	return chromedp.Run(ctx, action)
}

func (t *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	t.Helper()
	_, err := run(t, chromedp.Steps(steps...))
	t.must(err)
}

func eval[T any](t *tab, script string) T {
	t.Helper()
	value, err := run(t, chromedp.Evaluate[T](script, chromedp.EvalAwaitPromise))
	t.must(err)
	return value
}

// until waits for an expression to be true, through any loading of pages.
func (t *tab) until(format string, args ...any) {
	t.Helper()
	script, began := fmt.Sprintf(format, args...), time.Now()
	for poll := time.Tick(50 * time.Millisecond); ; <-poll {
		ok, err := run(t, chromedp.Evaluate[bool]("(async () => !!("+script+"))()", chromedp.EvalAwaitPromise))
		if ok {
			return
		} else if time.Since(began) > drive.Patience {
			t.Fatalf("%s: never true: %s (%v)", t.events.Name, script, err)
		}
	}
}

// shows waits for text to be visible on the page, outside the game's picture.
func (t *tab) shows(text string) {
	t.Helper()
	t.until("document.body.innerText.includes(%q)", text)
}

// inspect checks that the page is accessible and does not scroll sideways, and leaves a screenshot.
func (t *tab) inspect(name string) {
	t.Helper()
	t.screenshot(name)
	t.until("document.documentElement.scrollWidth <= innerWidth")
	axe.Check(t.ctx, t.TB.(*testing.T), name)
}

func keepingScreenshots() bool { return flag.Lookup("test.artifacts").Value.String() == "true" }

// density draws a quarter of the pixels, unless someone is to look at them.
func density() chromedp.EmulateViewportOption {
	if keepingScreenshots() {
		return chromedp.EmulateScale(1)
	}
	return chromedp.EmulateScale(0.5)
}

// screenshot leaves a screenshot for go test -artifacts.
func (t *tab) screenshot(name string) {
	if !keepingScreenshots() {
		return
	}
	if png, err := run(t, chromedp.CaptureScreenshot()); err == nil {
		_ = os.WriteFile(filepath.Join(t.ArtifactDir(), name+".png"), png, 0o644) // it is only for looking at
	}
}
