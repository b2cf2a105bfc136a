package ui

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/settings"
)

func TestTheTitleShowsEveryGame(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newParty(t).start()
		for _, name := range []string{"Car Sumo", "Ship Battle", "Football"} {
			c.sees(name)
		}
	})
}

func TestAFirstGameTeachesCarsAndThenShips(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newParty(t).start()
		c.click("Play against bots")
		c.sees("Drive about")
		rules := c.play.World.Rules
		if c.party.wait(12 * time.Second); !c.shows("Drive about") {
			t.Fatal("the lesson went on without the player")
		}
		began := time.Now()
		c.hold(true, ebiten.KeyW, ebiten.KeyD, ebiten.KeyShiftLeft)
		for _, step := range []string{"Hold drift", "Boost to hit", "Boost heats", "Sails stay", "shows the wind", "guns point sideways"} {
			c.sees(step)
		}
		c.until("the lobby's own rules", func() bool { return c.play.World.Rules == rules })
		if took := time.Since(began); took > 75*time.Second || c.shows("Skip") {
			t.Fatalf("after %v the screen says: %s", took, c.screenText())
		}
	})
}

func TestTheLessonKeepsRulesChosenMeanwhile(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newParty(t).start()
		c.click("Play against bots")
		c.sees("Drive about")
		c.hold(true, ebiten.KeyW, ebiten.KeyD, ebiten.KeyShiftLeft)
		for _, step := range []string{"Boost to hit", "Boost heats", "Sails stay"} {
			c.sees(step)
		}
		chosen := game.DefaultRules(game.Ships).WithRuleset(game.Fleets)
		c.play.Session.Request(&room.SetRules{Rules: chosen})
		c.party.wait(time.Second)
		c.press(ebiten.KeyX)
		if c.party.wait(time.Second); c.play.World.Rules != chosen {
			t.Fatalf("the rules became %+v", c.play.World.Rules)
		}
	})
}

func TestASkippedLessonStaysAwayUntilAskedFor(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newParty(t).start()
		c.click("Play against bots")
		c.sees("Drive about")
		c.press(ebiten.KeyX)
		c.party.wait(time.Second)
		if saved := settings.Open(c.home).Get(); c.shows("Drive about") || !saved.LearnedCars || !saved.LearnedShips {
			t.Fatalf("saved %+v, and the screen says: %s", saved, c.screenText())
		}
		c.leave()
		c.click("How to play")
		c.sees("Drive about")
	})
}

func TestALateGuestLearnsTheControlsTheAimAndTheirGoal(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := newParty(t)
		host, guest := p.start(p.online("Ann")), p.start(p.online("Bob"))
		hostAndJoin(host)
		host.play.Session.Request(&room.SetRules{Rules: game.DefaultRules(game.Sumo).WithRuleset(game.Football)})
		host.play.Session.Request(&room.SetMatch{Running: true})
		host.sees("more goals takes the round")
		host.until("the hints to go", func() bool { return !host.shows("Steer") })

		guest.menus.Join(host.play.Session.State().Invite.String(), guest.prefs.Options())
		for _, text := range []string{"Steer", "more goals takes the round", "3 rounds to win the match", "Score here"} {
			guest.sees(text)
		}
		if left := guest.find("Your goal").X < guest.pixels.X/2; left != (guest.vehicle("Bob").Team == 0) {
			t.Fatal("the wrong goal is marked as the guest's")
		}
		guest.until("the hints to go", func() bool { return !guest.shows("Steer") })
	})
}
