package ui

import (
	"context"
	"os"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/session"
	"github.com/shunt/shunt/peer/settings"
	"github.com/shunt/shunt/peer/ui/internal/input"
	"github.com/shunt/shunt/peer/ui/internal/paint"
)

// fullMatch starts a match of 16 cars with pickups, bomb and flag.
func fullMatch(b *testing.B, source input.Source) *app {
	o := session.Options{Sit: room.Solo(0), Autopilot: true, Rules: game.DefaultRules(game.Sumo), Settings: room.DefaultSettings()}
	o.Settings.Bots, o.Rules.Round = game.Seats-1, game.MaxRound
	o.Rules.Mutators = o.Rules.Mutators.With(game.PowerUps, true).With(game.HotPotato, true).With(game.KingOfTheFlag, true)
	s := session.Launcher{}.Offline(o)
	a := newApp(context.Background(), Config{Settings: settings.Open(settings.Dir(b.TempDir())), Options: o, Session: s}, source)
	b.Cleanup(a.close)
	return a
}

// frameTimes gathers the cost of frames once a brawl is in full swing. Frames
// run in real time, so that each has a true share of crashes and smoke.
type frameTimes struct {
	app   *app
	times []time.Duration
}

// add reports whether more frames are wanted.
func (f *frameTimes) add(spent time.Duration) bool {
	switch p := f.app.play; {
	case p == nil:
	case p.World.Match.Phase == game.Lobby:
		p.Session.Request(&room.SetReady{Ready: true})
	case p.World.Match.Phase == game.Playing && p.World.Match.Age > 4*game.Second:
		f.times = append(f.times, spent)
	}
	return len(f.times) < 300
}

func (f *frameTimes) report(b *testing.B) {
	slices.Sort(f.times)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(f.times[len(f.times)/2].Seconds()*1000, "median-ms/frame")
	b.ReportMetric(f.times[len(f.times)*95/100].Seconds()*1000, "p95-ms/frame")
	b.ReportMetric(100*f.times[len(f.times)/2].Seconds()*float64(game.Second), "%-of-60Hz")
}

// BenchmarkFrame times reading the input and building a 1920x1080 frame.
func BenchmarkFrame(b *testing.B) {
	f := frameTimes{app: fullMatch(b, &fakeInput{})}
	for range time.Tick(game.Tick(1).Duration()) {
		began := time.Now()
		f.app.frame(paint.V(1920, 1080), 1/float32(game.Second))
		if !f.add(time.Since(began)) {
			break
		}
	}
	f.report(b)
}

// timedWindow times all that Ebitengine calls in a frame.
type timedWindow struct {
	*window
	frameTimes
	spent time.Duration
}

func (w *timedWindow) Update() error {
	if !w.add(w.spent) {
		return ebiten.Termination
	}
	began := time.Now()
	err := w.window.Update()
	w.spent = time.Since(began)
	return err
}

func (w *timedWindow) DrawFinalScreen(screen ebiten.FinalScreen, offscreen *ebiten.Image, m ebiten.GeoM) {
	began := time.Now()
	w.window.DrawFinalScreen(screen, offscreen, m)
	w.spent += time.Since(began)
}

// BenchmarkFrameInWindow adds real devices, and handing the triangles to
// Ebitengine. The window is small, so that software OpenGL keeps up.
func BenchmarkFrameInWindow(b *testing.B) {
	if runtime.GOOS != "linux" || os.Getenv("DISPLAY") == "" {
		b.Skip("needs an X display, the only kind that works off the main thread")
	}
	runtime.LockOSThread()
	renderer, err := paint.NewRenderer()
	if err != nil {
		b.Fatal(err)
	}
	a := fullMatch(b, &input.Devices{})
	w := &timedWindow{window: &window{app: a, renderer: renderer, last: time.Now()}, frameTimes: frameTimes{app: a}}
	ebiten.SetWindowSize(480, 270)
	ebiten.SetTPS(ebiten.SyncWithFPS)
	if err := ebiten.RunGame(w); err != nil {
		b.Fatal(err)
	}
	w.report(b)
}
