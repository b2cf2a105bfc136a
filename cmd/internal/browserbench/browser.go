//go:build !js

package browserbench

import (
	"context"
	"crypto/sha256"
	"crypto/x509"
	_ "embed" // for the probe
	"encoding/base64"
	"encoding/pem"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/performance"
	"github.com/chromedp/chromedp"
)

//go:embed probe.js
var probe string

const (
	// visitWithin bounds a browser's life.
	visitWithin = 3 * time.Minute
	// settle lets a new browser finish its own starting, which is no part of a visit.
	settle = 2 * time.Second
	// turnEvery is how often the visitor steers the other way.
	turnEvery = 500 * time.Millisecond
)

// A browser is the visitor's Chromium, with one tab. Its profile outlasts it.
type browser struct {
	ctx     context.Context
	release func()
}

func (t *trial) openBrowser(ctx context.Context) (*browser, error) {
	key, err := t.trustedKey()
	if err != nil {
		return nil, err
	}
	ctx, expire := context.WithTimeout(ctx, visitWithin)
	ctx, free := chromedp.NewExecAllocator(ctx,
		chromedp.ExecPath("chromium"), chromedp.NoFirstRun, chromedp.NoDefaultBrowserCheck, chromedp.Flag("headless", true),
		chromedp.NoInheritEnv, chromedp.Env("PATH="+os.Getenv("PATH"), "HOME="+t.dir), chromedp.UserDataDir(filepath.Join(t.dir, "profile")),
		chromedp.Flag("use-angle", "swiftshader"), chromedp.Flag("enable-unsafe-swiftshader", true),
		// Every WebGL call is made, but no pixel is filled: in software that would hold the page to 10 frames a second.
		chromedp.Flag("disable-gl-drawing-for-tests", true),
		// Chromium caches nothing from a site whose certificate it has merely been told to ignore.
		chromedp.Flag("ignore-certificate-errors-spki-list", key),
		chromedp.Flag("disable-background-networking", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-extensions", true), chromedp.Flag("disable-dev-shm-usage", true), chromedp.Flag("password-store", "basic"),
		chromedp.Flag("disable-features", "PreloadTopChromeWebUI,WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI"),
		chromedp.ModifyCmdFunc(func(cmd *exec.Cmd) {
			// As root, Chromium would put its drawing ahead of everything else on the machine.
			inside := t.lab.Command(visitorHome, "setpriv", append([]string{"--bounding-set", "-sys_nice", cmd.Path}, cmd.Args[1:]...)...)
			cmd.Path, cmd.Args = inside.Path, inside.Args
		}))
	ctx, closeTab := chromedp.NewContext(ctx)
	b := &browser{ctx, func() { closeTab(); free(); expire() }}
	if err := chromedp.Do(ctx, chromedp.EmulateViewport(1280, 720)); err != nil {
		b.release()
		return nil, fmt.Errorf("starting Chromium: %w", err)
	}
	time.Sleep(settle)
	return b, nil
}

// trustedKey is the hash of the relay's public key, as Chromium takes it.
func (t *trial) trustedKey() (string, error) {
	if t.certificate == "" {
		return "", nil
	}
	text, err := os.ReadFile(t.certificate)
	if err != nil {
		return "", err
	}
	block, _ := pem.Decode(text) // the lab has just written it
	certificate, err := x509.ParseCertificate(block.Bytes)
	if err != nil {
		return "", err
	}
	sum := sha256.Sum256(certificate.RawSubjectPublicKeyInfo)
	return base64.StdEncoding.EncodeToString(sum[:]), nil
}

// quit closes the browser as its user would, so that it writes its caches.
func (b *browser) quit() error {
	defer b.release()
	return chromedp.Cancel(b.ctx)
}

func call[P, R any](b *browser, command cdp.Command[P, R], params P) error {
	_, err := chromedp.Call(b.ctx, command, params)
	return err
}

func eval[T any](b *browser, script string) (T, error) {
	return chromedp.Run(b.ctx, chromedp.Evaluate[T](script, chromedp.EvalAwaitPromise))
}

// follow opens an invite, and returns the milliseconds until the room is drawn.
func (b *browser) follow(invite string) (float64, error) {
	if err := errors.Join(
		call(b, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: probe}),
		call(b, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true}),
		chromedp.Do(b.ctx, chromedp.Navigate(invite)),
	); err != nil {
		return 0, err
	}
	return eval[float64](b, "probe.seated")
}

// weigh notes what the page has fetched.
func (b *browser) weigh(f *Figures) (err error) {
	if f.Download, err = eval[int](b, `performance.getEntries().reduce((sum, entry) => sum + (entry.encodedBodySize ?? 0), 0)`); err != nil {
		return err
	}
	f.Encoding, err = eval[string](b, `performance.getEntries().find((entry) => entry.name.endsWith(".wasm")).contentEncoding ?? ""`)
	return err
}

// drive plays with the keys, which also starts the sound, and notes what frames cost.
func (b *browser) drive(f *Figures) error {
	if err := errors.Join(b.key(input.DispatchKeyEventTypeRawKeyDown, "ArrowUp"), b.steer(warmUp),
		call(b, performance.Enable, performance.EnableParams{TimeDomain: performance.EnableTimeDomainThreadTicks})); err != nil {
		return err
	}
	began := time.Now()
	before, err := eval[float64](b, "probe.frames")
	if err := errors.Join(err, b.steer(span)); err != nil {
		return err
	}
	after, framesErr := eval[float64](b, "probe.frames")
	result, err := chromedp.Call(b.ctx, performance.GetMetrics, cdp.Empty{})
	if err := errors.Join(framesErr, err); err != nil {
		return err
	}
	if after == before {
		return errors.New("the page has stopped drawing")
	}
	f.FrameRate = (after - before) / time.Since(began).Seconds()
	for _, metric := range result.Metrics {
		if metric.Name == "ScriptDuration" {
			f.Script = 1000 * metric.Value / (after - before)
		}
	}
	return nil
}

func (b *browser) steer(duration time.Duration) error {
	for turn := range duration / turnEvery {
		key := [...]string{"ArrowLeft", "ArrowRight"}[turn%2]
		err := b.key(input.DispatchKeyEventTypeRawKeyDown, key)
		time.Sleep(turnEvery)
		if err := errors.Join(err, b.key(input.DispatchKeyEventTypeKeyUp, key)); err != nil {
			return err
		}
	}
	return nil
}

func (b *browser) key(what input.DispatchKeyEventType, key string) error {
	return call(b, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: what, Code: key, Key: key})
}
