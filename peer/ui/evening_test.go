package ui

import (
	"testing"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
)

func TestANewGroupVotesForFootballAndALatecomerWaits(t *testing.T) {
	skipIfShort(t)
	inVirtualTime(t, func(t *testing.T, p *party) {
		host, guest := p.start(p.online("Ada")), p.start(p.online("Bob"))
		hostAndJoin(host, guest)
		guest.sees("Party mix")
		short := game.DefaultRules(game.Sumo)
		short.Rounds, short.Round = 1, 8*game.Second
		host.play.Session.Request(&room.SetRules{Rules: short})
		host.play.Session.Request(&room.SetMatch{Running: true})
		guest.hold(true, ebiten.KeyS)
		guest.sees("Vote for the next match")
		guest.hold(false, ebiten.KeyS)
		guest.sees("Own worst enemy Bob went out unaided")
		guest.sees("This evening 1 4 Ada 2 1 Bob")
		guest.press(ebiten.KeyDigit2, ebiten.KeyDigit1)
		host.click("Football")
		host.click("Lobby")
		guest.click("Orange: 1")
		host.sees("Orange: 2")
		host.click("Balance")
		guest.sees("Blue: 1")
		host.press(ebiten.KeyEnter)
		guest.press(ebiten.KeyEnter)
		guest.reaches(game.Playing)

		late := p.start(p.online("Cy"))
		late.click("Join a friend")
		late.shortcut(ebiten.KeyV)
		late.sees("Room " + string(host.play.Session.State().Invite.Code))
		late.press(ebiten.KeyEnter)
		p.wait(3 * time.Second)
		late.sees("You join in the next round")
		host.play.Session.Request(&room.SetMatch{})
		host.vehicle("Cy")
	})
}

func TestThePlaylistIsEditedInTheMenuAndGivesWayToAChosenGame(t *testing.T) {
	inVirtualTime(t, func(t *testing.T, p *party) {
		c := p.start()
		c.press(ebiten.KeyEnter)
		c.sees("Party mix")
		c.press(ebiten.KeyTab)
		c.click("Points")
		c.sees("The party mix is off")
		c.click("Playlist")
		c.click("Add a match")
		c.click("OK")
		c.click("Add a match")
		c.click("Last Car Standing")
		c.click("OK")
		c.click("Up")
		c.sees("1 Football")
		c.tapControl("Remove 1 of 2")
		c.sees("1 Football")
		c.click("Done")
		c.sees("Car Sumo: Football")
		if list := c.play.Shown.Roster.Playlist; len(list.Items) != 1 || !c.shows("A playlist of 1 match") {
			t.Fatalf("the playlist is %+v", list)
		}
	})
}
