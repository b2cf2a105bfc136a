package replays

import (
	"fmt"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/replay"
	"github.com/shunt/shunt/peer/ui/internal/input"
	"github.com/shunt/shunt/peer/ui/internal/match"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/screen"
)

const (
	seekStep = 5 * replaySecond
	// leadIn is how long before a knockout playback starts when it is picked.
	leadIn = 2 * replaySecond
	// maxTimelineMarks is the most marks drawn along the timeline.
	maxTimelineMarks = 200
)

var viewerSpeeds = []float32{0.125, 0.25, 0.5, 1, 2, 4, 8}

// Viewer plays a replay over the whole screen.
type Viewer struct {
	playback
	hud     match.View
	paused  bool
	speed   int // in viewerSpeeds
	follow  game.Seat
	list    *markList // nil while closed
	library *Library
	// clipFrom is where a clip starts, while its end is being chosen.
	clipFrom *replay.Time
}

// Watch opens a replay at its first countdown, since a recording may start with a long wait in the lobby.
func (l *Library) Watch(r *replay.Replay) {
	u := l.UI
	v := &Viewer{playback: playback{Replay: r, shake: l.Settings.Shake}, speed: slices.Index(viewerSpeeds, 1), follow: game.NoSeat, library: l}
	v.jump(u, r.Start)
	u.Push(v)
	if r.Cut {
		u.Toast("This replay was cut short, and plays as far as it goes.", paint.Orange)
	}
}

func (v *Viewer) jump(u *screen.UI, to replay.Time) {
	v.seek(u, to)
	v.hud.Commentary = match.Commentary{}
}

// Frame implements screen.Screen.
func (v *Viewer) Frame(u *screen.UI) {
	window := u.Screen
	panel := window.Bottom(u.Target(28)+20+float32(len(v.buttonRows(u)))*(u.Target(36)+8), 0)
	window.Top(v.hud.HUDHeight(u), 0)
	speed := viewerSpeeds[v.speed]
	if v.paused || v.list != nil {
		speed = 0
	}
	v.advance(u, speed, window, game.SeatSet(uint32(1)<<v.follow))
	v.drawHUD(u)
	if v.list != nil {
		v.list.draw(u, v)
		return
	}
	u.Box(panel.Inset(-2, 0).Move(0, 1), 0, paint.Ink.Fade(0.9))
	panel = panel.Inset(screen.Margin, 8)
	u.PointerOnly(func() {
		v.timeline(u, panel.Top(u.Target(28), 8))
		v.buttons(u, panel)
	})
	v.keys(u)
}

func (v *Viewer) drawHUD(u *screen.UI) {
	hud := &v.hud
	hud.World, hud.LastRound, hud.Shown, hud.Stage = v.state.World, v.state.LastRound, v.Shown, v.stage
	hud.React(u, v.events)
	m := &hud.World.Match
	if m.Phase == game.Lobby {
		u.Text("In the lobby", paint.V(u.Screen.W/2, 28), paint.Headline(26, paint.White).Centred())
		return
	}
	hud.DrawProgress(u)
	hud.DrawBanner(u)
	if m.Phase >= game.Scoreboard {
		hud.DrawWinner(u, hud.Result(), paint.V(u.Screen.W/2, v.Shown.Window.Y+v.Shown.Window.H-36), 38) // below the banner and the feed
	}
}

func timeText(t replay.Time) string {
	return screen.ClockText(game.Tick(t) / game.Second * game.Second)
}

func (v *Viewer) timeline(u *screen.UI, r paint.Rect) {
	style, width := paint.Label(15, paint.White), u.TextSize(15)*10/3
	u.Text(timeText(v.Position), r.Lead(width, 10).Left(), style.Within(width))
	u.Text(timeText(v.Length), r.Trail(width, 10).Right(), style.Ended().Within(width))
	length := max(v.Length, 1)
	if u.Area("timeline", r.Inset(-8, 0)).Held {
		if to := length * replay.Time(paint.Clamp((u.In.Pointer.At.X-r.X)/r.W, 0, 1)); to != v.Position {
			v.jump(u, to)
		}
	}
	along := func(t replay.Time) paint.Vec { return r.Left().Plus(r.W*float32(t/length), 0) }
	u.Line(r.Left(), r.Right(), 8, paint.Grape)
	u.Line(r.Left(), along(v.Position), 8, paint.Pink)
	if v.clipFrom != nil {
		u.Line(along(*v.clipFrom), along(v.Position), 14, paint.Yellow)
	}
	for i := 0; i < len(v.Marks); i += len(v.Marks)/maxTimelineMarks + 1 {
		mark := &v.Marks[i]
		colour, reach := paint.White, float32(4)
		if mark.Kind == game.RoundEnd {
			colour, reach = paint.Mint, 10
		} else if v.follow != game.NoSeat && (mark.Seat == v.follow || mark.Other == v.follow) {
			colour, reach = paint.Yellow, 8
		}
		u.Line(along(mark.At).Plus(0, -reach), along(mark.At).Plus(0, reach), 2, colour)
	}
	u.InkDisc(along(v.Position), 11, paint.White, 3)
}

