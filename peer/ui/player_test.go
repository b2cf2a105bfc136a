package ui

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/peer/settings"
	"github.com/shunt/shunt/peer/ui/internal/input"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/signal"
	"github.com/shunt/shunt/signal/hub"
	"github.com/shunt/shunt/signal/signaltest"
)

const (
	frameTime = 40 * time.Millisecond
	// patience bounds every wait. Most tests spend it in virtual time.
	patience = 45 * time.Second
)

// fakeInput is an input.Source that a test works.
type fakeInput struct {
	held input.Sample
	// printed is what a keyboard other than QWERTY has on its keys.
	printed map[input.Key]string
	// rumbled lists the pads that were shaken.
	rumbled []int
	// soft is what the on-screen keyboard will type next, and softUp whether it shows.
	soft               string
	softUp, softSecret bool
	// composing is the word that an input method has not settled.
	composing string
}

func (h *fakeInput) Read(s *input.Sample) {
	*s = h.held
	s.Pads, s.Touches = slices.Clone(s.Pads), slices.Clone(s.Touches)
	for _, k := range s.JustDown {
		s.Down[k] = true
	}
	h.held.JustDown, h.held.Typed = nil, nil
}

func (h *fakeInput) KeyName(k input.Key) string { return h.printed[k] }

func (h *fakeInput) EditText(f input.TextField) input.TextEdit {
	edit := input.TextEdit{Before: f.Before + h.soft, Composing: h.composing, After: f.After}
	h.soft, h.softUp, h.softSecret = "", f.OnScreen, f.Secret
	return edit
}

func (h *fakeInput) StopEditing() { h.softUp = false }

type fakeClipboard struct {
	mu   sync.Mutex
	text string
}

func (c *fakeClipboard) Copy(text string) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.text = text
	return nil
}

func (c *fakeClipboard) Paste() (string, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.text, nil
}

// party is some computers whose screens all keep running while a test works one.
type party struct {
	t         testing.TB
	computers []*computer
	clipboard fakeClipboard
	hub       *hub.Hub
	hostKey   string // of the hub
}

func newParty(t testing.TB) *party { return &party{t: t} }

// computer is one running game, and what its screen says.
type computer struct {
	*app
	fakeInput
	party  *party
	pixels paint.Vec
	home   settings.Dir
	line   *signaltest.Line
	texts  []shownText
}

type shownText struct {
	text string
	at   paint.Vec
}

// start runs the game on a new computer.
func (p *party) start(prepare ...func(*computer, *Config)) *computer {
	c := &computer{party: p, pixels: paint.V(1280, 720), home: settings.Dir(p.t.TempDir())}
	cfg := Config{Settings: settings.Open(c.home), Clipboard: &p.clipboard}
	for _, f := range prepare {
		f(c, &cfg)
	}
	c.app = newApp(context.Background(), cfg, &c.fakeInput)
	c.OnText = func(text string, at paint.Vec) { c.texts = append(c.texts, shownText{text, at}) }
	p.t.Cleanup(c.close)
	p.computers = append(p.computers, c)
	p.frames(2)
	return c
}

// online names a player and puts them on a relay in memory. They hide their
// address, so that they open no socket and can live in virtual time.
func (p *party) online(name string) func(*computer, *Config) {
	if p.hub == nil {
		p.hub = hub.New(hub.Config{HostKey: p.hostKey})
		p.t.Cleanup(func() {
			p.hub.Close()
			time.Sleep(time.Minute) // Virtual, for cut lines to time out.
		})
	}
	return func(c *computer, cfg *Config) {
		c.line = signaltest.NewLine(10*time.Millisecond, func(conn signal.Conn) { p.hub.Serve(conn, hub.Origin{}) })
		cfg.Launcher.Dial = c.line.Dial
		cfg.Options.Name, cfg.Options.Relay, cfg.Options.RelayOnly = name, "https://relay.example", true
	}
}

func (p *party) frames(n int) {
	for range n {
		time.Sleep(frameTime)
		for _, c := range p.computers {
			c.texts = c.texts[:0]
			c.frame(c.pixels, float32(frameTime.Seconds()))
		}
	}
}

func (p *party) wait(d time.Duration) { p.frames(int(d / frameTime)) }

func (c *computer) screenText() string {
	var all strings.Builder
	for _, shown := range c.texts {
		all.WriteString(shown.text)
	}
	return all.String()
}

// shows reports whether text is on the screen, even if split across lines or colours.
func (c *computer) shows(text string) bool {
	squeeze := strings.NewReplacer(" ", "").Replace
	return strings.Contains(squeeze(c.screenText()), squeeze(text))
}

