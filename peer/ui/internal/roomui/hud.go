package roomui

import (
	"strconv"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/settings"
	"github.com/shunt/shunt/peer/ui/internal/input"
	"github.com/shunt/shunt/peer/ui/internal/match"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/screen"
)

// controlsHintTime is how long the controls stay up in a match's first round.
const controlsHintTime = 8 * game.Second

func (p *Play) drawHUD(u *screen.UI) {
	m := &p.World.Match
	p.DrawProgress(u)
	if m.Phase == game.Countdown && p.World.Pause == 0 {
		p.DrawCountdown(u)
	}
	p.Commentary.DrawBanner(u)

	foot := paint.V(u.Screen.W/2, u.Screen.H-24)
	if status := p.spectatorText(u); status != "" {
		u.DrawHints(foot.Plus(0, -40), u.Screen.W-2*screen.Margin, screen.KeyHint(status))
	}
	if m.Round == 1 && m.Age < controlsHintTime {
		p.drawControls(u, foot, u.Screen.W-2*screen.Margin)
	}
	if u.In.Down[ebiten.KeyTab] {
		t := match.NewScoreTable(u, p.Result(), false)
		t.Draw(u, &p.View, u.Sheet("Scores", t.Width(), t.Height()+52), p.scoreStatus)
	}
}

// spectatorText says what a player who cannot drive can do.
func (p *Play) spectatorText(u *screen.UI) string {
	if p.Shown.Players() == 0 {
		return "Watching"
	}
	for _, seat := range p.view.Seats {
		if seat == game.NoSeat || p.World.Match.Phase != game.Playing {
			continue
		}
		if v := &p.World.Vehicles[seat]; v.State == game.Ghost && v.Since < controlsHintTime && !p.Commentary.ShowingOwnKnockout(u) {
			return "You are a ghost until the next round. Boost blows a gust!"
		}
	}
	return ""
}

// drawControls shows each player's controls, upward from a point, and returns the next free one.
func (p *Play) drawControls(u *screen.UI, at paint.Vec, width float32) paint.Vec {
	for player := room.MaxLocal - 1; player >= 0; player-- {
		if who := p.Couch.Players[player]; who.Playing && (player > 0 || !p.touching(u)) {
			u.DrawHints(at, width, p.drivingHints(u, player)...)
			at.Y -= 36
		}
	}
	return at
}

// drivingHints are one player's controls.
func (p *Play) drivingHints(u *screen.UI, player int) []screen.Hint {
	who, several, verbs := p.Couch.Players[player], p.Couch.Count() > 1, p.Scene().ActionNames()
	var hints []screen.Hint
	if several {
		hints = append(hints, screen.KeyHint("P"+strconv.Itoa(player+1)))
	}
	if who.Layouts == [2]bool{} || who.HasPad && (several || u.In.Last == input.Gamepad) {
		return append(hints,
			screen.KeyHint("Steer", "Stick"), screen.KeyHint(verbs[settings.Throttle], "RT"), screen.KeyHint(verbs[settings.Brake], "LT"),
			screen.KeyHint(verbs[settings.Drift], "LB"), screen.KeyHint(verbs[settings.Boost], "RB"))
	}
	layout := p.Prefs.Keys[1]
	if who.Layouts[0] {
		layout = p.Prefs.Keys[0]
	}
	key := func(action settings.Action) string { return u.In.Label(layout[action]) }
	return append(hints,
		screen.KeyHint(verbs[settings.Throttle], key(settings.Throttle)), screen.KeyHint("Steer", key(settings.Left), key(settings.Right)),
		screen.KeyHint(verbs[settings.Brake], key(settings.Brake)), screen.KeyHint(verbs[settings.Drift], key(settings.Drift)),
		screen.KeyHint(verbs[settings.Boost], key(settings.Boost)))
}
