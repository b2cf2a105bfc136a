//go:build !js

package main

import (
	"fmt"
	"time"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/replay"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/script"
	"github.com/shunt/shunt/peer/ui"
)

type replayCommand struct {
	File string `arg:"" help:"The replay."`

	GIF  string         `name:"gif" placeholder:"OUT" help:"Save the last knockout, or up to 20s from --from to --to, as a GIF. Needs no display."`
	From *time.Duration `placeholder:"12s" help:"Where the GIF starts, as the viewer counts time. Default: 6s before --to."`
	To   *time.Duration `placeholder:"18s" help:"Where the GIF ends. Default: 6s after --from."`

	Embed embedFlags `embed:"" hidden:""`
}

func (c *replayCommand) Run(a *app) error {
	if err := c.checkSpan(); err != nil {
		return err
	}
	r, err := replay.Open(c.File)
	if err != nil {
		return badFile(fmt.Errorf("cannot play %q: %w", c.File, err))
	}
	if c.GIF != "" {
		return c.saveGIF(a, r)
	}
	if a.flags.Headless {
		printResults(a.out, r)
		return nil
	}
	if err := a.prepare(); err != nil {
		return err
	}
	return a.window(ui.Config{Launcher: a.launcher(c.Embed), Options: a.options(), Replay: r})
}

// printResults prints each round's result, or if no round ended, the scores as they last stood.
func printResults(out *output, r *replay.Replay) {
	if r.Cut {
		out.note("This replay was cut short, and plays as far as it goes.")
	}
	var state room.State
	rounds := 0
	for _, mark := range r.Marks {
		if mark.Kind == game.RoundEnd {
			r.At(mark.At, &state)
			out.print(scriptEvent{script.ResultOf(state.Result(), &state.Roster)})
			rounds++
		}
	}
	if rounds == 0 {
		r.At(r.Length, &state)
		result := script.ResultOf(state.Result(), &state.Roster)
		result.Final = true
		out.print(scriptEvent{result})
	}
}
