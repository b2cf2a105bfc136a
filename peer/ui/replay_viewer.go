package ui

import (
	"fmt"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/replay"
	"github.com/shunt/shunt/peer/ui/internal/input"
	"github.com/shunt/shunt/peer/ui/internal/paint"
)

const (
	seekStep = 5 * replaySecond
	// runUp is how long before a knockout playback starts when it is picked.
	runUp = 2 * replaySecond
	// maxTicks is the most marks drawn along the timeline.
	maxTicks = 200
)

var viewerSpeeds = []float32{0.125, 0.25, 0.5, 1, 2, 4, 8}

// viewer plays a replay over the whole screen.
type viewer struct {
	reel
	hud    match
	paused bool
	speed  int // in viewerSpeeds
	follow game.Seat
	list   *markList // nil while closed
}

// watch opens a replay at its first countdown, since a recording may start with a long wait in the lobby.
func (a *app) watch(r *replay.Replay) {
	v := &viewer{reel: reel{Replay: r}, speed: slices.Index(viewerSpeeds, 1), follow: game.NoSeat}
	v.jump(a, r.Start)
	a.push(v)
	if r.Cut {
		a.toast("This replay was cut short, and plays as far as it goes.", paint.Orange)
	}
}

func (v *viewer) jump(a *app, to replay.Time) {
	v.seek(a, to)
	v.hud.commentary = commentary{}
}

func (v *viewer) frame(a *app) {
	window := a.Screen
	panel := window.Bottom(a.tall(92, 136), 0)
	window.Top(v.hud.hudHeight(a), 0)
	speed := viewerSpeeds[v.speed]
	if v.paused || v.list != nil {
		speed = 0
	}
	v.run(a, speed, window, game.SeatSet(uint32(1)<<v.follow))
	v.drawHUD(a)
	if v.list != nil {
		v.list.frame(a, v)
		return
	}
	a.Box(panel.Inset(-2, 0).Move(0, 1), 0, paint.Ink.Fade(0.9))
	panel = panel.Inset(margin, 8)
	a.PointerOnly(func() {
		v.timeline(a, panel.Top(28, 8))
		v.buttons(a, panel)
	})
	v.keys(a)
}

func (v *viewer) drawHUD(a *app) {
	hud := &v.hud
	hud.world, hud.lastRound, hud.shown, hud.stage = v.state.World, v.state.LastRound, v.shown, v.stage
	hud.hear(a, v.events)
	m := &hud.world.Match
	if m.Phase == game.Lobby {
		a.Text("In the lobby", paint.V(a.Screen.W/2, 28), paint.Headline(26, paint.White).Centred())
		return
	}
	hud.drawProgress(a)
	hud.commentary.drawBanner(a)
	if m.Phase >= game.Scoreboard {
		hud.drawWinner(a, hud.result(), paint.V(a.Screen.W/2, a.Screen.H*0.24), 38)
	}
}

func timeText(t replay.Time) string { return clockText(game.Tick(t) / game.Second * game.Second) }

