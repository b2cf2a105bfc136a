package ui

import (
	"maps"
	"slices"
	"strings"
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

// swipe drags a finger down the middle of the screen, by drawing units.
func (c *computer) swipe(by float32) {
	at := c.pixels.Mul(0.5)
	for _, y := range []float32{0, by * c.Scale()} {
		c.held.Touches = []input.Touch{{ID: 1, At: at.Plus(0, y)}}
		c.party.frames(1)
	}
	c.held.Touches = nil
	c.party.frames(1)
}

// touch swipes each control in turn into view, and taps it.
func (c *computer) touch(ids ...string) {
	c.party.t.Helper()
	for _, id := range ids {
		c.until("the control "+id+" to be in view", func() bool {
			r, offered := maps.Collect(c.Controls())[id]
			inView := r.Y >= 0 && r.Y+r.H <= c.Screen.H
			if offered && !inView {
				c.swipe(c.Screen.H/2 - r.Y)
			}
			return offered && inView
		})
		c.tapControl(id)
		c.party.wait(600 * time.Millisecond) // or the next would be half of a double tap
	}
}

// checkTargets fails for text under 12 pixels, and for a control that is under 44,
// overlaps another, or cannot be brought into view.
func (c *computer) checkTargets(name string) {
	t, scale := c.party.t, c.Scale()
	c.OnSmall = func(text string, size float32) {
		// Numbers on badges, the words of a crash and the logo are parts of pictures.
		if len(text) > 2 && !strings.HasSuffix(text, "!") && text != "Shunt" && text != "Shove your friends off" {
			t.Errorf("%s: %q is drawn at %.1f pixels", name, text, size)
		}
	}
	c.OnOverflow = func(text string) { t.Errorf("%s: %q is cut short", name, text) }
	c.party.frames(1)
	c.OnSmall, c.OnOverflow = nil, nil
	var lowest string
	controls := maps.Collect(c.Controls())
	for id, r := range controls {
		if min(r.W, r.H)*scale < 43.9 || r.X < 0 || r.X+r.W > c.Screen.W {
			t.Errorf("%s: %q is %.0f by %.0f pixels, at %.0f", name, id, r.W*scale, r.H*scale, r.X*scale)
		}
		for other, o := range controls {
			if id < other && min(r.X+r.W, o.X+o.W)-max(r.X, o.X) > 1 && min(r.Y+r.H, o.Y+o.H)-max(r.Y, o.Y) > 1 {
				t.Errorf("%s: %q overlaps %q", name, id, other)
			}
		}
		if low := controls[lowest]; r.Y+r.H > low.Y+low.H {
			lowest = id
		}
	}
	if r := controls[lowest]; r.Y+r.H > c.Screen.H {
		c.swipe(-1e4)
		if r = maps.Collect(c.Controls())[lowest]; r.Y+r.H > c.Screen.H {
			t.Errorf("%s: %q cannot be swiped into view", name, lowest)
		}
		c.swipe(1e4)
	}
}

func (c *computer) checkTabs(name string) {
	for _, id := range slices.Sorted(maps.Keys(maps.Collect(c.Controls()))) {
		if strings.HasPrefix(id, "tab ") {
			c.touch(id)
			c.checkTargets(name + " " + id)
		}
	}
}

// phoneSizes are in CSS pixels. The short one is sideways under a browser's bars.
var phoneSizes = map[string]paint.Vec{"upright": {X: 390, Y: 844}, "small": {X: 360, Y: 640}, "sideways": {X: 844, Y: 390}, "short": {X: 750, Y: 340}, "tiny": {X: 568, Y: 320}}

func TestEveryMenuFitsAFinger(t *testing.T) {
	skipIfShort(t)
	for name, size := range phoneSizes {
		t.Run(name, func(t *testing.T) {
			inVirtualTime(t, func(_ *testing.T, p *party) {
				c := p.start(p.online("Ada"), func(c *computer, _ *Config) { c.pixels = size })
				c.In.Last = input.Finger
				c.checkTargets("title")
				for _, path := range [][]string{
					{"Join a friend"}, {"Replays"}, {"Arena editor"}, {"Settings", "tab Keys", "Gamepad"},
					{"Settings", "tab Account", "Delete account"}, {"Settings", "tab Account", "Reserve a name"}, {"Settings"},
				} {
					c.CloseAll()
					p.frames(2)
					c.touch(path...)
					c.checkTargets(path[len(path)-1])
				}
				c.checkTabs("settings")
				c.touch("Done", "Host a room")
				c.reaches(game.Lobby)
				guest := p.start(p.online("Bob"))
				guest.menus.Join(c.play.Session.State().Invite.String(), guest.prefs.Options())
				c.vehicle("Bob")
				c.play.Session.Request(&room.SetSettings{Settings: room.Settings{Size: game.Seats, Bots: 6, Skill: room.Easy}})
				c.play.Session.Request(&room.SetPlaylist{Playlist: room.PartyMix()})
				c.play.Session.Request(&room.SetRules{Rules: game.DefaultRules(game.Sumo).WithRuleset(game.Football)})
				p.wait(10 * time.Second)
				c.checkTargets("lobby with teams")
				c.touch("menu")
				c.checkTabs("room")
				for _, path := range [][]string{{"tab Playlist", "Edit 0"}, {"tab Players", "More 1 1"}, {"tab Menu", "Room options"}, {"Players and phones"}} {
					c.touch(path...)
					c.checkTargets(path[len(path)-1])
					c.Pop()
					p.frames(2)
				}
			})
		})
	}
}

func TestTheInvitesWarningIsLegibleOnTheSmallestPhone(t *testing.T) {
	inVirtualTime(t, func(_ *testing.T, p *party) {
		c := p.start(p.online("Ada"), func(c *computer, _ *Config) { c.pixels = paint.V(320, 568) })
		c.tap("Host a room")
		c.sees("Copy link")
		c.line.Cut()
		c.sees("The relay is away")
		c.checkTargets("lobby")
	})
}

func TestASwipeScrollsAndPressesNothing(t *testing.T) {
	inVirtualTime(t, func(t *testing.T, p *party) {
		c := p.start(func(c *computer, _ *Config) { c.pixels = phoneSizes["short"] })
		c.In.Last = input.Finger
		p.frames(1)
		c.touch("Settings")
		before := c.prefs.Settings
		for _, id := range []string{"Volume", "Fullscreen"} {
			r := maps.Collect(c.Controls())[id]
			for y := float32(0); y < 40; y += 4 {
				c.held.Touches = []input.Touch{{ID: 1, At: r.Right().Plus(-r.W/2, -y).Mul(c.Scale())}}
				p.frames(1)
			}
			c.held.Touches = nil
			p.frames(2)
			if now := maps.Collect(c.Controls())[id]; now.Y > r.Y-30 || c.prefs.Settings.Volume != before.Volume || c.prefs.Settings.Fullscreen {
				t.Errorf("%s went from %v to %v, and the settings are %+v", id, r, now, c.prefs.Settings)
			}
		}
		if c.touch("Volume"); c.prefs.Settings.Volume == before.Volume {
			t.Error("a tap did not move the slider")
		}
	})
}

func TestAPhoneHasLargeControlsAStickAnywhereOnTheLeftAndAllScores(t *testing.T) {
	skipIfShort(t)
	for name, size := range phoneSizes {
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
		c.checkTargets("scores")
		c.tapControl("scores")

		rules := game.DefaultRules(game.Sumo).WithRuleset(game.LastCar)
		rules.Round, rules.Rounds = 5*game.Second, 1
		c.play.Session.Request(&room.SetMatch{})
		c.reaches(game.Lobby)
		c.play.Session.Request(&room.SetSettings{Settings: room.Settings{Size: game.Seats, Bots: 3, Skill: room.Easy}})
		c.play.Session.Request(&room.SetRules{Rules: rules})
		c.play.Session.Request(&room.SetMatch{Running: true})
		c.reaches(game.Countdown)
		p.wait(1500 * time.Millisecond)
		c.checkTargets("countdown")
		c.reaches(game.Scoreboard)
		c.sees("Vote for the next match")
		p.wait(3 * time.Second)
		c.checkTargets("podium")
		c.replays.Open()
		c.touch("Watch the last match", "knockouts")
		c.checkTargets("knockouts")
		c.touch("Back")
		c.checkTargets("replay")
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
