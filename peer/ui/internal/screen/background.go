package screen

import (
	"context"
)

// Background runs work without holding up the window, and then, between
// frames, the function that it returns.
func (u *UI) Background(work func(ctx context.Context) (finish func())) {
	go func() { u.Post(work(u.ctx)) }()
}

// Post runs a function between frames. It is for other goroutines.
func (u *UI) Post(finish func()) {
	select {
	case u.finished <- finish:
	case <-u.ctx.Done():
	}
}

func (u *UI) finishBackground() {
	for {
		select {
		case finish := <-u.finished:
			finish()
		default:
			return
		}
	}
}

// Poller repeats background work while a screen is showing, one at a time.
type Poller struct {
	busy bool
	// Due is the UI.Time of the next run.
	Due float32
}

// Poll starts work if it is due, and then waits for interval seconds. Call it in every frame.
func (p *Poller) Poll(u *UI, interval float32, work func(context.Context) func()) {
	if p.busy || u.Time < p.Due {
		return
	}
	p.busy, p.Due = true, u.Time+interval
	u.Background(func(ctx context.Context) func() {
		finish := work(ctx)
		return func() { p.busy = false; finish() }
	})
}
