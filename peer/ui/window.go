package ui

import (
	"context"
	"fmt"
	"image"
	"math"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/shunt/shunt/peer/ui/internal/input"
	"github.com/shunt/shunt/peer/ui/internal/lang"
	"github.com/shunt/shunt/peer/ui/internal/paint"
)

// longestFrame is the most that animations advance at once, after a stall.
const longestFrame = 250 * time.Millisecond

// Run shows the window until it is closed or ctx ends, and then leaves any
// room. It must be called once, from the main goroutine. In a browser it needs
// the scripts of a relay's page.
func Run(ctx context.Context, cfg Config) error {
	renderer, err := paint.NewRenderer()
	if err != nil {
		return err
	}
	a := newApp(ctx, cfg, &input.Devices{})
	defer a.close()
	a.prefs.StartLanguage(cfg.Language, lang.System())
	go func() {
		if err := a.Synth.Run(a.ctx); err != nil {
			a.cfg.Logger.Info("playing without sound", "reason", err)
		}
	}()
	ebiten.SetWindowTitle("Shunt")
	ebiten.SetWindowIcon(paint.Icons())
	ebiten.SetWindowSize(startingSize())
	ebiten.SetWindowSizeLimits(320, 320, -1, -1)
	ebiten.SetWindowResizingMode(ebiten.WindowResizingModeEnabled)
	// The session keeps the game's time, so the window runs at the display's rate.
	ebiten.SetTPS(ebiten.SyncWithFPS)
	ebiten.SetScreenClearedEveryFrame(false)
	w := &window{app: a, renderer: renderer, last: time.Now()}
	defer w.shift.Suspend(false)
	if err := ebiten.RunGameWithOptions(w, &ebiten.RunGameOptions{X11ClassName: "Shunt", X11InstanceName: "shunt"}); err != nil {
		return fmt.Errorf("opening the window (without a display, use --headless): %w", err)
	}
	return nil
}

// startingSize is 1280x720, or as much of that shape as the display has room for.
func startingSize() (width, height int) {
	width = 1280
	if monitor := ebiten.Monitor(); monitor != nil {
		if w, h := monitor.Size(); w > 0 && h > 0 {
			width = min(width, w, h*16/9)
		}
	}
	return width, width * 9 / 16
}

// window joins the app to Ebitengine.
type window struct {
	app      *app
	renderer *paint.Renderer
	pixels   paint.Vec
	last     time.Time
	platform platform
	shift    input.ShiftShortcuts
}

func (w *window) Update() error {
	if w.app.ctx.Err() != nil {
		return ebiten.Termination
	}
	now := time.Now()
	w.app.frame(w.pixels, float32(min(now.Sub(w.last), longestFrame).Seconds()))
	w.last = now
	w.platform.update(w.app)
	w.shift.Suspend(!w.app.In.Unfocused)
	return nil
}

// Draw only marks Ebitengine's offscreen image as changed, without which the
// frame would be skipped.
func (w *window) Draw(offscreen *ebiten.Image) {
	offscreen.SubImage(image.Rect(0, 0, 1, 1)).(*ebiten.Image).Clear()
}

// DrawFinalScreen draws straight on the screen. Copying an offscreen image there
// would cost software OpenGL as much as the whole picture does.
func (w *window) DrawFinalScreen(screen ebiten.FinalScreen, _ *ebiten.Image, _ ebiten.GeoM) {
	w.renderer.Render(screen, w.app.Canvas)
}

// Layout asks for every one of the display's own pixels.
func (w *window) Layout(width, height int) (int, int) {
	scale := 1.0
	if monitor := ebiten.Monitor(); monitor != nil {
		scale = monitor.DeviceScaleFactor()
	}
	width, height = max(int(math.Round(float64(width)*scale)), 1), max(int(math.Round(float64(height)*scale)), 1)
	w.pixels, w.app.Density = paint.V(float32(width), float32(height)), float32(scale)
	return width, height
}
