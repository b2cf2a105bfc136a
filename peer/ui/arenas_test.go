package ui

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/peer/arenas"
)

func withArenas(names ...string) func(*computer, *Config) {
	return func(c *computer, cfg *Config) {
		cfg.Arenas.Storage = arenas.Dir(filepath.Join(string(c.home), "arenas"))
		for _, name := range names {
			d := game.Pinball.Map().Document()
			d.Name = name
			if err := cfg.Arenas.Storage.Write(fmt.Sprint(name, ".json"), d.Encode()); err != nil {
				c.party.t.Fatal(err)
			}
		}
	}
}

func TestTheRulesTabOpensOnTheRoomsArena(t *testing.T) {
	inVirtualTime(t, func(t *testing.T, p *party) {
		// With the room's own, the pitches fill one page until the player's others are read.
		c := p.start(p.online("Ada"), withArenas("Moat"))
		c.click("Arena editor")
		c.click("New pitch")
		c.click("Host a room")
		c.control("ready")
		c.press(ebiten.KeyTab)
		c.sees("Moat")
		id := c.play.World.Rules.Custom.ID()
		c.control(fmt.Sprintf("arena %x", id[:]))
	})
}

func TestAHostPicksTheirOwnArenaAndAGuestKeepsIt(t *testing.T) {
	skipIfShort(t)
	inVirtualTime(t, func(t *testing.T, p *party) {
		host, guest := p.start(p.online("Ada"), withArenas("Moat", "Quarry", "Zoo")), p.start(p.online("Bo"), withArenas())
		hostAndJoin(host, guest)
		host.press(ebiten.KeyTab)
		host.sees("More")
		host.click("More")
		host.click("Zoo")
		guest.sees("Zoo")
		guest.press(ebiten.KeyEscape)
		guest.click("Keep this arena")
		guest.sees("zoo.json")
		if kept, err := guest.cfg.Arenas.Find("zoo"); err != nil || kept.ID() != host.play.World.Layout.Map().ID() {
			t.Fatalf("the guest's copy differs: %v", err)
		}

		host.click("More")
		host.click("The Ring")
		host.click("Points")
		host.click("Last Car Standing")
		guest.sees("The Stadium")
	})
}