func (v *viewer) timeline(a *app, r paint.Rect) {
	style := paint.Label(15, paint.White)
	a.Text(timeText(v.at), r.Lead(50, 10).Left(), style.Within(50))
	a.Text(timeText(v.Length), r.Trail(50, 10).Right(), style.Ended().Within(50))
	length := max(v.Length, 1)
	if a.Area("timeline", r.Inset(-8, 0)).Held {
		if to := length * replay.Time(paint.Clamp((a.In.Pointer.At.X-r.X)/r.W, 0, 1)); to != v.at {
			v.jump(a, to)
		}
	}
	along := func(t replay.Time) paint.Vec { return r.Left().Plus(r.W*float32(t/length), 0) }
	a.Line(r.Left(), r.Right(), 8, paint.Grape)
	a.Line(r.Left(), along(v.at), 8, paint.Pink)
	for i := 0; i < len(v.Marks); i += len(v.Marks)/maxTicks + 1 {
		mark := &v.Marks[i]
		colour, reach := paint.White, float32(4)
		if mark.Kind == game.RoundEnd {
			colour, reach = paint.Mint, 10
		} else if v.follow != game.NoSeat && (mark.Seat == v.follow || mark.Other == v.follow) {
			colour, reach = paint.Yellow, 8
		}
		a.Line(along(mark.At).Plus(0, -reach), along(mark.At).Plus(0, reach), 2, colour)
	}
	a.InkDisc(along(v.at), 11, paint.White, 3)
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

func (v *viewer) controls(a *app) []control {
	play, follow := "Pause", "Follow"
	if v.paused || v.at == v.Length {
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
		{"rewind", "-5 s", 84, ebiten.KeyArrowLeft, input.PadLeft, "←", func() { v.jump(a, v.at-seekStep) }},
		{"pause", play, 136, ebiten.KeySpace, input.South, "A", func() { v.playOrPause(a) }},
		{"skip", "+5 s", 84, ebiten.KeyArrowRight, input.PadRight, "→", func() { v.jump(a, v.at+seekStep) }},
		{"slower", "Slow", 90, ebiten.KeyArrowDown, input.PadDown, "↓", func() { v.speed = max(v.speed-1, 0) }},
		{id: "speed", label: speed, width: 44},
		{"faster", "Fast", 90, ebiten.KeyArrowUp, input.PadUp, "↑", func() { v.speed = min(v.speed+1, len(viewerSpeeds)-1) }},
		{"follow", follow, 124, ebiten.KeyF, input.West, "X", v.followNext},
		{"knockouts", "Knockouts", 150, ebiten.KeyK, input.North, "Y", func() { v.list = newMarkList(a) }},
		{"close", "Close", 138, ebiten.KeyEscape, input.East, "B", a.pop},
	}
}

// buttons draws the controls in a row, or on a tall screen in two.
func (v *viewer) buttons(a *app, r paint.Rect) {
	const firstRow, between = 6, 6
	all := v.controls(a)
	rows := [][]control{all}
	if a.Portrait() {
		rows = [][]control{all[:firstRow], all[firstRow:]}
	}
	for _, controls := range rows {
		line := r.Top(36, 8)
		var total float32
		for _, c := range controls {
			total += c.width
		}
		stretch := (line.W - between*float32(len(controls)-1)) / total
		for _, c := range controls {
			place := line.Lead(c.width*stretch, between)
			if c.act == nil {
				a.Text(c.label, place.Centre(), paint.Label(19, paint.Yellow).Centred().Within(place.W))
				continue
			}
			if a.Tinted(place, c.id, "", paint.White) {
				c.act()
			}
			place = place.Inset(10, 0)
			if a.In.Last != input.Finger {
				place.Lead(a.KeyCap(place.Left().Plus(0, -1), a.pick(a.In.Label(c.key), c.padName)), 3)
			}
			a.Text(c.label, place.Centre(), paint.Label(15, paint.Ink).Centred().Within(place.W))
		}
	}
}

func (v *viewer) keys(a *app) {
	for _, c := range v.controls(a) {
		held := (c.id == "rewind" || c.id == "skip") && a.In.Repeats(c.key)
		if c.act != nil && a.showing(v) && (held || a.In.Hit(c.key) || a.In.Pushed(c.pad)) {
			c.act()
		}
	}
}

func (v *viewer) playOrPause(a *app) {
	if v.paused = !v.paused; v.at == v.Length {
		v.paused = false
		v.jump(a, v.Start)
	}
}

// followNext goes through the seats, and then back to showing everyone.
func (v *viewer) followNext() {
	for {
		v.follow = (v.follow + 1) % (game.NoSeat + 1)
		if v.follow == game.NoSeat || v.state.World.Vehicles[v.follow].State != game.Vacant {
			return
		}
	}
}
