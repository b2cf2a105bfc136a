//go:build linux

package browser

import (
	"fmt"
	"strings"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/shunt/shunt/cmd/internal/drive"
)

// join follows a link that has a name in it, and returns once the game is on show.
func (t *tab) join(invite string, flags ...string) {
	t.Helper()
	t.enter(chromedp.Navigate(invite + "?" + strings.Join(append(flags, "json", "verbose", "name="+t.events.Name), "&")))
}

// enter does something that ends in a room.
func (t *tab) enter(how chromedp.Action[chromedp.Void]) {
	t.Helper()
	since := time.Now()
	t.do(how)
	t.await(t.events, since, func(e drive.Event) bool { return e.Event == "joined" || e.Event == "hosting" })
	t.until(`document.body.dataset.showing === "room"`)
}

// reload loads the page again, and returns once it is back in its room.
func (t *tab) reload() {
	t.Helper()
	t.enter(chromedp.Reload())
}

// menu opens the relay's front page.
func (t *tab) menu() {
	t.Helper()
	t.do(chromedp.Navigate(t.url + "/?json&verbose&name=" + t.events.Name))
	t.control("Settings")
}

// host opens a room from the menu, and returns its invite.
func (t *tab) host() string {
	t.Helper()
	t.menu()
	t.press("Host a room")
	t.control("ready")
	return t.await(t.events, t.events.Started, drive.Is("hosting")).Invite
}

// control waits for the game to offer a control, and returns where it is.
func (t *tab) control(id string) (x, y float64) {
	t.Helper()
	t.until("window.found = window.shunt?.controls?.()[%q]", id)
	at := eval[[2]float64](t, "found")
	return at[0], at[1]
}

// press clicks or taps the game's controls in turn.
func (t *tab) press(ids ...string) {
	t.Helper()
	for _, id := range ids {
		if x, y := t.control(id); t.touches {
			t.finger(input.DispatchTouchEventTypeTouchStart, x, y)
			t.lift(input.DispatchTouchEventTypeTouchEnd)
		} else {
			t.do(chromedp.MouseClickXY(x, y))
		}
		t.awaitFrames()
	}
}

// pressUntil presses a control again while the game, being busy, ignores it.
func (t *tab) pressUntil(id, script string) {
	t.Helper()
	t.eventually(id+" works", func() bool {
		if eval[bool](t, "!!("+script+")") {
			return true
		}
		t.press(id)
		return false
	})
}

// stopDrawing spares the processors. The game goes on, as it never waits for a frame.
func (t *tab) stopDrawing() {
	t.Helper()
	t.until("frameGap = 1e9")
}

// awaitFrames lets the game see a press and its release, and draw what they did.
func (t *tab) awaitFrames() {
	t.Helper()
	t.until("framesDrawn >= %d", eval[int](t, "framesDrawn")+3)
}

func (t *tab) finger(what input.DispatchTouchEventType, x, y float64) {
	t.Helper()
	call(t, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: what, TouchPoints: []*input.TouchPoint{{X: x, Y: y}}})
}

func (t *tab) lift(how input.DispatchTouchEventType) {
	t.Helper()
	call(t, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: how, TouchPoints: []*input.TouchPoint{}})
}

// Modifier keys, as Chromium numbers them.
const (
	withControl = 2
	withCommand = 4
	withShift   = 8
)

// keyDown presses the key at a place, which bears a label.
func (t *tab) keyDown(code, label string, modifiers int64) {
	t.Helper()
	virtual := map[string]int64{"Tab": '\t', "KeyV": 'V'}[code] // Chromium acts on these itself.
	event := input.DispatchKeyEventParams{
		Type: input.DispatchKeyEventTypeRawKeyDown, Code: code, Key: label, Modifiers: modifiers, WindowsVirtualKeyCode: virtual,
	}
	if len([]rune(label)) == 1 && modifiers&(withControl|withCommand) == 0 {
		event.Type, event.Text = input.DispatchKeyEventTypeKeyDown, label
	}
	call(t, input.DispatchKeyEvent, event)
}

func (t *tab) keyUp(code, label string) {
	t.Helper()
	call(t, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: input.DispatchKeyEventTypeKeyUp, Code: code, Key: label})
}

// hit presses and releases a key that is named by its label, such as Tab.
func (t *tab) hit(key string, modifiers int64) {
	t.Helper()
	t.keyDown(key, key, modifiers)
	t.keyUp(key, key)
	t.awaitFrames()
}

// shortcut presses Control and a letter.
func (t *tab) shortcut(letter string) {
	t.Helper()
	code := "Key" + strings.ToUpper(letter)
	t.keyDown("ControlLeft", "Control", withControl)
	t.keyDown(code, letter, withControl)
	t.keyUp(code, letter)
	t.keyUp("ControlLeft", "Control")
	t.awaitFrames()
}

// write replaces the text in the game's field that has the focus.
func (t *tab) write(text string) {
	t.Helper()
	t.shortcut("a")
	for _, letter := range text {
		t.keyDown("", string(letter), 0)
	}
	t.awaitFrames()
}

// typeOnScreen writes as an on-screen keyboard does, with no key events, and presses its Go.
func (t *tab) typeOnScreen(text string) {
	t.Helper()
	t.until(`document.activeElement.matches("#typing input")`)
	call(t, input.ImeSetComposition, input.ImeSetCompositionParams{Text: text})
	t.awaitFrames()
	call(t, input.InsertText, input.InsertTextParams{Text: text})
	t.do(chromedp.KeyEvent("\r"))
	t.awaitFrames()
}

// phone makes the tab a touch screen of a size.
func (t *tab) phone(width, height int64) {
	t.Helper()
	t.touches = true
	t.do(chromedp.EmulateViewport(width, height, density(), chromedp.EmulateMobile, chromedp.EmulateTouch))
}

// stored returns one of the documents that the game keeps in the browser.
func (t *tab) stored(name string) string {
	t.Helper()
	return eval[string](t, fmt.Sprintf("localStorage.getItem(%q) ?? ''", "shunt/"+name))
}
