package ui

import (
	"testing"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/ui/internal/paint"
)

func upright(c *computer, _ *Config) { c.pixels = paint.V(390, 844) }

func TestTheTouchControlsOutlastAChatMessage(t *testing.T) {
	skipIfShort(t)
	inVirtualTime(t, func(t *testing.T, p *party) {
		c := p.start(upright)
		c.tap("Play against bots")
		c.sees("Drift")
		c.tapControl("chat")
		c.tap("Say")
		c.soft = "hello"
		c.press(ebiten.KeyEnter) // as a phone's keyboard sends its Go
		if c.sees("Player: hello"); !c.shows("Drift") || c.shows("Steer") {
			t.Fatal("the screen is set for a keyboard:", c.screenText())
		}
	})
}

func TestTheHostsPodiumFitsAnUprightPhone(t *testing.T) {
	skipIfShort(t)
	inVirtualTime(t, func(_ *testing.T, p *party) {
		c := p.start(upright, func(_ *computer, cfg *Config) { cfg.Options.Autopilot = true })
		c.tap("Play against bots")
		c.reaches(game.Lobby)
		rules := game.DefaultRules(game.Sumo)
		rules.Round, rules.Rounds = 5*game.Second, 1
		c.play.Session.Request(&room.SetRules{Rules: rules})
		c.sees("0:05")
		c.tap("Start")
		c.reaches(game.Playing)
		c.reaches(game.Scoreboard)
		c.sees("Save replay")
		c.checkBounds("podium")
		c.tap("Lobby")
		c.reaches(game.Lobby)
	})
}
