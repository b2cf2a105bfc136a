package ui

import (
	"strconv"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/scene"
)

// learningTime is how long the controls stay up in a match's first round.
const learningTime = 8 * game.Second

func (p *play) drawHUD(a *app) {
	m := &p.world.Match
	p.drawProgress(a)
	if m.Phase == game.Countdown {
		p.drawCountdown(a)
	}
	p.commentary.drawBanner(a)

	foot := paint.V(a.Screen.W/2, a.Screen.H-24)
	if status := p.sidelined(a); status != "" {
		a.drawHints(foot.Plus(0, -40), a.Screen.W-2*margin, keyHint(status))
	}
	if m.Round == 1 && m.Age < learningTime {
		p.drawControls(a, foot, a.Screen.W-2*margin)
	}
	if a.In.Down[ebiten.KeyTab] {
		t := newScoreTable(a, p.result(), false)
		t.draw(a, p, a.sheet("Scores", t.width(), t.height()+52))
	}
}

// sidelined says what a player who cannot drive can do.
func (p *play) sidelined(a *app) string {
	if p.shown.Players() == 0 {
		return "Watching"
	}
	for _, seat := range p.view.Seats {
		if seat == game.NoSeat || p.world.Match.Phase != game.Playing {
			continue
		}
		if v := &p.world.Vehicles[seat]; v.State == game.Ghost && v.Since < learningTime && !p.commentary.loud(a) {
			return "You are a ghost until the next round. Boost blows a gust!"
		}
	}
	return ""
}

// drawControls shows each player's controls, upward from a point, and returns the next free one.
func (p *play) drawControls(a *app, at paint.Vec, width float32) paint.Vec {
	for player := room.MaxLocal - 1; player >= 0; player-- {
		if who := p.couch.Players[player]; who.Playing && (player > 0 || !p.touching(a)) {
			a.drawHints(at, width, a.drivingHints(player, who, p.couch.Count() > 1, p.art().Verbs())...)
			at.Y -= 36
		}
	}
	return at
}

func (p *play) drawCountdown(a *app) {
	m := &p.world.Match
	at := p.shown.Window.Centre()
	beat := float32(m.Since%game.Second) / float32(game.Second)
	number := max(int(game.CountdownTicks/game.Second)-int(m.Since/game.Second), 1)
	colour := [...]paint.Colour{paint.Yellow, paint.Orange, paint.Red}[min(number, 3)-1]
	a.drawShout(strconv.Itoa(number), at.Plus(0, -12), 84*paint.Pop(beat*5), colour, number)
	plate := paint.R(margin+6, p.hudHeight(a)+14, 310, 52)
	if a.Portrait() {
		plate.X = (a.Screen.W - plate.W) / 2
	} else if p.world.Rules.Mode == game.Ships {
		plate.X += scene.WindDialWidth
	}
	a.Slab(plate, paint.Night, 3)
	a.Text(m.Arena.About().Name, plate.Centre().Plus(0, -9), paint.Label(20, paint.Yellow).Centred().Within(plate.W-30))
	a.Text(m.Arena.About().Blurb, plate.Centre().Plus(0, 12), paint.Body(12, paint.White).Centred().Within(plate.W-30))
}
