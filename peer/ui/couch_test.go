package ui

import (
	"context"
	"encoding/binary"
	"fmt"
	"net"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/settings"
	"github.com/shunt/shunt/peer/ui/internal/input"
	"github.com/shunt/shunt/signal"
)

// fakePhones is a relay's connection to a screen, with phones that a test works.
type fakePhones struct {
	in     chan []byte
	closed chan struct{}
	close  func()

	mu       sync.Mutex
	told     map[uint32]string // all that each phone was sent
	sequence int
}

func (f *fakePhones) serve(_ *computer, cfg *Config) {
	f.in, f.closed, f.told = make(chan []byte, 64), make(chan struct{}), map[uint32]string{}
	f.close = sync.OnceFunc(func() { close(f.closed) })
	cfg.Options.Relay = "https://relay.example"
	cfg.Launcher.Dial = func(context.Context, string) (signal.Conn, error) { return f, nil }
}

func (f *fakePhones) Read() ([]byte, error) {
	select {
	case message := <-f.in:
		return message, nil
	case <-f.closed:
		return nil, net.ErrClosed
	}
}

func (f *fakePhones) Write(message []byte) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if id := binary.BigEndian.Uint32(message); id == 0 {
		f.say(0, `{"code":"CODE"}`)
	} else {
		f.told[id] += string(message[4:])
	}
	return nil
}

func (f *fakePhones) Close() error { f.close(); return nil }

func (f *fakePhones) say(id uint32, format string, values ...any) {
	f.in <- fmt.Appendf(binary.BigEndian.AppendUint32(nil, id), format, values...)
}

func (f *fakePhones) hello(id uint32, name string) {
	f.say(id, `{"hello":{"token":"token of %s","name":%q}}`, name, name)
}

func (f *fakePhones) hold(id uint32, buttons game.Input) {
	f.sequence++
	f.say(id, `{"controls":{"sequence":%d,"buttons":%d}}`, f.sequence, buttons)
}

func (f *fakePhones) hears(c *computer, id uint32, text string) {
	c.party.t.Helper()
	c.until(fmt.Sprint("phone ", id, " to hear ", text), func() bool {
		f.mu.Lock()
		defer f.mu.Unlock()
		return strings.Contains(f.told[id], text)
	})
}

func TestEightPhonesShareAScreenAndComeBackFromSleep(t *testing.T) {
	skipIfShort(t)
	inVirtualTime(t, func(t *testing.T, p *party) {
		var phones fakePhones
		c := p.start(phones.serve)
		c.click("Play against bots")
		c.click("Add a phone")
		c.sees("Scan this")
		for i, name := range strings.Fields("Ann Ben Cat Dan Eve Fay Gus Hal Ivy") {
			phones.hello(uint32(i+1), name)
		}
		phones.hears(c, 7, `"name":"Gus"`)
		phones.hears(c, 8, `"name":"Player"`)
		phones.hears(c, 9, `"notice":"full"`)
		c.checkBounds("players here")
		c.click("Done")

		phones.say(7, `{"rename":"Gran"}`)
		phones.say(7, `{"press":"colour"}`)
		c.vehicle("Gran")
		phones.hold(7, game.Drift)
		c.driving("Gran", game.Drift)
		c.driving("Gran", 0) // it has fallen silent
		seat := c.play.Shown.Local[7]
		p.wait(5 * time.Second)
		phones.hello(17, "Gus")
		phones.hold(17, game.Brake)
		c.driving("Gran", game.Brake)
		saved := settings.Open(c.home).Get().Couch[6]
		if colour := c.play.Shown.Roster.Drivers[seat].Colour; c.play.Shown.Local[7] != seat || saved != (settings.CouchPlayer{Name: "Gran", Colour: 8}) || colour != 8 {
			t.Errorf("saved %+v, in colour %d", saved, colour)
		}

		phones.say(2, `{"press":"ready"}`)
		c.reaches(game.Playing)
		c.until("a crash or a fall", func() bool { phones.hold(17, game.Brake); return c.vehicle("Gran").State != game.Driving })
		phones.hears(c, 17, `"buzz"`)
	})
}

func TestAPhoneKeepsItsPlaceFromRoomToRoomAndFindsItByName(t *testing.T) {
	skipIfShort(t)
	inVirtualTime(t, func(t *testing.T, p *party) {
		var phones fakePhones
		c := p.start(phones.serve)
		c.prefs.Settings.Couch[4] = settings.CouchPlayer{Name: "Gran", Colour: 9}
		seated := func(place int, name string) {
			t.Helper()
			c.until(fmt.Sprint(name, " to sit in place ", place), func() bool {
				seat := c.play.Shown.Local[place]
				return seat != game.NoSeat && c.play.Shown.Roster.Drivers[seat].Name == name && c.play.Couch.Players[place].Phone != nil
			})
		}
		c.click("Play against bots")
		c.click("Add a phone")
		c.sees("Scan this")
		for id := range uint32(3) {
			phones.say(id+1, `{"hello":{"token":"phone number %d"}}`, id)
		}
		seated(3, c.further(3))
		phones.say(1, `{"rename":"gran"}`)
		seated(5, "gran")
		phones.hears(c, 1, `"number":10`)
		phones.say(2, `{"rename":"Player"}`)
		seated(0, "Player")
		c.Focus("Phone 4")
		c.write("Zoë")
		c.press(ebiten.KeyEnter)
		phones.hears(c, 3, `"chosen":"Zoë"`)

		c.leave()
		phones.hears(c, 3, `"notice":"waiting"`)
		c.click("Play against bots")
		c.sees("Add a phone")
		seated(0, "Player")
		seated(3, "Zoë")
		seated(5, "gran")
		if n := c.play.Couch.Count(); n != 3 {
			t.Errorf("%d players", n)
		}
	})
}

