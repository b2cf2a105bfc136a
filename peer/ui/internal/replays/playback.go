package replays

import (
	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/replay"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/scene"
	"github.com/shunt/shunt/peer/ui/internal/screen"
)

const replaySecond = replay.Time(game.Second)

// playback draws a replay on a stage of its own.
type playback struct {
	*replay.Replay
	Position replay.Time
	state    room.State
	stage    *scene.Stage
	Shown    scene.Frame
	shake    bool
	events   []game.Event
}

// seek jumps to a time, and clears away the smoke and skid marks of another.
func (r *playback) seek(u *screen.UI, to replay.Time) {
	r.Position, r.stage = min(max(to, 0), r.Length), scene.NewStage(u.Canvas, u.Synth)
}

// advance moves on at a speed, and draws. It leaves what happened meanwhile in events.
func (r *playback) advance(u *screen.UI, speed float32, window paint.Rect, follow game.SeatSet) {
	from := r.Position
	r.Position = min(from+replay.Time(u.Dt*speed)*replaySecond, r.Length)
	r.events = r.Events(r.events[:0], from, r.Position)
	r.At(r.Position, &r.state)
	r.Shown = scene.Frame{
		World: &r.state.World, Roster: &r.state.Roster, Local: scene.Nobody(),
		Window: window, Follow: follow, Dt: float32((r.Position - from) / replaySecond), Shake: r.shake,
	}
	r.stage.Draw(u.Screen, &r.Shown, r.events)
}
