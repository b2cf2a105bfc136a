package ui

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/shunt/shunt/game"
	"github.com/shunt/shunt/game/room"
	"github.com/shunt/shunt/peer/myrooms"
	"github.com/shunt/shunt/peer/settings"
	"github.com/shunt/shunt/peer/ui/internal/input"
	"github.com/shunt/shunt/peer/ui/internal/lang"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/signal/locale"
)

// The language is the whole program's, so no test in this file is parallel.
func speak(t *testing.T, tag string) {
	lang.Use(tag)
	t.Cleanup(func() { lang.Use(locale.English) })
}

// use clicks a control by its id, which is the same in every language.
func (c *computer) use(ids ...string) {
	c.party.t.Helper()
	for _, id := range ids {
		var bounds paint.Rect
		c.until("the control "+id, func() (offered bool) { bounds, offered = maps.Collect(c.Controls())[id]; return offered })
		c.held.Cursor, c.held.Button = bounds.Centre().Mul(c.pixels.X/c.Screen.W), true
		c.party.frames(1)
		c.held.Button = false
		c.party.wait(600 * time.Millisecond) // or the next would be half of a double click
	}
}

// fitting is a computer whose screens are searched for text that does not fit.
type fitting struct {
	*computer
	misfits map[string]bool
}

var (
	latinWord     = regexp.MustCompile(`[a-z]{3}`)
	sameInRussian = regexp.MustCompile(`Shunt|Enter|Shift|/help|https://\S+|Bolt|Clank|Dent|Ember|Fender`) // keys, commands and names
)

type drawnLine struct {
	text       string
	start, end paint.Vec
	height     float32
}

// misplaced draws a frame, and returns the level lines that leave the window or run into the next.
func (f fitting) misplaced() map[drawnLine]string {
	var lines []drawnLine
	f.OnLine = func(text string, start, end paint.Vec, height float32) {
		// In Russian, a text that went round the catalogue shows by its letters.
		if lang.Current() == "ru" && latinWord.MatchString(sameInRussian.ReplaceAllString(text, "")) {
			f.misfits[fmt.Sprintf("%q is not translated", text)] = true
		}
		if len(text) >= 4 && start.Y == end.Y {
			lines = append(lines, drawnLine{text, start, end, height})
		}
	}
	f.party.frames(1)
	f.OnLine = nil
	found := map[drawnLine]string{}
	for i, l := range lines {
		next := lines[min(i+1, len(lines)-1)]
		if l.start.X < 0 || l.end.X > f.pixels.X {
			found[l] = "leaves the window"
		} else if next.text != l.text && paint.Abs(next.start.Y-l.start.Y) < (l.height+next.height)/2+1 && next.start.X < l.end.X-1 && l.start.X < next.end.X-1 {
			found[l] = fmt.Sprintf("runs into %q", next.text)
		}
	}
	return found
}

// check notes the text that does not fit, on a phone held either way and on a desktop.
func (f fitting) check() {
	note := func(text, fault string) { f.misfits[fmt.Sprintf("%q %s at %v", text, fault, f.pixels)] = true }
	f.OnOverflow = func(text string) { note(text, "is cut short") }
	for _, s := range []struct {
		pixels paint.Vec
		device input.Kind
	}{{paint.V(390, 844), input.Finger}, {paint.V(844, 390), input.Finger}, {paint.V(568, 320), input.Finger}, {f.pixels, f.In.Last}} {
		f.pixels, f.In.Last = s.pixels, s.device
		if first := f.misplaced(); len(first) > 0 {
			// What has moved since is one of the game's names or markers, behind the menu.
			for l, fault := range f.misplaced() {
				if first[l] != "" {
					note(l.text, fault)
				}
			}
		}
	}
	f.OnOverflow = nil
}

// checkTabs is check for each tab of a screen, with the focus on each control, which may have a note.
func (f fitting) checkTabs() {
	f.check()
	for _, tab := range slices.Sorted(maps.Keys(maps.Collect(f.Controls()))) {
		if !strings.HasPrefix(tab, "tab ") {
			continue
		}
		f.use(tab)
		for id := range maps.Collect(f.Controls()) {
			f.Focus(id)
			f.check()
		}
	}
}

// visit checks each screen on the way through some controls, and closes them.
func (f fitting) visit(ids ...string) {
	f.party.t.Helper()
	for _, id := range ids {
		f.use(id)
		f.check()
	}
	f.CloseAll()
	f.party.frames(2)
}

func (f fitting) editArena() {
	f.use("Arena editor")
	f.check()
	f.click(lang.T("New pitch"))
	for _, id := range slices.Sorted(maps.Keys(maps.Collect(f.Controls()))) {
		if strings.HasPrefix(id, "tool:") {
			f.use(id)
			f.check()
			f.drag(paint.V(500, 300), paint.V(560, 340))
			f.check()
		}
	}
	f.visit("Share")
}

// learn follows the lesson to its end, and adds a phone.
func (f fitting) learn() {
	f.use("How to play")
	f.reaches(game.Lobby)
	f.hold(true, ebiten.KeyW, ebiten.KeyD)
	for ; !f.prefs.Settings.LearnedShips; f.party.wait(3 * time.Second) {
		f.check()
	}
	f.hold(false, ebiten.KeyW, ebiten.KeyD)
	f.visit("Add a phone")
	f.leave()
}

