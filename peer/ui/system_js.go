package ui

import (
	"errors"
	"syscall/js"

	"github.com/shunt/shunt/peer/ui/internal/input"
)

// inBrowser is set where the game lives in a page, which has no Quit and no file paths.
const inBrowser = true

// systemServices has nothing to offer in a browser, whose clipboard and files
// belong to the page and come through Config.
func systemServices() (Clipboard, Files) { return nil, nil }

// display is the page around the game's picture.
type display struct {
	page       js.Value
	fullscreen bool
	showing    string
}

// follow is called after each frame. The browser has the last word on full
// screen: it needs a tap or key to enter, and leaves whenever the player asks it.
func (d *display) follow(a *app) {
	if d.page.IsUndefined() {
		d.page, d.fullscreen = js.Global().Get("shunt"), a.settings.Fullscreen
		if js.Global().Call("matchMedia", "(pointer: coarse)").Get("matches").Bool() {
			a.In.Last = input.Finger // so that a phone shows its controls before the first touch
		}
	}
	if a.drawn == warmUp {
		d.page.Set("controls", js.FuncOf(func(js.Value, []js.Value) any { return controls(a) }))
		d.page.Call("started")
	}
	if want := a.settings.Fullscreen; want != d.fullscreen && !d.page.Call("setFullscreen", want).Bool() {
		a.warn(errors.New("this browser has no full screen for pages"))
	}
	d.fullscreen = d.page.Call("isFullscreen").Bool()
	a.settings.Fullscreen = d.fullscreen
	showing := "title"
	if a.play != nil {
		showing = "room"
	} else if len(a.stack) > 0 {
		showing = "menu"
	}
	if showing != d.showing {
		d.showing = showing
		d.page.Call("show", showing)
	}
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
