package ui

import (
	"bytes"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"testing"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/replay"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/ui/internal/input"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/replays"
	"github.com/shunt/shunt/peer/ui/internal/screen"
)

const (
	sampleBattle = "../../game/replay/testdata/v1-ships.shunt"
	replaySecond = replay.Time(game.Second)
)

func (c *computer) viewer() (v *replays.Viewer) {
	c.party.t.Helper()
	c.until("the viewer", func() bool {
		v, _ = c.Top().(*replays.Viewer)
		return v != nil
	})
	return v
}

func watching(t *testing.T) func(*computer, *Config) {
	return func(_ *computer, cfg *Config) {
		var err error
		if cfg.Replay, err = replay.Open(sampleBattle); err != nil {
			t.Fatal(err)
		}
	}
}

func TestTheViewerPausesSeeksChangesSpeedFollowsAndListsKnockouts(t *testing.T) {
	inVirtualTime(t, func(t *testing.T, p *party) {
		c := p.start(watching(t))
		v := c.viewer()
		// advances checks how many seconds of the replay pass during an action.
		advances := func(what string, seconds replay.Time, act func()) {
			t.Helper()
			from := v.Position
			act()
			if got := (v.Position - from) / replaySecond; got < seconds-0.1 || got > seconds+0.1 {
				t.Errorf("%s took the replay on by %.2f s, not %v", what, got, seconds)
			}
		}
		second := func() { p.wait(time.Second) }
		advances("playing", 1, second)
		c.press(ebiten.KeyArrowUp)
		advances("double speed", 2, second)
		c.click("Slow")
		c.click("Slow")
		advances("half speed", 0.5, second)
		c.button(c.plug(1), input.South)
		advances("a pause", 0, second)
		advances("skipping", 5, func() { c.press(ebiten.KeyArrowRight, ebiten.KeyArrowRight, ebiten.KeyArrowLeft) })

		c.press(ebiten.KeyF, ebiten.KeyF)
		if v.Shown.Follow != 1<<1 {
			t.Errorf("the camera follows seats %b", v.Shown.Follow)
		}
		c.press(ebiten.KeyK)
		c.sees("0:22 Бот 0 got")
		c.click("0:22")
		if sinking := v.Marks[0].At; v.Position < sinking-2*replaySecond || v.Position > sinking {
			t.Errorf("a knockout at %v was sought to %v", sinking, v.Position)
		}
		c.sees("Sunk!")

		c.held.Cursor, c.held.Button = c.find(screen.ClockText(game.Tick(v.Length)/game.Second*game.Second)).Sub(paint.V(70, 0)), true
		p.frames(2)
		c.held.Button = false
		c.sees("Play")
		if c.press(ebiten.KeySpace); v.Position > replaySecond {
			t.Errorf("playing from the end starts at %v", v.Position)
		}
		c.press(ebiten.KeyEscape)
		c.sees("Play against bots")
	})
}

func TestTheViewerWorksByTouchOnATallScreen(t *testing.T) {
	inVirtualTime(t, func(_ *testing.T, p *party) {
		c := p.start(watching(t), func(c *computer, _ *Config) { c.pixels = paint.V(720, 1280) })
		c.tap("Pause")
		c.sees("Play")
		c.tap("Knockouts")
		c.tap("Back")
		c.tap("Close")
		c.sees("Play against bots")
	})
}

