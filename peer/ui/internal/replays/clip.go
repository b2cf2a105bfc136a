package replays

import (
	"context"
	"errors"
	"fmt"
	"image"
	"math"
	"slices"
	"time"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/replay"
	"github.com/shunt/shunt/peer/ui/internal/animation"
	"github.com/shunt/shunt/peer/ui/internal/input"
	"github.com/shunt/shunt/peer/ui/internal/lang"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/screen"
	"github.com/shunt/shunt/peer/ui/internal/sound"
	"github.com/shunt/shunt/peer/ui/internal/widget"
)

const (
	// maxClipSize is in bytes. Group chats take a file of this size.
	maxClipSize    = 8_000_000
	maxClipSeconds = 20
	// clipFrameTicks makes 20 frames a second, which a GIF can time exactly.
	clipFrameTicks = 3
	// A clip is laid out in few drawing units, so that its text is large, at clipScale pixels to each.
	clipWidth, clipHeight, clipScale = 640, 360, 0.8
	// The clip of a knockout starts clipLead before it and ends clipTail after it.
	clipLead, clipTail = 3 * replaySecond, 3 * replaySecond / 2
)

// Clip is a span of a replay. Making its GIF uses the replay, so nothing else may meanwhile.
type Clip struct {
	Replay   *replay.Replay
	From, To replay.Time
	// Follow, when not empty, keeps the camera close on those seats.
	Follow game.SeatSet
}

// LastKnockout returns the clip of the last knockout or goal, up to a time.
func LastKnockout(r *replay.Replay, upTo replay.Time) (_ Clip, found bool) {
	for _, mark := range slices.Backward(r.Marks) {
		if mark.Kind != game.RoundEnd && mark.At <= upTo {
			return Clip{r, max(mark.At-clipLead, 0), min(mark.At+clipTail, r.Length), involved(mark)}, true
		}
	}
	return Clip{}, false
}

// involved returns the seats of a knockout. A goal has none, since it needs the whole pitch.
func involved(mark replay.Mark) game.SeatSet {
	if mark.Kind != game.Out {
		return 0
	}
	return game.SeatSet(uint32(1)<<mark.Seat | uint32(1)<<mark.Other) // NoSeat falls off the end
}

func (c Clip) check() error {
	switch {
	case c.From < 0 || c.From >= c.Replay.Length || c.To > c.Replay.Length:
		return fmt.Errorf("the replay lasts only %v", game.Tick(c.Replay.Length).Duration().Truncate(100*time.Millisecond))
	case c.To <= c.From:
		return errors.New(lang.T("a clip must end after it starts"))
	case c.To-c.From > maxClipSeconds*replaySecond:
		return errors.New(lang.F("a clip can last at most %d seconds", maxClipSeconds))
	}
	return nil
}

// GIF draws the clip, with no graphics device.
func (c Clip) GIF(ctx context.Context) ([]byte, error) { return c.gifWithin(ctx, maxClipSize) }

// gifWithin draws the clip again, smaller, for as long as the file is too large.
func (c Clip) gifWithin(ctx context.Context, limit int) ([]byte, error) {
	if err := c.check(); err != nil {
		return nil, err
	}
	yield := newYield()
	for scale := float32(clipScale); ; {
		const sampleEvery = 12 // frames
		g := &animation.GIF{Yield: yield}
		c.draw(ctx, scale, sampleEvery, yield, g.Sample)
		c.draw(ctx, scale, 1, yield, g.Add)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		file, err := g.Encode(game.Tick(clipFrameTicks).Duration())
		if err != nil || len(file) < limit {
			return file, err
		}
		// Outlines make most of the file, so it shrinks more slowly than the area.
		scale *= 0.95 * float32(math.Pow(float64(limit)/float64(len(file)), 0.7))
	}
}

