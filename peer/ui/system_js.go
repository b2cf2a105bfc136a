package ui

import (
	"errors"
	"slices"
	"syscall/js"

	"github.com/shunt/shunt/peer/ui/internal/input"
)

// inBrowser is set where the game lives in a page, which has no Quit and no file paths.
const inBrowser = true

// systemServices has nothing to offer in a browser, whose clipboard and files
// belong to the page and come through Config.
func systemServices() (Clipboard, Files) { return nil, nil }

// display is the page around the game's picture, and what it was last told.
type display struct {
	page       js.Value // window.shunt
	fullscreen bool
	showing    string
	player     pagePlayer
}

// pagePlayer is what the page needs to come back as the same player after a reload.
type pagePlayer struct {
	name     string
	watching bool
}

// follow is called after each frame.
func (d *display) follow(a *app) {
	if d.page.IsUndefined() {
		d.page, d.fullscreen = js.Global().Get("shunt"), a.settings.Fullscreen
		if js.Global().Call("matchMedia", "(pointer: coarse)").Get("matches").Bool() {
			a.In.Last = input.Finger // so that a phone shows its controls before the first touch
		}
	}
	if a.drawn < warmUp {
		return
	}
	player, showing := pagePlayer{a.options().Name, d.page.Get("watching").Bool()}, "title"
	if a.play != nil {
		player.watching, showing = a.play.couch.Count() == 0, "room"
	} else if len(a.stack) > 0 {
		showing = "menu"
	}
	if a.drawn == warmUp {
		d.start(a)
	}
	if player != d.player || a.drawn == warmUp {
		d.player = player
		d.page.Call("setPlayer", player.name, player.watching)
	}
	if showing != d.showing {
		d.showing = showing
		d.page.Call("show", showing)
	}
	// The browser decides on full screen: it needs a tap or key to enter, and
	// leaves whenever the player asks it.
	if want := a.settings.Fullscreen; want != d.fullscreen && !d.page.Call("setFullscreen", want).Bool() {
		a.warn(errors.New("this browser has no full screen for pages"))
	}
	d.fullscreen = d.page.Call("isFullscreen").Bool()
	a.settings.Fullscreen = d.fullscreen
}

// start gives the page its functions. They need no lock: a page has one thread,
// and a frame never waits for the browser, so they run between frames.
func (d *display) start(a *app) {
	d.page.Set("controls", js.FuncOf(func(js.Value, []js.Value) any { return controls(a) }))
	d.page.Set("hide", js.FuncOf(func(js.Value, []js.Value) any { hide(a); return nil }))
	d.page.Set("tabLeaves", js.FuncOf(func(_ js.Value, args []js.Value) any {
		return d.showing == "title" && tabLeaves(a, args[0].Bool())
	}))
	d.page.Call("started")
}

// hide does what cannot wait for the next frame, since a hidden or closing page gets none.
func hide(a *app) {
	if a.play != nil {
		a.play.suspend(a)
	}
	if a.settings != a.saved {
		a.save()
	}
}

// tabLeaves reports whether Tab would go past the end of the menu, and so
// should move on to the rest of the page.
func tabLeaves(a *app, backward bool) bool {
	var ids []string
	for id := range a.Controls() {
		ids = append(ids, id)
	}
	if backward {
		slices.Reverse(ids)
	}
	if len(ids) > 0 && a.FocusedID() != ids[len(ids)-1] {
		return false
	}
	a.Focus("")
	return true
}

// controls tells scripts where the middle of each control is, in the page's pixels.
func controls(a *app) js.Value {
	out := js.Global().Get("Object").New()
	scale := js.Global().Get("innerWidth").Float() / float64(a.Screen.W)
	for id, bounds := range a.Controls() {
		at := bounds.Centre()
		out.Set(id, js.Global().Get("Array").New(float64(at.X)*scale, float64(at.Y)*scale))
	}
	return out
}

// suspend lets go of every control, and pauses a game that has no other players.
// A match that is under way then waits behind the menu for the player's return.
func (p *play) suspend(a *app) {
	for player := range p.view.Seats {
		p.session.SetInput(player, 0)
	}
	if p.online() {
		return
	}
	p.paused = true
	p.session.Pause(true)
	if a.top() == nil && !p.betweenMatches() {
		a.push(newRoomMenu(p, menuTab))
	}
}
