package ui

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/ui/internal/input"
)

// inVirtualTime runs a test, beside the others, in virtual time.
func inVirtualTime(t *testing.T, test func(t *testing.T, p *party)) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) { test(t, newParty(t)) })
}

// skipIfShort leaves a test out of the race detector's short pass. The others start
// the same goroutines in far fewer frames.
func skipIfShort(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("too slow for -short")
	}
}

func TestTwoKeyPressesLeadToDrivingAgainstBots(t *testing.T) {
	inVirtualTime(t, func(t *testing.T, p *party) {
		c := p.start()
		c.press(ebiten.KeyEnter)
		c.sees("W Drive A D Steer S Reverse Shift Drift Space Boost")
		c.press(ebiten.KeyEnter)
		c.reaches(game.Playing)
		if seated := c.play.World.Seated(); seated != 6 || !c.shows("Space Boost") || !c.shows("You") {
			t.Fatalf("%d seats; the screen says %s", seated, c.screenText())
		}
		c.hold(true, ebiten.KeyArrowUp, ebiten.KeyD)
		c.driving("Player", game.Throttle.WithSteer(game.MaxSteer))

		c.press(ebiten.KeyEscape)
		c.sees("Paused")
		tick := c.play.World.Tick
		if p.wait(2 * time.Second); c.play.World.Tick > tick+2 {
			t.Fatal("the match ran on behind its menu")
		}
		c.click("Leave")
		c.sees("Play against bots")
	})
}

func TestAWholeMatchWithTwoOnACouchAndAGuest(t *testing.T) {
	skipIfShort(t)
	inVirtualTime(t, func(t *testing.T, p *party) {
		host, guest := p.start(p.online("Ada")), p.start(p.online("Ζωή"))
		hostAndJoin(host, guest)
		host.press(ebiten.KeyJ)
		guest.sees(host.further(1))
		host.sees("ms websocket")

		// The host picks two rounds of Last Car Standing, by mouse and by keys.
		host.press(ebiten.KeyTab)
		host.click("Points")
		host.click("Rounds")
		host.press(ebiten.KeyArrowLeft, ebiten.KeyEscape)
		guest.sees("Car Sumo: Last Car Standing No respawns")
		guest.sees("2 rounds of 1:30 · The Ring first")

		guest.press(ebiten.KeyEnter)
		guest.sees("Waiting 1/2")
		host.press(ebiten.KeyEnter)
		for round := range 2 {
			guest.reaches(game.Countdown)
			guest.sees([]string{"The Ring", "Pinball"}[round])
			guest.sees("Go!")
			// Each keyboard layout drives its own car, here backward off the edge.
			host.hold(true, ebiten.KeyArrowDown)
			guest.driving(host.further(1), game.Brake)
			guest.driving("Ada", 0)
			guest.sees(host.further(1) + " drove off the edge")
			host.hold(false, ebiten.KeyArrowDown)
			host.sees("You are a ghost")
			host.hold(true, ebiten.KeyS)
			host.sees("Ada drove off the edge")
			host.hold(false, ebiten.KeyS)
			host.sees("Ζωή takes round")
			guest.sees([]string{"Next round in", "Podium in"}[round])
		}
		for _, c := range p.computers {
			c.sees("Ζωή wins!")
			c.sees("2 wins")
		}
		host.press(ebiten.KeyEnter)
		guest.press(ebiten.KeyEnter)
		host.reaches(game.Countdown)
		if wins := host.vehicle("Ζωή").Wins; wins != 0 || !host.shows("Round 1/2") {
			t.Fatalf("the rematch starts with %d wins and %s", wins, host.screenText())
		}
	})
}

func TestOverheatingWarnsAndThenSaysWhy(t *testing.T) {
	skipIfShort(t)
	inVirtualTime(t, func(_ *testing.T, p *party) {
		c := p.start(p.online("Ada"))
		c.click("Host a room")
		c.click("Start")
		c.reaches(game.Playing)
		c.hold(true, ebiten.KeySpace, ebiten.KeyShiftLeft, ebiten.KeyA)
		c.sees("Too hot!")
		c.sees("You boosted too long")
	})
}

