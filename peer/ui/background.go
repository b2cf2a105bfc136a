package ui

import "context"

// background runs work without holding up the window, and then, between
// frames, the function that it returns.
func (a *app) background(work func(ctx context.Context) (finish func())) {
	go func() { a.post(work(a.ctx)) }()
}

// post runs a function between frames. It is for other goroutines.
func (a *app) post(finish func()) {
	select {
	case a.finished <- finish:
	case <-a.ctx.Done():
	}
}

// poller repeats background work while a screen is showing, one at a time.
type poller struct {
	busy bool
	due  float32
}

func (p *poller) poll(a *app, interval float32, work func(context.Context) func()) {
	if p.busy || a.Time < p.due {
		return
	}
	p.busy, p.due = true, a.Time+interval
	a.background(func(ctx context.Context) func() {
		finish := work(ctx)
		return func() { p.busy = false; finish() }
	})
}
