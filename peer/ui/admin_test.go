package ui

import (
	"testing"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/signal"
)

// clickBeside clicks a button on a player's line of the Players tab.
func (c *computer) clickBeside(name, button string) {
	c.party.t.Helper()
	c.party.wait(time.Second) // or it would be the second half of a double click
	c.held.Cursor, c.held.Button = paint.V(c.find(button).X, c.find(name).Y), true
	c.party.frames(1)
	c.held.Button = false
	c.party.frames(2)
}

func TestAnAdminRunsTheRoomFromTheirOwnScreen(t *testing.T) {
	skipIfShort(t)
	inVirtualTime(t, func(t *testing.T, p *party) {
		ada, bo, cy := p.start(p.online("Ada")), p.start(p.online("Bo")), p.start(p.online("Cy"))
		hostAndJoin(ada, bo)
		ada.press(ebiten.KeyEscape)
		ada.click("Players")
		ada.clickBeside("Bo", "More")
		ada.click("Make admin")
		bo.sees("Bo is an admin now")

		bo.press(ebiten.KeyEscape)
		bo.click("Room options")
		bo.tapControl("change Welcome")
		bo.write("No boosting")
		bo.press(ebiten.KeyEnter, ebiten.KeyEscape)
		p.wait(time.Second)
		cy.click("Join a friend")
		cy.shortcut(ebiten.KeyV)
		cy.sees("Room " + string(ada.play.Session.State().Invite.Code))
		cy.press(ebiten.KeyEnter)
		cy.sees("No boosting")

		bo.click("Invite")
		bo.click("List this room in public")
		bo.click("Password")
		bo.write("sesame")
		bo.press(ebiten.KeyEnter)
		ada.until("a password and a listing", func() bool { s := ada.play.Session.State(); return s.Password && s.Listing.Public })

		bo.click("Players")
		bo.clickBeside("Cy", "More")
		bo.click("Copy key")
		bo.sees("Key copied")
		var key signal.Key
		if text, _ := p.clipboard.Paste(); key.UnmarshalText([]byte(text)) != nil || bo.play.Shown.Roster.FindKey(room.Key(key)) != 2 {
			t.Errorf("copied %q", text)
		}
		bo.click("Bench")
		cy.sees("An admin has put you on the bench")
		bo.click("Mute for everyone")
		cy.sees("Cy is muted for everyone")
		cy.say("hello?")
		cy.sees("An admin has muted you")
		if bo.shows("Make admin") || bo.shows("Hand the room over") {
			t.Error("an admin is offered the owner's choices:", bo.screenText())
		}
		bo.click("Let them play")
		cy.vehicle("Cy")

		ada.click("Hand the room over")
		ada.click("Hand over")
		cy.sees("Bo owns the room now")
	})
}

func TestAPauseHoldsEveryScreenAndEndsWithACountdown(t *testing.T) {
	skipIfShort(t)
	inVirtualTime(t, func(t *testing.T, p *party) {
		ada, bo := p.start(p.online("Ada")), p.start(p.online("Bo"))
		hostAndJoin(ada, bo)
		ada.play.Session.Request(&room.SetMatch{Running: true})
		bo.reaches(game.Playing)
		bo.press(ebiten.KeyP)
		bo.sees("Only an admin can do that")
		ada.press(ebiten.KeyP)
		bo.sees("Paused An admin can resume")
		p.wait(time.Second)
		clock := bo.play.World.Match.Clock
		ada.click("Resume")
		for _, number := range []string{"3", "2", "1"} {
			bo.find(number)
		}
		if bo.play.World.Match.Clock != clock {
			t.Error("the round's clock ran in the pause")
		}
		bo.until("play", func() bool { return bo.play.World.Match.Clock < clock })
	})
}

func TestWithNoAdminPlayersVoteAndAnIdleOneComesBackWithAKey(t *testing.T) {
	skipIfShort(t)
	inVirtualTime(t, func(_ *testing.T, p *party) {
		ada := p.start(p.online("Ada"), func(_ *computer, cfg *Config) { cfg.Options.Policy.IdleAfter = 1 })
		bo, cy, di := p.start(p.online("Bo")), p.start(p.online("Cy")), p.start(p.online("Di"))
		hostAndJoin(ada, bo, cy, di)
		cy.say("/kick d")
		cy.sees("An admin is here")
		ada.play.Session.Leave()
		bo.sees("you stand in")
		cy.say("/HELP")
		cy.sees("This is Ada's room")
		cy.say("/kick d")
		bo.sees("Cy votes to kick Di (1 of 2)")
		bo.say("/kick Di")
		di.sees("You were removed")

		bo.play.Session.Request(&room.SetMatch{Running: true})
		cy.sees("Still there?")
		cy.sees("You were idle")
		cy.press(ebiten.KeyX)
		cy.vehicle("Cy")
	})
}