// control is one thing that a viewer can be told, by a button, a key or a gamepad.
type control struct {
	id, label string
	width     float32
	key       input.Key
	pad       input.Buttons
	padName   string
	act       func()
}

func (v *Viewer) controls(u *screen.UI) []control {
	play, follow, clip := "Pause", "Follow", "Clip"
	if v.clipFrom != nil {
		clip = "Save clip"
	}
	if v.paused || v.Position == v.Length {
		play = "Play"
	}
	if v.follow != game.NoSeat {
		follow = v.state.Drivers[v.follow].Name
	}
	speed := fmt.Sprintf("%gx", viewerSpeeds[v.speed])
	if s := viewerSpeeds[v.speed]; s < 1 {
		speed = fmt.Sprintf("1/%g", 1/s)
	}
	return []control{
		{"rewind", "-5 s", 84, ebiten.KeyArrowLeft, input.PadLeft, "←", func() { v.jump(u, v.Position-seekStep) }},
		{"pause", play, 136, ebiten.KeySpace, input.South, "A", func() { v.playOrPause(u) }},
		{"skip", "+5 s", 84, ebiten.KeyArrowRight, input.PadRight, "→", func() { v.jump(u, v.Position+seekStep) }},
		{"slower", "Slow", 90, ebiten.KeyArrowDown, input.PadDown, "↓", func() { v.speed = max(v.speed-1, 0) }},
		{id: "speed", label: speed, width: 44},
		{"faster", "Fast", 90, ebiten.KeyArrowUp, input.PadUp, "↑", func() { v.speed = min(v.speed+1, len(viewerSpeeds)-1) }},
		{"follow", follow, 124, ebiten.KeyF, input.West, "X", v.followNext},
		{"knockouts", "Knockouts", 150, ebiten.KeyK, input.North, "Y", func() { v.list = newMarkList(u) }},
		{"clip", clip, 130, ebiten.KeyG, input.RightBumper, "RB", func() { v.markClip(u) }},
		{"close", "Close", 138, ebiten.KeyEscape, input.East, "B", u.Pop},
	}
}

// buttonRows splits the controls in two rows, unless they show no keys and the screen is wide.
func (v *Viewer) buttonRows(u *screen.UI) [][]control {
	const firstRow = 6
	const oneRow = 14 // the width, in fingers, at which the narrowest button still fits one
	all := v.controls(u)
	if u.Target(0) > 0 && u.Screen.W >= oneRow*u.Target(0) && !u.Portrait() {
		return [][]control{all}
	}
	return [][]control{all[:firstRow], all[firstRow:]}
}

func (v *Viewer) buttons(u *screen.UI, r paint.Rect) {
	const between = 6
	for _, controls := range v.buttonRows(u) {
		line := r.Top(u.Target(36), 8)
		var total float32
		for _, c := range controls {
			total += c.width
		}
		stretch := (line.W - between*float32(len(controls)-1)) / total
		for _, c := range controls {
			place := line.Lead(c.width*stretch, between)
			if c.act == nil {
				u.Text(c.label, place.Centre(), paint.Label(19, paint.Yellow).Centred().Within(place.W))
				continue
			}
			if u.ColourButton(place, c.id, "", paint.White) {
				c.act()
			}
			place = place.Inset(10-u.Growth(0.1), 0)
			if u.In.Last != input.Finger {
				place.Lead(u.KeyCap(place.Left().Plus(0, -1), u.KeyOrButton(u.In.Label(c.key), c.padName)), 3)
			}
			u.Caption(c.label, place.Centre(), paint.Label(15, paint.Ink).Centred().Within(place.W))
		}
	}
}

func (v *Viewer) keys(u *screen.UI) {
	for _, c := range v.controls(u) {
		held := (c.id == "rewind" || c.id == "skip") && u.In.Repeats(c.key)
		if c.act != nil && u.Showing(v) && (held || u.In.KeyPressed(c.key) || u.In.PadPressed(c.pad)) {
			c.act()
		}
	}
}

func (v *Viewer) playOrPause(u *screen.UI) {
	if v.paused = !v.paused; v.Position == v.Length {
		v.paused = false
		v.jump(u, v.Start)
	}
}

// followNext goes through the seats, and then back to showing everyone.
func (v *Viewer) followNext() {
	for {
		v.follow = (v.follow + 1) % (game.NoSeat + 1)
		if v.follow == game.NoSeat || v.state.World.Vehicles[v.follow].State != game.Vacant {
			return
		}
	}
}