func (c *computer) until(what string, done func() bool) {
	c.party.t.Helper()
	for began := time.Now(); !done(); c.party.frames(1) {
		if time.Since(began) > patience {
			c.party.t.Fatalf("waited in vain for %s; the screen says: %s", what, c.screenText())
		}
	}
}

func (c *computer) sees(text string) {
	c.party.t.Helper()
	c.until(fmt.Sprintf("%q", text), func() bool { return c.shows(text) })
}

// find returns where exactly this text is, topmost first.
func (c *computer) find(text string) (at paint.Vec) {
	c.party.t.Helper()
	c.until(fmt.Sprintf("%q", text), func() bool {
		for _, shown := range slices.Backward(c.texts) {
			if at = shown.at; shown.text == text {
				return true
			}
		}
		return false
	})
	return at
}

// press taps keys in turn, each for less than a frame.
func (c *computer) press(keys ...input.Key) {
	for _, k := range keys {
		c.held.JustDown = []input.Key{k}
		c.party.frames(2)
	}
}

func (c *computer) hold(down bool, keys ...input.Key) {
	for _, k := range keys {
		c.held.Down[k] = down
	}
	c.party.frames(1)
}

func (c *computer) write(text string) {
	c.held.Typed = []rune(text)
	c.party.frames(2)
}

func (c *computer) shortcut(k input.Key) {
	c.hold(true, ebiten.KeyControl)
	c.press(k)
	c.hold(false, ebiten.KeyControl)
}

func (c *computer) click(text string) {
	c.party.t.Helper()
	c.held.Cursor, c.held.Button = c.find(text), true
	c.party.frames(1)
	c.held.Button = false
	c.party.frames(2)
}

func (c *computer) tap(text string) {
	c.party.t.Helper()
	c.tapAt(c.find(text))
}

// tapControl taps a control that shows a picture in place of its name.
func (c *computer) tapControl(id string) {
	c.tapAt(maps.Collect(c.Controls())[id].Centre().Mul(c.pixels.X / c.Screen.W))
}

func (c *computer) tapAt(at paint.Vec) {
	c.held.Touches = []input.Touch{{ID: 1, At: at}}
	c.party.frames(1)
	c.held.Touches = nil
	c.party.frames(2)
}

// plug connects a gamepad and returns its index.
func (c *computer) plug(id int) int {
	c.held.Pads = append(c.held.Pads, input.Pad{ID: id})
	c.party.frames(1)
	return len(c.held.Pads) - 1
}

func (c *computer) button(pad int, presses ...input.Buttons) {
	for _, b := range presses {
		c.held.Pads[pad].Buttons = b
		c.party.frames(1)
		c.held.Pads[pad].Buttons = 0
		c.party.frames(1)
	}
}

// vehicle is the one driven under a name, as this computer sees it.
func (c *computer) vehicle(name string) *game.Vehicle {
	c.party.t.Helper()
	var found *game.Vehicle
	c.until(name+"'s seat", func() bool {
		for seat := 0; c.play != nil && seat < game.Seats; seat++ {
			if v := &c.play.World.Vehicles[seat]; v.State != game.Vacant && c.play.Shown.Roster.Drivers[seat].Name == name {
				found = v
			}
		}
		return found != nil
	})
	return found
}

// further is the saved name of a further player on the couch, once they have one.
func (c *computer) further(player int) string {
	c.party.t.Helper()
	c.until("a name", func() bool { return c.prefs.Settings.Couch[player-1].Name != "" })
	return c.prefs.Settings.Couch[player-1].Name
}

// driving waits until this computer sees a vehicle apply an input.
func (c *computer) driving(name string, in game.Input) {
	c.party.t.Helper()
	v := c.vehicle(name)
	c.until(fmt.Sprintf("%s to apply input %#x", name, in), func() bool { return v.Input == in })
}

func (c *computer) reaches(phase game.Phase) {
	c.party.t.Helper()
	c.until(fmt.Sprint("phase ", phase), func() bool { return c.play != nil && c.play.World.Match.Phase == phase })
}

// hostAndJoin has the first computer open a room, and the rest paste its link.
func hostAndJoin(host *computer, guests ...*computer) {
	host.party.t.Helper()
	host.click("Host a room")
	host.click("Copy link")
	host.sees("Invite link copied")
	for _, guest := range guests {
		guest.click("Join a friend")
		guest.shortcut(ebiten.KeyV)
		guest.sees("Room " + string(host.play.Session.State().Invite.Code))
		guest.press(ebiten.KeyEnter)
		guest.reaches(game.Lobby)
	}
}
