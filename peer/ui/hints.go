package ui

import (
	"strconv"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/shunt/shunt/peer/settings"
	"github.com/shunt/shunt/peer/ui/internal/couch"
	"github.com/shunt/shunt/peer/ui/internal/input"
	"github.com/shunt/shunt/peer/ui/internal/paint"
)

// Keys that work in a room unless they are bound to driving.
const (
	chatKey = ebiten.KeyT
	copyKey = ebiten.KeyC
	joinKey = ebiten.KeyJ
	saveKey = ebiten.KeyR
)

// hint says what some keys or buttons do.
type hint struct {
	keys []string
	does string
}

func keyHint(does string, keys ...string) hint { return hint{keys, does} }

// hotkey reports whether a key was hit that no player drives with.
func (a *app) hotkey(k input.Key) bool { return a.In.Hit(k) && !a.keys.Drives(k) }

// pick returns the name of a key or of a gamepad's button, whichever is in use.
func (a *app) pick(key, button string) string {
	if a.In.Last == input.Gamepad {
		return button
	}
	return key
}

// drawHints draws a bar of hints around a point, shrunk if need be to a width.
func (a *app) drawHints(at paint.Vec, most float32, hints ...hint) {
	const between = 14
	style := paint.Label(13, paint.White)
	width := float32(between)
	for _, h := range hints {
		for _, key := range h.keys {
			width += a.KeyCapWidth(key) + 3
		}
		width += 3 + a.Measure(h.does, style) + between
	}
	fit := min(most/width, 1)
	flat := a.Use(a.Transform().At(at).Scaled(fit, fit))
	a.Box(paint.Around(paint.Vec{}, width, 33), 11, paint.Night.Fade(0.86))
	pen := paint.V(between-width/2, 0)
	for _, h := range hints {
		for _, key := range h.keys {
			pen.X += a.KeyCap(pen.Plus(0, -1), key) + 3
		}
		pen.X += 3 + a.Text(h.does, pen.Plus(3, 0), style) + between
	}
	a.Use(flat)
}

func (a *app) drawMenuHints(at paint.Vec) {
	switch a.In.Last {
	case input.Finger:
	case input.Gamepad:
		a.drawHints(at, a.Screen.W, keyHint("Move", "Stick"), keyHint("Choose", "A"))
	default:
		a.drawHints(at, a.Screen.W, keyHint("Move", "↑", "↓"), keyHint("Choose", "Enter"))
	}
}

// drivingHints are one player's controls.
func (a *app) drivingHints(player int, p couch.Player, several bool, verbs [settings.Actions]string) []hint {
	var hints []hint
	if several {
		hints = append(hints, keyHint("P"+strconv.Itoa(player+1)))
	}
	if p.Layouts == [2]bool{} || p.HasPad && (several || a.In.Last == input.Gamepad) {
		return append(hints,
			keyHint("Steer", "Stick"), keyHint(verbs[settings.Throttle], "RT"), keyHint(verbs[settings.Brake], "LT"),
			keyHint(verbs[settings.Drift], "LB"), keyHint(verbs[settings.Boost], "RB"))
	}
	layout := a.keys[1]
	if p.Layouts[0] {
		layout = a.keys[0]
	}
	key := func(action settings.Action) string { return a.In.Label(layout[action]) }
	return append(hints,
		keyHint(verbs[settings.Throttle], key(settings.Throttle)), keyHint("Steer", key(settings.Left), key(settings.Right)),
		keyHint(verbs[settings.Brake], key(settings.Brake)), keyHint(verbs[settings.Drift], key(settings.Drift)),
		keyHint(verbs[settings.Boost], key(settings.Boost)))
}
