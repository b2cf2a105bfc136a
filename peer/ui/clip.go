package ui

import (
	"context"
	"errors"

	"github.com/shunt/shunt/game/replay"
	"github.com/shunt/shunt/peer/ui/internal/replays"
)

// Clip draws up to 20 s of a replay as a GIF of under 8 MB. If both times are zero, it
// draws the last knockout or goal. It needs no display.
func Clip(ctx context.Context, r *replay.Replay, from, to replay.Time) ([]byte, error) {
	if from != 0 || to != 0 {
		return replays.Clip{Replay: r, From: from, To: to}.GIF(ctx)
	}
	clip, found := replays.LastKnockout(r, r.Length)
	if !found {
		return nil, errors.New("the replay has no knockout or goal, so choose a span")
	}
	return clip.GIF(ctx)
}
