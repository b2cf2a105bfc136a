package ui

import (
	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/replay"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/scene"
)

const replaySecond = replay.Time(game.Second)

// reel draws a replay on a stage of its own.
type reel struct {
	*replay.Replay
	at     replay.Time
	state  room.State
	stage  *scene.Stage
	shown  scene.Frame
	events []game.Event
}

// seek jumps to a time, and clears away the smoke and skid marks of another.
func (r *reel) seek(a *app, to replay.Time) {
	r.at, r.stage = min(max(to, 0), r.Length), scene.NewStage(a.Canvas, a.Synth)
}

// run moves on at a speed, and draws. It leaves what happened meanwhile in events.
func (r *reel) run(a *app, speed float32, window paint.Rect, follow game.SeatSet) {
	from := r.at
	r.at = min(from+replay.Time(a.Dt*speed)*replaySecond, r.Length)
	r.events = r.Events(r.events[:0], from, r.at)
	r.At(r.at, &r.state)
	r.shown = scene.Frame{
		World: &r.state.World, Roster: &r.state.Roster, Local: scene.Nobody(),
		Window: window, Follow: follow, Dt: float32((r.at - from) / replaySecond), Shake: a.settings.Shake,
	}
	r.stage.Draw(a.Screen, &r.shown, r.events)
}