func TestGamepadsJoinAndMayBeUnplugged(t *testing.T) {
	skipIfShort(t)
	inVirtualTime(t, func(t *testing.T, p *party) {
		c := p.start()
		first, second := c.plug(7), c.plug(9)
		c.button(first, input.South)
		c.reaches(game.Lobby)
		c.button(first, input.South)
		c.button(second, input.North)
		c.held.Pads[first].Stick.X, c.held.Pads[second].Buttons = -0.5, input.RightBumper
		c.driving("Player", game.Input(0).WithSteer(-2))
		c.driving(c.further(1), game.Boost)
		if c.play.World.Match.Phase != game.Lobby {
			t.Fatal("the button that joined also started the match")
		}

		c.held.Pads = c.held.Pads[:second]
		c.sees("Player 2: plug your gamepad back in")
		c.driving(c.further(1), 0)
		second = c.plug(12)
		c.held.Pads[second].Buttons = input.South
		c.driving(c.further(1), game.Throttle)

		c.press(ebiten.KeyW, ebiten.KeyJ, ebiten.KeyJ)
		c.hold(true, ebiten.KeyA, ebiten.KeyPeriod)
		c.driving(c.further(2), game.Input(0).WithSteer(-game.MaxSteer))
		c.driving(c.further(3), game.Drift)

		c.held.Pads = c.held.Pads[:second]
		c.until("the seat of a gamepad that stays away to be freed", func() bool { return c.play.World.Seated() == 8 })
	})
}

func TestAPlayerWithNoSeatIsTold(t *testing.T) {
	skipIfShort(t)
	inVirtualTime(t, func(_ *testing.T, p *party) {
		c := p.start(p.online("Ada"))
		c.click("Host a room")
		c.click("Rules and bots")
		c.click("Bots")
		c.click("Seats")
		c.press(slices.Repeat([]input.Key{ebiten.KeyArrowLeft}, game.Seats)...) // one more than it takes to reach 1
		c.press(ebiten.KeyEscape, ebiten.KeyJ)
		c.sees("The room has no free seat")
		c.hold(true, ebiten.KeyArrowUp)
		c.driving("Ada", game.Throttle)
	})
}

func TestAShortTapCountsAndLosingFocusLetsGo(t *testing.T) {
	inVirtualTime(t, func(t *testing.T, p *party) {
		c := p.start()
		c.press(ebiten.KeyEnter)
		v := c.vehicle("Player")
		// One frame of a very fast display, within a single tick.
		c.held.JustDown = []input.Key{ebiten.KeySpace}
		c.frame(c.pixels, 0.001)
		c.frame(c.pixels, 0.001)
		c.until("the tap to warm the engine", func() bool { return v.Car.Heat > 0 || v.Vel.Len() > 0 })

		c.hold(true, ebiten.KeyD)
		c.driving("Player", game.Input(0).WithSteer(game.MaxSteer))
		c.held.Unfocused = true
		if p.frames(3); v.Input != 0 {
			t.Fatalf("input %#x is still held", v.Input)
		}
	})
}

func TestFingersDriveEitherWayUp(t *testing.T) {
	skipIfShort(t)
	for name, size := range map[string][2]float32{"landscape": {2532, 1170}, "portrait": {1170, 2532}} {
		t.Run(name, func(t *testing.T) {
			inVirtualTime(t, func(t *testing.T, p *party) {
				c := p.start(p.online("Ada"))
				c.pixels.X, c.pixels.Y = size[0], size[1]
				p.frames(1)
				c.tap("Host a room")
				c.tap("Rules and bots")
				c.tap("Pinball") // A wide arena, which a tall screen shows sideways.
				c.tap("Done")
				c.tap("Start")
				c.reaches(game.Playing)

				// A thumb that pushes up the screen turns the car that way.
				v, thumb := c.vehicle("Ada"), c.find("Drive")
				c.held.Touches = []input.Touch{{ID: 4, At: thumb}}
				p.frames(1)
				c.held.Touches[0].At.Y -= 200
				up := 3 * 16384 // of the world's angles
				if size[1] > size[0] {
					up = 2 * 16384
				}
				c.until("the car to head up the screen", func() bool {
					return max(int(v.Angle)-up, up-int(v.Angle)) < 2000 && v.Input.Has(game.Throttle)
				})
				c.held.Touches = append(c.held.Touches, input.Touch{ID: 5, At: c.find("Boost")})
				c.until("a second finger to boost", func() bool { return v.Input.Has(game.Boost) && v.Input.Has(game.Throttle) })
				c.held.Touches = nil
				c.driving("Ada", 0)
			})
		})
	}
}

func TestTwoOnACouchSailTheirOwnShips(t *testing.T) {
	skipIfShort(t)
	inVirtualTime(t, func(_ *testing.T, p *party) {
		host, guest := p.start(p.online("Ada")), p.start(p.online("Bob"))
		hostAndJoin(host, guest)
		host.play.Session.Request(&room.SetRules{Rules: game.DefaultRules(game.Ships)})
		host.press(ebiten.KeyJ)
		guest.sees(host.further(1))
		host.play.Session.Request(&room.SetMatch{Running: true})
		guest.reaches(game.Playing)
		host.hold(true, ebiten.KeyArrowDown)
		host.hold(true, ebiten.KeyW)
		guest.driving(host.further(1), game.Brake)
		guest.driving("Ada", game.Throttle)
		guest.sees("Wind")
	})
}
