//go:build !js

package main

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/replay"
	"github.com/shunt/shunt/peer/ui"
)

// defaultSpan is the length of a GIF that is given only one of its ends.
const defaultSpan = 6 * time.Second

func (c *replayCommand) checkSpan() error {
	switch {
	case c.GIF == "" && (c.From != nil || c.To != nil):
		return usage("--from and --to need --gif")
	case c.From != nil && *c.From < 0:
		return usage("--from cannot be negative")
	case c.To != nil && (*c.To <= 0 || c.From != nil && *c.To <= *c.From):
		return usage("--to must be later than --from")
	}
	return nil
}

// span is zero to zero, which stands for the last knockout, if neither end was given.
func (c *replayCommand) span(length replay.Time) (from, to replay.Time) {
	ticks := func(d time.Duration) replay.Time { return replay.Time(d.Seconds()) * replay.Time(game.Second) }
	switch {
	case c.From != nil && c.To != nil:
		return ticks(*c.From), ticks(*c.To)
	case c.From != nil:
		return ticks(*c.From), min(ticks(*c.From)+ticks(defaultSpan), length)
	case c.To != nil:
		return max(ticks(*c.To-defaultSpan), 0), ticks(*c.To)
	}
	return 0, 0
}

func (c *replayCommand) saveGIF(a *app, r *replay.Replay) error {
	if holdsOtherThan("GIF8", c.GIF) {
		return badFile(fmt.Errorf("%q is already there and is not a GIF; choose another name", c.GIF))
	}
	from, to := c.span(r.Length)
	file, err := ui.Clip(a.ctx, r, from, to)
	if err == nil {
		err = os.WriteFile(c.GIF, file, 0o644)
	}
	if err != nil {
		return badFile(fmt.Errorf("no GIF was saved: %w", err))
	}
	a.out.note("Saved %q, %.1f MB.", c.GIF, float64(len(file))/1e6)
	return nil
}

// holdsOtherThan reports whether writing to path would destroy a file that does not start with signature.
func holdsOtherThan(signature, path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return false // Writing reports any fault.
	}
	f, err := os.Open(path)
	if err != nil {
		return true
	}
	defer f.Close()
	start, _ := io.ReadAll(io.LimitReader(f, int64(len(signature))))
	return string(start) != signature
}
