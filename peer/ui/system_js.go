package ui

import (
	"errors"
	"slices"
	"strings"
	"syscall/js"

	"github.com/shunt/shunt/peer/ui/internal/input"
)

// systemServices has nothing to offer in a browser, whose clipboard and files
// belong to the page and come through Config.
func systemServices() (Clipboard, Files) { return nil, nil }

// platform is the page around the game's picture, and what it was last told.
type platform struct {
	frames     int
	page       js.Value // window.shunt
	fullscreen bool
	showing    string
	player     pagePlayer
}

// pagePlayer is what the page needs to come back as the same player after a reload.
type pagePlayer struct {
	name     string
	watching bool
	// sharing is set if a second player has half of the keyboard.
	sharing bool
}

// warmUp is the frames for which the page keeps its progress showing. The first ones compile code and shaders.
const warmUp = 4

// update is called after each frame.
func (p *platform) update(a *app) {
	if p.page.IsUndefined() {
		p.page, p.fullscreen = js.Global().Get("shunt"), a.prefs.Settings.Fullscreen
		if js.Global().Call("matchMedia", "(pointer: coarse)").Get("matches").Bool() {
			a.In.Last = input.Finger // so that a phone shows its controls before the first touch
		}
	}
	if p.frames++; p.frames < warmUp {
		return
	}
	player, showing := pagePlayer{a.prefs.Options().Name, p.page.Get("watching").Bool(), p.page.Get("sharing").Truthy()}, "title"
	if a.play != nil {
		player.watching, player.sharing, showing = a.play.Couch.Count() == 0, a.play.Couch.SharesKeyboard(), "room"
	} else if a.Top() != nil {
		showing = "menu"
	}
	if p.frames == warmUp {
		p.start(a)
	}
	if player != p.player || p.frames == warmUp {
		p.player = player
		p.page.Call("setPlayer", player.name, player.watching, player.sharing)
	}
	if showing != p.showing {
		p.showing = showing
		p.page.Call("show", showing)
	}
	// The browser decides on full screen: it needs a tap or key to enter, and
	// leaves whenever the player asks it.
	if want := a.prefs.Settings.Fullscreen; want != p.fullscreen && !p.page.Call("setFullscreen", want).Bool() {
		a.Warn(errors.New("this browser has no full screen for pages"))
	}
	p.fullscreen = p.page.Call("isFullscreen").Bool()
	a.prefs.Settings.Fullscreen = p.fullscreen
}

// start gives the page its functions. They need no lock: a page has one thread,
// and a frame never waits for the browser, so they run between frames.
func (p *platform) start(a *app) {
	p.page.Set("controls", js.FuncOf(func(js.Value, []js.Value) any { return controls(a) }))
	p.page.Set("hide", js.FuncOf(func(js.Value, []js.Value) any { hide(a); return nil }))
	p.page.Set("tabLeaves", js.FuncOf(func(_ js.Value, args []js.Value) any {
		return p.showing == "title" && tabLeaves(a, args[0].Bool())
	}))
	js.Global().Call("addEventListener", "hashchange", js.FuncOf(func(js.Value, []js.Value) any { openFragment(a); return nil }))
	p.page.Call("started")
	openFragment(a)
}

// openFragment opens the arena that the address carries. That is then kept, so a reload has no need of it.
func openFragment(a *app) {
	address := js.Global().Get("location")
	if fragment := address.Get("hash").String(); strings.HasPrefix(fragment, "#arena=") {
		a.editor.OpenLink(fragment)
		js.Global().Get("history").Call("replaceState", nil, "", address.Get("pathname").String()+address.Get("search").String())
	}
}

// hide does what cannot wait for the next frame, since a hidden or closing page gets none.
func hide(a *app) {
	if a.play != nil {
		a.play.Suspend(a.UI)
	}
	a.prefs.Save()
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
