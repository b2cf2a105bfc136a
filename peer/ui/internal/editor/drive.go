package editor

import (
	"cmp"
	"math/rand/v2"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/settings"
	"github.com/shunt/shunt/peer/ui/internal/couch"
	"github.com/shunt/shunt/peer/ui/internal/input"
	"github.com/shunt/shunt/peer/ui/internal/lang"
	"github.com/shunt/shunt/peer/ui/internal/match"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/prefs"
	"github.com/shunt/shunt/peer/ui/internal/scene"
	"github.com/shunt/shunt/peer/ui/internal/screen"
)

// testDrivers is the player and the bots.
const testDrivers = 6

// testDrive is a round against bots that runs in the window itself. It
// needs no session, so the player can stay in a room meanwhile.
type testDrive struct {
	match.View
	prefs *prefs.Prefs
	round *match.Local
	couch couch.Couch
	touch couch.Touch
}

func newTestDrive(u *screen.UI, p *prefs.Prefs, rules game.Rules) *testDrive {
	rules.Rounds = 1
	t := &testDrive{prefs: p, round: match.NewLocal(rules, rand.Uint32()), couch: couch.Solo()}
	t.Stage, t.Me = scene.NewStage(u.Canvas, u.Synth), room.NoMember
	own := room.Colour(p.Settings.Colour)
	t.round.Seat(0, cmp.Or(p.Options().Name, lang.T("Player")), own)
	for seat := game.Seat(1); seat < testDrivers; seat++ {
		t.round.SeatBot(seat, lang.F("Bot %d", seat), (own+room.Colour(seat))%room.Colours, room.Easy)
	}
	t.round.Start(0)
	return t
}

func (t *testDrive) Frame(u *screen.UI) {
	touching, window := u.In.Last == input.Finger, u.Screen
	t.couch.Update(u.In, u.Dt, false)
	in := t.couch.Input(0, u.In, &t.prefs.Keys, &t.prefs.Buttons)
	if touching {
		in = t.touch.Input(u.In, u.Screen,
			func(at paint.Vec) bool { return at.X < u.Screen.W/2 && !u.OverControl(at) },
			func(way paint.Vec) float32 { return t.Stage.TurnToward(&t.World.Vehicles[0].Body, way) })
	}
	if m := &t.World.Match; m.Phase > game.Playing && m.Since > 2*game.Second {
		t.round.Start(0)
	}
	events := t.round.Advance(u.Dt, in, &t.World)
	window.Top(t.HUDHeight(u), 0)
	if window.Bottom(36, 0); touching && u.Portrait() {
		window.Bottom(couch.TouchHeight, 0)
	}
	t.Shown = scene.Frame{World: &t.World, Roster: t.round.Roster(), Local: scene.Nobody(), Window: window, Dt: u.Dt, Shake: t.prefs.Settings.Shake}
	t.Shown.Local[0] = 0
	t.React(u, events)
	t.Stage.Draw(u.Screen, &t.Shown, events)
	t.Stage.DrawGoalLabels(&t.Shown)
	u.Synth.SetEngines(t.Stage.Engines(&t.Shown))
	t.DrawProgress(u)
	t.DrawBanner(u)

	verbs := t.Scene().ActionNames()
	if touching {
		t.touch.Draw(u.Canvas, u.Screen, t.World.Rules.Mode, verbs)
	} else if u.In.Last != input.Gamepad {
		key := func(a settings.Action) string { return u.In.Label(t.prefs.Keys[0][a]) }
		hint := func(a settings.Action) screen.Hint { return screen.KeyHint(verbs[a], key(a)) }
		u.DrawHints(paint.V(u.Screen.W/2, u.Screen.H-22), u.Screen.W, hint(settings.Throttle), screen.KeyHint("Steer", key(settings.Left), key(settings.Right)),
			hint(settings.Brake), hint(settings.Drift), hint(settings.Boost), screen.KeyHint("Back to the editor", "Enter"))
	}
	// A gamepad's B may be driving, so only its Start leaves.
	leave := u.In.Entered() || u.In.PadPressed(input.Start) || u.In.Last != input.Gamepad && u.Back()
	edit := paint.R(10, t.HUDHeight(u)+10, 110, u.Target(38))
	if t.World.Rules.Mode == game.Ships {
		edit.X += scene.WindDialWidth
	}
	u.PointerOnly(func() { leave = u.ColourButton(edit, "Edit", "Edit", paint.Mint) || leave })
	if leave {
		u.Pop()
	}
}
