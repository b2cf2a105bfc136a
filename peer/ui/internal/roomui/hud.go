package roomui

import (
	"slices"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/peer/settings"
	"github.com/shunt/shunt/peer/ui/internal/couch"
	"github.com/shunt/shunt/peer/ui/internal/input"
	"github.com/shunt/shunt/peer/ui/internal/match"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/screen"
)

// controlsHintTime is how long the controls stay up in a match's first round.
const controlsHintTime = 8 * game.Second

// hintPitch is the height of a row of hints.
const hintPitch = 36

func (p *Play) drawHUD(u *screen.UI) {
	m := &p.World.Match
	p.DrawProgress(u)
	if m.Phase == game.Countdown && p.World.Pause == 0 {
		p.DrawCountdown(u)
	}
	p.DrawBanner(u)

	drawHintRows(u, p.hudHints(u), p.hintArea(u))
	if p.showingScores(u) {
		t := match.NewScoreTable(u, p.Result(), false)
		t.Draw(u, &p.View, u.Sheet("Scores", t.Width(), t.Height()+52), p.scoreStatus)
	}
}

func (p *Play) showingScores(u *screen.UI) bool {
	return p.World.Match.Phase != game.Lobby && (u.In.Down[ebiten.KeyTab] || p.showScores && u.In.Last == input.Finger)
}

// hintArea has the hints at its foot: above the touch controls, or between them.
func (p *Play) hintArea(u *screen.UI) paint.Rect {
	r := u.Screen.Inset(screen.Margin, 6)
	if p.touching(u) {
		r.Bottom(u.ByShape(0, couch.TouchHeight), 0)
		r = r.Inset(u.ByShape(couch.TouchWidth, 0), 0)
	}
	return r
}

// spectatorText says what a player who cannot drive can do.
func (p *Play) spectatorText(u *screen.UI) string {
	if p.Shown.Players() == 0 {
		return "Watching"
	}
	for _, seat := range p.seats {
		if seat == game.NoSeat || p.World.Match.Phase != game.Playing {
			continue
		}
		if v := &p.World.Vehicles[seat]; v.State == game.Ghost && v.Since < controlsHintTime && !p.Commentary.ShowingOwnKnockout(u) {
			return "You are a ghost until the next round. Boost blows a gust!"
		}
	}
	return ""
}

// hudHints are the rows of hints over a match. The camera keeps the vehicles above them.
func (p *Play) hudHints(u *screen.UI) (rows [][]screen.Hint) {
	if status := p.spectatorText(u); status != "" {
		rows = append(rows, []screen.Hint{screen.KeyHint(status)})
	}
	if p.needsHints() {
		rows = append(rows, p.objectiveHints(u)...)
		rows = append(rows, p.controlHints(u)...)
	}
	if u.In.Last == input.Finger {
		return u.WrapHints(rows, p.hintArea(u).W)
	}
	return rows
}

// drawHintRows draws rows of hints at the foot of r.
func drawHintRows(u *screen.UI, rows [][]screen.Hint, r paint.Rect) {
	for _, hints := range slices.Backward(rows) {
		u.DrawHints(r.Bottom(hintPitch, 0).Centre(), r.W, hints...)
	}
}

// controlHints has a row for each player at the keyboard, and one for all with
// gamepads. Fingers and phones see their controls.
func (p *Play) controlHints(u *screen.UI) (rows [][]screen.Hint) {
	several, verbs, pads := p.Couch.Count() > 1, p.Scene().ActionNames(), false
	for player, who := range p.Couch.Players {
		switch {
		case !who.Playing, who.Phone != nil, player == 0 && p.touching(u):
		case who.Layouts == [2]bool{} || who.HasPad && (several || u.In.Last == input.Gamepad):
			pads = true
		default:
			layout := p.Prefs.Keys[1]
			if who.Layouts[0] {
				layout = p.Prefs.Keys[0]
			}
			key := func(action settings.Action) string { return u.In.Label(layout[action]) }
			row := drivingHints(verbs, key, key(settings.Left), key(settings.Right))
			if several {
				row = slices.Insert(row, 0, screen.NameHint(p.playerName(player)))
			}
			rows = append(rows, row)
		}
	}
	if pads {
		button := func(action settings.Action) string { return couch.ButtonNames(p.Prefs.Buttons[action])[0] }
		rows = append(rows, drivingHints(verbs, button, "Stick"))
	}
	return rows
}

func drivingHints(verbs [settings.Actions]string, key func(settings.Action) string, steer ...string) []screen.Hint {
	hint := func(action settings.Action) screen.Hint { return screen.KeyHint(verbs[action], key(action)) }
	return []screen.Hint{hint(settings.Throttle), screen.KeyHint("Steer", steer...), hint(settings.Brake), hint(settings.Drift), hint(settings.Boost)}
}