func TestAShipBattleWithAGuestEndsInSlowMotionAndCanBeSavedAndWatched(t *testing.T) {
	skipIfShort(t)
	inVirtualTime(t, func(t *testing.T, p *party) {
		folder := replay.Folder(filepath.Join(t.TempDir(), "replays"))
		host := p.start(p.online("Ada"), func(_ *computer, cfg *Config) { cfg.Options.Autopilot = true })
		guest := p.start(p.online("Bob"), func(_ *computer, cfg *Config) { cfg.Replays = folder })
		hostAndJoin(host, guest)
		rules := game.DefaultRules(game.Ships)
		rules.Round, rules.Rounds = 5*game.Second, 1 // and then the first hit decides
		host.play.Session.Request(&room.SetRules{Rules: rules})
		guest.sees("W Hoist A D Steer S Furl Shift Fire left Space Fire right")
		host.play.Session.Request(&room.SetMatch{Running: true})
		guest.reaches(game.Playing)

		own := &guest.vehicle("Bob").Ship.Guns[game.Starboard]
		guest.until("the guns to load", func() bool { return own.Reload == 0 })
		if guest.press(ebiten.KeySpace); own.Volley.Live == 0 {
			t.Error("the guest's own shot is not in the air")
		}
		for _, c := range p.computers {
			c.sees("The decider, in slow motion Bob got")
		}
		from := guest.play.InstantReplay.Position
		if p.wait(2 * time.Second); guest.play.InstantReplay.Position-from > replaySecond {
			t.Errorf("%v ticks were shown in two seconds", guest.play.InstantReplay.Position-from)
		}
		guest.sees("Podium in")
		guest.click("Save replay")
		guest.sees("Saved as")

		paths, _ := folder.List()
		if len(paths) != 1 {
			t.Fatalf("saved %v", paths)
		}
		if err := os.WriteFile(filepath.Join(string(folder), "notes.shunt"), []byte("hello"), 0o600); err != nil {
			t.Fatal(err)
		}
		guest.press(ebiten.KeyEscape)
		guest.click("Leave")
		guest.click("Replays")
		guest.click("notes")
		guest.sees("This is not a Shunt replay.")
		made, _ := replay.Made(filepath.Base(paths[0]))
		for _, pick := range []string{made.Format("Monday 2 January 2006, 15:04:05"), "Watch the last match"} {
			guest.click(pick)
			guest.viewer()
			guest.press(ebiten.KeyK)
			guest.sees("by Ada")
			guest.press(ebiten.KeyEscape, ebiten.KeyEscape)
		}
	})
}

// scramble gives each number under v a random value, small ones as often as large.
func scramble(v reflect.Value, chance *rand.Rand) {
	n := chance.Int64N(1 << chance.IntN(26))
	switch {
	case v.Kind() == reflect.Struct:
		for _, field := range v.Fields() {
			scramble(field, chance)
		}
	case v.Kind() == reflect.Array:
		for i := range v.Len() {
			scramble(v.Index(i), chance)
		}
	case !v.CanSet():
	case v.Kind() == reflect.Bool:
		v.SetBool(n%2 == 1)
	case v.CanInt():
		v.SetInt(n * (1 - 2*chance.Int64N(2)))
	case v.CanUint():
		v.SetUint(uint64(n % [...]int64{5, 1 << 30}[chance.IntN(2)]))
	}
}

// A file from a stranger can hold any state that the format can.
func TestTheViewerDrawsAnyStateThatAFileCanHold(t *testing.T) {
	skipIfShort(t)
	inVirtualTime(t, func(t *testing.T, p *party) {
		c, chance := p.start(), rand.New(rand.NewPCG(1, 2))
		for range 40 {
			mode := game.Modes()[chance.IntN(len(game.Modes()))]
			rules := game.DefaultRules(mode)
			rules.Ruleset = mode.Rulesets()[chance.IntN(len(mode.Rulesets()))]
			for _, m := range mode.Mutators() {
				rules.Mutators = rules.Mutators.With(m, true)
			}
			var file closingBuffer
			recorder := replay.NewRecorder(func() (io.WriteCloser, error) { return &file, nil })
			var state room.State
			var pieces [game.MaxPieces]game.Piece
			for w := &state.World; w.Tick < 20; recorder.Add(&state) {
				tick := w.Tick
				scramble(reflect.ValueOf(w).Elem(), chance)
				scramble(reflect.ValueOf(&pieces).Elem(), chance)
				w.Layout.Restore(w.Layout.Extent, pieces[:chance.IntN(len(pieces))])
				w.Tick, w.Rules, w.Match.Arena = tick+1, rules, rules.Arena
			}
			closed := recorder.Close()
			r, err := replay.Parse(file.Bytes())
			if err != nil || closed != nil {
				t.Fatal(err, closed)
			}
			c.replays.Watch(r)
			v := c.viewer()
			c.until("the end", func() bool { return v.Position == v.Length })
			c.click("Close")
		}
	})
}

type closingBuffer struct{ bytes.Buffer }

func (*closingBuffer) Close() error { return nil }