func TestANameTypedWhileThereIsNoSeatIsKept(t *testing.T) {
	skipIfShort(t)
	inVirtualTime(t, func(_ *testing.T, p *party) {
		var phones fakePhones
		c := p.start(phones.serve)
		c.click("Play against bots")
		c.click("Add a phone")
		c.play.Session.Request(&room.SetSettings{Settings: room.Settings{Size: 1}})
		c.sees("Scan this")
		phones.hello(1, "Gus")
		p.wait(time.Second)
		phones.say(1, `{"rename":"Gran"}`)
		p.wait(3 * time.Second)
		phones.hears(c, 1, `"notice":"full"`)
		c.play.Session.Request(&room.SetSettings{Settings: room.Settings{Size: 2}})
		c.vehicle("Gran")
	})
}

func (h *fakeInput) Rumble(pad int, _ float32, _ time.Duration) { h.rumbled = append(h.rumbled, pad) }

func TestAGamepadIsReboundAndRumbles(t *testing.T) {
	skipIfShort(t)
	inVirtualTime(t, func(t *testing.T, p *party) {
		c := p.start()
		pad := c.plug(7)
		for _, label := range []string{"Settings", "Keys", "Gamepad", "Drive"} {
			c.click(label)
			p.wait(time.Second) // or it would count as a double click
		}
		c.button(pad, input.LeftBumper)
		want := settings.Layout{"LB", "LT X", "Left", "Right", "RT A", "RB B"}
		c.until("the buttons to be saved", func() bool { return settings.Open(c.home).Get().Buttons == want })
		c.press(ebiten.KeyEscape, ebiten.KeyEscape)
		c.click("Play against bots")
		c.reaches(game.Lobby)
		c.button(pad, input.South)
		c.held.Pads[pad].Buttons = input.LeftBumper
		c.driving("Player", game.Throttle)
		c.until("a crash or a fall", func() bool { return len(c.rumbled) > 0 })
		if c.rumbled[0] != 7 {
			t.Errorf("pads %v rumbled", c.rumbled)
		}
	})
}

func TestASecondPlayersNameIsRemembered(t *testing.T) {
	skipIfShort(t)
	inVirtualTime(t, func(_ *testing.T, p *party) {
		c := p.start()
		c.click("Play against bots")
		c.reaches(game.Lobby)
		c.press(ebiten.KeyJ, ebiten.KeyEscape)
		c.click("Players and phones")
		c.click("Keys 2")
		c.write("Zoë")
		c.press(ebiten.KeyEnter)
		c.vehicle("Zoë")
		p.wait(time.Second)

		again := p.start(func(_ *computer, cfg *Config) { cfg.Settings = settings.Open(c.home) })
		again.click("Play against bots")
		again.reaches(game.Lobby)
		again.press(ebiten.KeyJ)
		again.vehicle("Zoë")
		again.play.Session.Request(&room.SetMatch{Running: true})
		again.reaches(game.Playing)
		if hint := again.find("Boost").Y * again.Screen.H / again.pixels.Y; hint < again.play.Shown.Window.Y+again.play.Shown.Window.H {
			t.Error("the hints lie over the part of the screen that the camera fills")
		}
	})
}

func TestASecondPlayerGetsANicknameThatIsKeptUntilTheyChangeIt(t *testing.T) {
	inVirtualTime(t, func(t *testing.T, p *party) {
		c := p.start()
		c.click("Play against bots")
		c.sees("Drive about")
		c.press(ebiten.KeyJ)
		nickname := c.further(1)
		p.wait(time.Second)
		c.sees("Player 2 is " + nickname + ". To change the name, open the menu and choose Players and phones.")
		notice := c.texts[slices.IndexFunc(c.texts, func(s shownText) bool { return strings.HasPrefix(s.text, "Player 2 is ") })].at
		if lesson := c.find("Drive about, and stay away from the edge."); notice.Y < lesson.Y+40 {
			t.Errorf("the notice at %v covers the lesson at %v", notice, lesson)
		}
		if saved := settings.Open(c.home).Get().Couch[0].Name; saved != nickname || strings.Contains(nickname, "Player") {
			t.Errorf("%q was saved as %q", nickname, saved)
		}
		c.leave()
		c.click("Play against bots")
		c.sees("Drive about")
		c.press(ebiten.KeyJ)
		c.vehicle(nickname)
		c.press(ebiten.KeyEscape)
		c.click("Players")
		c.click("Rename")
		c.Focus("Keys 2")
		c.write("Bea")
		c.press(ebiten.KeyEnter)
		c.vehicle("Bea")
	})
}
