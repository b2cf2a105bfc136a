package ui

import (
	"slices"
	"testing"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/peer/settings"
	"github.com/shunt/shunt/peer/ui/internal/input"
)

func TestSettingsAreChangedAndSaved(t *testing.T) {
	skipIfShort(t)
	inVirtualTime(t, func(t *testing.T, p *party) {
		c := p.start()
		c.click("Settings")
		c.click("Name")
		c.write("wrong")
		c.shortcut(ebiten.KeyA)
		c.write("Ζή!")
		c.press(ebiten.KeyBackspace, ebiten.KeyArrowLeft)
		c.write("ω")
		c.click("7")
		c.click("Volume")
		c.press(ebiten.KeyArrowLeft, ebiten.KeyArrowDown, ebiten.KeyArrowLeft, ebiten.KeyArrowDown, ebiten.KeyEnter, ebiten.KeyTab, ebiten.KeySpace)
		c.click("Keys")
		c.click("Boost") // The topmost is the second player's.
		c.press(ebiten.KeyTab)
		c.sees("Pick another key")
		c.press(ebiten.KeyT)
		c.click("Network")
		c.click("Relay")
		c.write("relay.example/j/K7M2XQ")
		c.click("Hide my address")
		p.wait(time.Second)

		want := settings.Default()
		want.Name, want.Colour, want.Volume, want.Music, want.Fullscreen, want.Shake = "Ζωή", 6, 65, 65, true, false
		want.Relay, want.HideAddress, want.Keys[1][settings.Boost] = "https://relay.example", true, "T"
		if got := settings.Open(c.home).Get(); got != want {
			t.Fatalf("saved %+v\nwant  %+v", got, want)
		}

		// The new key drives, and no longer opens the chat.
		c.press(ebiten.KeyEscape)
		c.click("Play against bots")
		c.press(ebiten.KeyT)
		c.hold(true, ebiten.KeyT)
		c.driving("Ζωή", game.Boost)
	})
}

func TestKeysGoByPositionAndShortcutsByLetter(t *testing.T) {
	skipIfShort(t)
	inVirtualTime(t, func(_ *testing.T, p *party) {
		c := p.start()
		c.printed = map[input.Key]string{ebiten.KeyW: "z", ebiten.KeyA: "q", ebiten.KeyQ: "a"} // AZERTY
		c.click("Join a friend")
		c.write("old")
		c.shortcut(ebiten.KeyQ)
		c.write("new")
		c.sees("Invite new Paste")
		c.press(ebiten.KeyEscape)
		c.click("Play against bots")
		c.sees("Z Drive Q D Steer")
		c.hold(true, ebiten.KeyW)
		c.driving("Player", game.Throttle)
	})
}

func TestDamagedSettingsAreReported(t *testing.T) {
	inVirtualTime(t, func(t *testing.T, p *party) {
		c := p.start(func(c *computer, cfg *Config) {
			if err := c.home.Write("settings.json", []byte(`{"name": "Ada", "keys1_boost": "Trumpet", "vol`)); err != nil {
				t.Fatal(err)
			}
			cfg.Settings = settings.Open(c.home)
		})
		c.sees("settings-damaged-1.json")
		c.sees("Trumpet")
		c.press(ebiten.KeyEnter, ebiten.KeyEnter)
		c.hold(true, ebiten.KeySpace)
		c.driving("Ada", game.Boost)
	})
}

func TestAGamepadOrAFingerCanWrite(t *testing.T) {
	inVirtualTime(t, func(t *testing.T, p *party) {
		c := p.start()
		pad := c.plug(0)
		c.button(pad, input.PadDown, input.South)
		c.sees("Who is driving?")
		c.button(pad, input.South, input.PadRight, input.South, input.South, input.West, input.PadDown, input.South, input.Start)
		c.until("the name", func() bool { return c.prefs.Settings.Name == "BL" })

		phone := p.start()
		phone.tap("Join a friend")
		phone.tap("Invite")
		phone.soft = "k7m2xq"
		phone.sees("Room K7M2XQ")
		if phone.tap("Back"); phone.softUp {
			t.Fatal("the on-screen keyboard stayed up")
		}
	})
}

// reachable walks a screen with a gamepad's cross, and returns the controls that it meets.
func (c *computer) reachable(pad int) []string {
	seen := []string{c.FocusedID()}
	for i := 0; i < len(seen); i++ {
		for _, way := range []input.Buttons{input.PadUp, input.PadDown, input.PadLeft, input.PadRight} {
			c.Focus(seen[i])
			c.party.frames(1)
			if c.button(pad, way); !slices.Contains(seen, c.FocusedID()) {
				seen = append(seen, c.FocusedID())
			}
		}
	}
	return seen
}

// checkBounds fails if text or any part of a control is off the screen.
func (c *computer) checkBounds(name string) {
	t := c.party.t
	for id, r := range c.Controls() {
		if r.X < 0 || r.Y < 0 || r.X+r.W > c.Screen.W || r.Y+r.H > c.Screen.H {
			t.Errorf("%s: the control %q is off the screen", name, id)
		}
	}
	for _, shown := range c.texts {
		if at := shown.at; len(shown.text) > 7 && (at.X < 0 || at.Y < 0 || at.X > c.pixels.X || at.Y > c.pixels.Y) {
			t.Errorf("%s: %q is off the screen", name, shown.text)
		}
	}
}

// checkScreen also fails if a gamepad cannot reach a control that Tab does.
func (c *computer) checkScreen(name string) {
	c.checkBounds(name)
	var all []string
	for !slices.Contains(all, c.FocusedID()) {
		all = append(all, c.FocusedID())
		c.press(ebiten.KeyTab)
	}
	reached := c.reachable(0)
	if missed := slices.DeleteFunc(all, func(id string) bool { return slices.Contains(reached, id) }); len(missed) > 0 {
		c.party.t.Errorf("%s: a gamepad cannot reach %q", name, missed)
	}
}

func TestAGamepadReachesEveryControl(t *testing.T) {
	skipIfShort(t)
	for name, size := range map[string][2]float32{"landscape": {1920, 1080}, "portrait": {540, 960}} {
		t.Run(name, func(t *testing.T) {
			inVirtualTime(t, func(_ *testing.T, p *party) {
				c := p.start(p.online("Ada"))
				c.pixels.X, c.pixels.Y = size[0], size[1]
				c.plug(0)
				c.checkScreen("main menu")
				c.click("Join a friend")
				c.checkScreen("join")
				c.click("Back")
				c.click("Settings")
				for _, tab := range []string{"Player", "Keys", "Network", "Account"} {
					c.click(tab)
					c.checkScreen(tab)
				}
				c.click("Done")
				c.click("Host a room")
				c.click("More")
				for _, tab := range []string{"Invite", "Rules", "Bots", "Players", "Menu"} {
					c.click(tab)
					c.checkScreen(tab)
				}
				c.click("Chat")
				c.checkScreen("chat")
			})
		})
	}
}
