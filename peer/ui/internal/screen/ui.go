// Package screen is what all screens share: the stack that they open on, dialogs,
// toasts, layout and background work. It knows nothing of rooms or settings.
//
// To add a screen, give a type a Frame method and pass it to UI.Push.
package screen

import (
	"context"
	"runtime"
	"slices"

	"github.com/shunt/shunt/peer/ui/internal/input"
	"github.com/shunt/shunt/peer/ui/internal/paint"
	"github.com/shunt/shunt/peer/ui/internal/sound"
	"github.com/shunt/shunt/peer/ui/internal/widget"
)

// Screens are laid out in drawing units. The window is at least this many
// across, one way up or the other.
const LongSide, shortSide = 960, 540

// InBrowser is set where the game runs in a page, which has no Quit and no file paths.
const InBrowser = runtime.GOOS == "js"

// Screen is a menu or a dialog. Only the top one is drawn, over the game or the demo.
type Screen interface {
	// Frame draws the screen and acts on its controls.
	Frame(u *UI)
}

// UI is what every screen draws with, and the stack of open screens.
type UI struct {
	*widget.Kit
	clipboard Clipboard
	ctx       context.Context
	// finished carries the results of background work to the next frame.
	finished chan func()
	stack    []stacked
	toasts   []toast
	// toastArea is where toasts may go in this frame.
	toastArea paint.Rect
	// scrolled is how far the top screen's sheet has been pushed up.
	scrolled float32
}

type stacked struct {
	screen Screen
	// opener is the control that had the focus beneath it.
	opener string
	// scrolled is that of the screen beneath it.
	scrolled float32
}

// New returns a UI with no screen open. Its background work ends with ctx.
func New(ctx context.Context, source input.Source, clipboard Clipboard) *UI {
	u := &UI{
		Kit:       &widget.Kit{Canvas: paint.NewCanvas(), In: input.New(source), Synth: &sound.Synth{}},
		clipboard: clipboard, ctx: ctx, finished: make(chan func()),
	}
	u.Paste = u.PasteInto
	return u
}

// RunFrame reads the input and draws one frame, for a window of a size in pixels.
// behind draws what lies behind the top screen, which it is given and may be nil.
func (u *UI) RunFrame(pixels paint.Vec, dt float32, behind func(top Screen)) {
	scale := max(min(max(pixels.X, pixels.Y)/LongSide, min(pixels.X, pixels.Y)/shortSide), 0.01)
	u.In.Update(dt, scale)
	u.Reset(scale)
	u.Begin(paint.R(0, 0, pixels.X/scale, pixels.Y/scale), dt)
	u.toastArea = u.Screen.Move(0, toastsTop)
	u.finishBackground()
	top := u.Top()
	behind(top)
	// A screen opened in this frame waits for the next, with fresh input.
	if top != nil && u.Top() == top {
		top.Frame(u)
	}
	u.drawToasts()
	u.End()
}

// Push opens a screen on top of the others.
func (u *UI) Push(s Screen) {
	u.stack = append(u.stack, stacked{s, u.FocusedID(), u.scrolled})
	u.scrolled = 0
	u.Focus("")
}

// Pop closes the top screen.
func (u *UI) Pop() {
	last := len(u.stack) - 1
	u.Focus(u.stack[last].opener)
	u.scrolled, u.stack = u.stack[last].scrolled, u.stack[:last]
}

// Top is the screen that is drawn, or nil.
func (u *UI) Top() Screen {
	if len(u.stack) == 0 {
		return nil
	}
	return u.stack[len(u.stack)-1].screen
}

// Showing reports whether a screen is still open.
func (u *UI) Showing(s Screen) bool {
	return slices.ContainsFunc(u.stack, func(open stacked) bool { return open.screen == s })
}

// CloseAll closes every screen.
func (u *UI) CloseAll() { u.stack = nil }

// CloseMenus closes every screen but messages, which the player has yet to read.
func (u *UI) CloseMenus() {
	u.stack = slices.DeleteFunc(u.stack, func(s stacked) bool { _, keep := s.screen.(*Message); return !keep })
}