// draw plays the clip on a screen of its own, and hands over one frame in every so many.
func (c Clip) draw(ctx context.Context, scale float32, every int, yield func(), take func(*image.RGBA)) {
	u := &screen.UI{Kit: &widget.Kit{Canvas: paint.NewCanvas(), In: &input.State{}, Synth: &sound.Synth{}}}
	u.Screen, u.Dt = paint.R(0, 0, clipWidth, clipHeight), clipFrameTicks/float32(game.Second)
	u.OnText = func(string, paint.Vec) { yield() } // A letter is slow the first time.
	out := paint.Software{Frame: image.NewRGBA(image.Rect(0, 0, int(clipWidth*scale), int(clipHeight*scale))), Yield: yield}
	v := &Viewer{playback: playback{Replay: c.Replay}}
	v.jump(u, c.From)
	for frame := range int(math.Ceil(float64((c.To - c.From) / clipFrameTicks))) {
		if yield(); ctx.Err() != nil {
			return
		}
		u.Reset(scale)
		u.Time += u.Dt
		window := u.Screen
		window.Top(v.hud.HUDHeight(u), 0)
		v.advance(u, 1, window, c.Follow)
		if v.drawHUD(u); frame%every == 0 {
			out.Render(u.Canvas)
			take(out.Frame)
		}
	}
}

// newYield returns a function for long work to call often. In a browser the game
// shares one thread with that work, which therefore rests after every few milliseconds.
func newYield() func() {
	const work, rest = 4 * time.Millisecond, 4 * time.Millisecond
	rested := time.Now()
	return func() {
		if screen.InBrowser && time.Since(rested) > work {
			time.Sleep(rest)
			rested = time.Now()
		}
	}
}

// SaveKnockout saves the last knockout or goal of the latest match as a GIF.
func (l *Library) SaveKnockout() {
	tape := l.LastMatch
	l.saveClip(func() (Clip, error) {
		time.Sleep(game.Tick(clipTail).Duration()) // What follows a fresh knockout has yet to be played.
		// Reading the tape cannot rest, so no more is read than is needed.
		for _, back := range [...]replay.Time{10 * replaySecond, 45 * replaySecond, 180 * replaySecond} {
			if tape == nil {
				break
			}
			r, err := replay.Parse(tape.Last(game.Tick(back + clipLead)))
			if err != nil {
				return Clip{}, err
			}
			if c, found := LastKnockout(r, r.Length-clipTail); found && c.To >= r.Length-back {
				return c, nil
			}
		}
		return Clip{}, errors.New(lang.T("there is no recent knockout or goal to save"))
	})
}

// saveClip makes and saves a GIF in the background, one at a time.
func (l *Library) saveClip(choose func() (Clip, error)) {
	u := l.UI
	if l.clipping {
		u.Toast("The last clip is still being made.", paint.Orange)
		return
	}
	l.clipping = true
	u.Toast("Making a clip…", paint.Sky)
	save := func(ctx context.Context) (where string, err error) {
		c, err := choose()
		if err != nil {
			return "", err
		}
		file, err := c.GIF(ctx)
		if err != nil {
			return "", err
		}
		return l.Files.Save(time.Now().Format("shunt-2006-01-02-150405.gif"), file)
	}
	u.Background(func(ctx context.Context) func() {
		where, err := save(ctx)
		return func() {
			if l.clipping = false; err != nil {
				u.Warn(err)
			} else {
				u.Toast(lang.F("Saved as %s", where), paint.Mint)
			}
		}
	})
}

// markClip starts a span in the viewer, or ends it and saves it.
func (v *Viewer) markClip(u *screen.UI) {
	if v.clipFrom == nil {
		v.clipFrom = new(v.Position)
		u.Toast("The clip starts here. Play or skip to its end, and save it.", paint.Sky)
		return
	}
	c := Clip{v.Clone(), min(*v.clipFrom, v.Position), max(*v.clipFrom, v.Position), v.Shown.Follow}
	v.clipFrom = nil
	if err := c.check(); err != nil {
		u.Warn(err)
		return
	}
	v.library.saveClip(func() (Clip, error) { return c, nil })
}
