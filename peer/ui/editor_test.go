package ui

import (
	"maps"
	"slices"
	"testing"
	"testing/fstest"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/arena"
	"github.com/shunt/shunt/peer/arenas"
	"github.com/shunt/shunt/peer/ui/internal/input"
	"github.com/shunt/shunt/peer/ui/internal/paint"
)

// drag moves the mouse through some pixels with its button down.
func (c *computer) drag(way ...paint.Vec) {
	for _, at := range way {
		c.held.Cursor, c.held.Button = at, true
		c.party.frames(1)
	}
	c.held.Button = false
	c.party.frames(2)
}

func (c *computer) control(id string) paint.Vec {
	c.party.t.Helper()
	c.until(id, func() bool { _, ok := maps.Collect(c.Controls())[id]; return ok })
	return maps.Collect(c.Controls())[id].Centre().Mul(c.pixels.X / c.Screen.W)
}

// stored is what a crash would leave of an arena: its file.
func (c *computer) stored(name string, want ...arena.Kind) *game.Map {
	c.party.t.Helper()
	c.party.frames(1)
	m, err := c.cfg.Arenas.Find(name)
	if err != nil {
		c.party.t.Fatal(err)
	}
	var kinds []arena.Kind
	for _, p := range m.Document().Pieces {
		kinds = append(kinds, p.Kind)
	}
	if !slices.Equal(kinds, want) {
		c.party.t.Fatalf("%s has %v, not %v", name, kinds, want)
	}
	return m
}

func TestAnArenaIsMadeDrivenAndTakenToTheRoom(t *testing.T) {
	skipIfShort(t)
	inVirtualTime(t, func(t *testing.T, p *party) {
		host, guest := p.start(p.online("Ada"), withArenas()), p.start(p.online("Bo"), withArenas())
		hostAndJoin(host, guest)
		host.press(ebiten.KeyEscape)
		host.click("Arena editor")
		host.click("New arena")
		host.drag(host.control("Symmetry+"))
		host.drag(host.control("tool:Bumper"), paint.V(400, 300), paint.V(520, 360))
		host.stored("My arena", arena.Floor, arena.Bumper, arena.Bumper)

		host.click("Hole")
		host.drag(paint.V(760, 390), paint.V(880, 390))
		host.sees("A spawn point is over a hole")
		host.shortcut(ebiten.KeyZ)
		made := host.stored("My arena", arena.Floor, arena.Bumper, arena.Bumper)
		if host.shows("A spawn point is over a hole") {
			t.Error("the warning outlasts the hole")
		}

		host.press(ebiten.KeyEnter)
		host.sees("Back to the editor")
		p.wait(time.Second)
		host.press(ebiten.KeyEnter)
		host.click("Play in the room")
		guest.until("the arena", func() bool { return guest.play.World.Layout.Map().ID() == made.ID() })

		host.press(ebiten.KeyEscape)
		host.click("Arena editor")
		host.click("My arena")
		host.shortcut(ebiten.KeyY)
		host.stored("My arena", arena.Floor, arena.Bumper, arena.Bumper, arena.Hole, arena.Hole)

		guest.press(ebiten.KeyEscape)
		guest.click("Arena editor")
		guest.click("My arena")
		guest.click("Play in the room")
		guest.sees("admin")
	})
}

func TestAWallIsDrawnFromAnotherAndCanCutOffAGoal(t *testing.T) {
	inVirtualTime(t, func(t *testing.T, p *party) {
		c := p.start(withArenas())
		c.click("Arena editor")
		c.click("New pitch")
		c.click("Wall")
		c.drag(paint.V(730, 248), paint.V(730, 400), paint.V(730, 536))
		c.sees("The ball cannot reach a goal")
	})
}

func TestAnArenaIsSharedByLinkAndByFile(t *testing.T) {
	inVirtualTime(t, func(t *testing.T, p *party) {
		maker, friend := p.start(withArenas()), p.start(withArenas())
		maker.click("Arena editor")
		maker.click("The Ring")
		maker.click("Share")
		maker.click("Copy link")
		maker.sees("Arena link copied")
		friend.click("Arena editor")
		friend.shortcut(ebiten.KeyV)
		friend.sees("the-ring-remix.json")
		friend.sees("Test drive")

		friend.held.Dropped = fstest.MapFS{
			"good.txt": {Data: append([]byte("\ufeff// mine\r\n"), game.Atoll.Map().Document().Encode()...)},
			"bad.json": {Data: []byte("{\n\"version\": 1, \"nmae\": 2}")},
		}
		p.frames(1)
		friend.held.Dropped = nil
		friend.sees("ad.json: line")
		friend.click("OK")
		friend.sees("Island")

		p.clipboard.text = arenas.Link("", game.Ring.Map())[:40]
		friend.press(ebiten.KeyEscape)
		friend.click("Paste a link")
		friend.sees("cut short")
	})
}

func TestFingersPlacePiecesAndAPinchPlacesNone(t *testing.T) {
	inVirtualTime(t, func(t *testing.T, p *party) {
		c := p.start(withArenas(), func(c *computer, _ *Config) { c.pixels = paint.V(390, 844) })
		c.tap("Arena editor")
		c.tap("New arena")
		c.tap("Wall")
		c.tapAt(paint.V(195, 300))
		before := c.stored("My arena", arena.Floor, arena.Wall)
		for _, touches := range [][]input.Touch{
			{{ID: 2, At: paint.V(150, 380)}},
			{{ID: 2, At: paint.V(120, 380)}},
			{{ID: 2, At: paint.V(120, 380)}, {ID: 3, At: paint.V(250, 380)}},
			{{ID: 2, At: paint.V(60, 380)}, {ID: 3, At: paint.V(320, 380)}},
			{{ID: 3, At: paint.V(300, 340)}},
			nil,
		} {
			c.held.Touches = touches
			p.frames(1)
		}
		if c.stored("My arena", arena.Floor, arena.Wall).ID() != before.ID() {
			t.Error("the pinch changed the arena")
		}
		c.tapControl("duplicate")
		c.stored("My arena", arena.Floor, arena.Wall, arena.Wall)
	})
}

func TestAnArenaIsRenamedCopiedDeletedAndHosted(t *testing.T) {
	inVirtualTime(t, func(t *testing.T, p *party) {
		c := p.start(p.online("Ada"), withArenas())
		files := func(want ...string) {
			t.Helper()
			if got, err := c.cfg.Arenas.Storage.List(); err != nil || !slices.Equal(got, want) {
				t.Fatalf("the files are %v, not %v: %v", got, want, err)
			}
		}
		c.click("Arena editor")
		c.click("New sea")
		files()
		c.drag(c.control("Colours+"))
		files("my-arena.json")
		c.click("Name")
		c.shortcut(ebiten.KeyA)
		c.write("Rough water")
		c.press(ebiten.KeyEnter)
		c.click("Make a copy")
		files("rough-water-2.json", "rough-water.json")
		p.wait(time.Second)
		c.click("Delete")
		p.wait(time.Second)
		c.click("Delete")
		c.click("Rough water")
		files("rough-water.json")
		p.wait(time.Second)
		c.click("Host a room")
		made := c.stored("Rough water", arena.Floor)
		c.until("the room, on the arena", func() bool { return c.play != nil && c.Top() == nil && c.play.World.Layout.Map().ID() == made.ID() })
	})
}
