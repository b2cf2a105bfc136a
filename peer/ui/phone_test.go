package ui

import (
	"testing"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/ui/internal/input"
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

// checkTargets fails for a control under 44 pixels, or one that overlaps another.
func (c *computer) checkTargets(name string) {
	t, scale := c.party.t, c.pixels.X/c.Screen.W
	c.checkBounds(name)
	for id, r := range c.Controls() {
		if min(r.W, r.H)*scale < 43.5 {
			t.Errorf("%s: %q is %.0f by %.0f pixels", name, id, r.W*scale, r.H*scale)
		}
		for other, o := range c.Controls() {
			if id < other && min(r.X+r.W, o.X+o.W)-max(r.X, o.X) > 1 && min(r.Y+r.H, o.Y+o.H)-max(r.Y, o.Y) > 1 {
				t.Errorf("%s: %q overlaps %q", name, id, other)
			}
		}
	}
}

func TestAPhoneHasLargeControlsAStickAnywhereOnTheLeftAndAllScores(t *testing.T) {
	skipIfShort(t)
	for name, size := range map[string]paint.Vec{"upright": {X: 390, Y: 844}, "sideways": {X: 844, Y: 390}} {
		t.Run(name, func(t *testing.T) { playOnAPhone(t, size) })
	}
}

func playOnAPhone(t *testing.T, size paint.Vec) {
	inVirtualTime(t, func(t *testing.T, p *party) {
		c := p.start(p.online("Ada"), func(c *computer, _ *Config) { c.pixels = size })
		c.tap("Host a room")
		c.sees("Copy link")
		p.wait(time.Second)
		c.checkTargets("lobby")
		c.tapControl("chat")
		c.checkTargets("chat")
		if at := c.find("Close"); at.Y-22 < 80 {
			t.Errorf("Close is at %v, under the typing bar", at)
		}
		c.tap("Close")
		c.play.Session.Request(&room.SetSettings{Settings: room.Settings{Size: game.Seats, Bots: 15, Skill: room.Easy}})
		c.play.Session.Request(&room.SetMatch{Running: true})
		c.reaches(game.Playing)
		c.checkTargets("match")

		c.held.Touches = []input.Touch{{ID: 2, At: paint.V(size.X/2-5, 70)}}
		p.frames(1)
		c.held.Touches[0].At.Y += 40
		c.until("the stick to work", func() bool { return c.vehicle("Ada").Input != 0 })
		c.held.Touches = nil
		c.tapControl("scores")
		for _, driver := range c.play.Shown.Roster.Drivers {
			c.find(driver.Name)
		}
		c.sees("Points")
	})
}

func TestAFingerThatJustMissesAControlPressesIt(t *testing.T) {
	inVirtualTime(t, func(_ *testing.T, p *party) {
		c := p.start(upright)
		c.tap("Settings")
		c.tapAt(c.find("Keys").Plus(0, -20))
		c.sees("First player")
	})
}