func (f fitting) tour() {
	p := f.party
	p.wait(time.Second)
	f.check()
	f.visit("Join a friend")
	f.visit("Replays")
	f.visit("My rooms", "New room")
	f.visit("Settings", "tab Account", "Reserve a name")
	f.visit("Settings", "tab Account", "Delete account")
	f.use("Settings")
	f.checkTabs()
	f.visit()
	f.editArena()
	f.learn()
	f.use("Host a room")
	f.reaches(game.Lobby)
	for _, mode := range []game.Mode{game.Ships, game.Sumo} {
		for _, ruleset := range mode.Rulesets() {
			rules := game.DefaultRules(mode).WithRuleset(ruleset)
			rules.Rounds, rules.Round = 1, 2*game.Second
			f.play.Session.Request(&room.SetRules{Rules: rules})
			p.wait(time.Second)
			f.check()
		}
		f.press(ebiten.KeyEscape)
		if mode == game.Sumo {
			f.checkTabs()
		}
		f.check()
		f.visit("tab Rules")
	}
	for _, entry := range []string{"Room options", "Players and phones", "Chat"} {
		f.press(ebiten.KeyEscape)
		f.visit(entry)
	}
	rules := game.DefaultRules(game.Sumo).WithRuleset(game.LastCar)
	rules.Rounds, rules.Round = 1, 2*game.Second
	f.play.Session.Request(&room.SetRules{Rules: rules})
	f.play.Session.Request(&room.SetMatch{Running: true})
	for _, phase := range []game.Phase{game.Playing, game.Podium} {
		f.reaches(phase)
		f.check()
	}
	p.wait(4 * time.Second)
	f.check()
	f.leave()
	f.use("Replays", "Watch the last match")
	f.check()
}

func TestTextFitsItsBoxInEveryLanguage(t *testing.T) {
	skipIfShort(t)
	for _, l := range locale.Languages() {
		t.Run(l.Tag, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				speak(t, l.Tag)
				p := newParty(t)
				withRooms := func(_ *computer, cfg *Config) { cfg.MyRooms = myrooms.Folder{Storage: myrooms.Dir(t.TempDir())} }
				f := fitting{p.start(p.online("Ada"), withArenas(), withRooms), map[string]bool{}}
				t.Cleanup(func() {
					for _, misfit := range slices.Sorted(maps.Keys(f.misfits)) {
						t.Error(misfit)
					}
				})
				f.tour()
			})
		})
	}
}

func TestNamesAndChatAreNeverTranslated(t *testing.T) {
	skipIfShort(t)
	synctest.Test(t, func(t *testing.T) {
		p := newParty(t)
		host, guest := p.start(p.online("Banana")), p.start(p.online("Cherry"))
		hostAndJoin(host, guest)
		speak(t, "de")
		guest.play.Session.Request(&room.Say{Text: "Banana"})
		host.sees("Cherry: Banana")
		check := func() {
			t.Helper()
			if host.shows("Banane") || host.shows("Kirsche") {
				t.Fatal("the screen says:", host.screenText())
			}
		}
		check()
		host.press(ebiten.KeyEscape)
		for _, tab := range []string{"tab Bots", "tab Players", "tab Standings"} {
			host.use(tab)
			check()
		}
		host.CloseAll()
		rules := game.DefaultRules(game.Sumo)
		rules.Rounds, rules.Round = 1, 15*game.Second
		host.play.Session.Request(&room.SetRules{Rules: rules})
		host.play.Session.Request(&room.SetMatch{Running: true})
		guest.hold(true, ebiten.KeyW)
		host.sees("Cherry fuhr über den Rand")
		host.until("the winner", func() bool { check(); return host.shows("gewinnt!") && host.shows("Heute Abend") })
	})
}

func TestTheLanguageIsTheFlagsOrTheSavedOneOrTheSystems(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		speak(t, locale.English)
		c := newParty(t).start()
		c.prefs.StartLanguage("", "ru")
		c.sees("Настройки")
		c.prefs.StartLanguage("de-AT", "ru")
		c.use("Settings")
		c.Focus("Language")
		c.press(ebiten.KeyArrowRight)
		c.sees("Idioma")
		c.party.wait(time.Second)
		if saved := settings.Open(c.home).Get().Language; saved != "es" {
			t.Fatalf("%q was saved", saved)
		}
		c.prefs.StartLanguage("", "ru")
		c.sees("Idioma")
	})
}

func TestEnterInAnInputMethodDoesNotSendTheMessage(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := newParty(t)
		c := p.start(p.online("Ada"))
		hostAndJoin(c)
		c.press(ebiten.KeyT)
		c.composing = "にほん"
		c.sees("にほん")
		c.composing, c.soft = "", "日本"
		if c.press(ebiten.KeyEnter); c.Top() == nil {
			t.Fatal("the chat has closed")
		}
		c.press(ebiten.KeyEnter)
		c.sees("Ada: 日本")
	})
}
