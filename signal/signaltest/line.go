// Package signaltest joins signaling clients to a hub in memory, over lines
// that can be delayed and cut. It runs under testing/synctest.
package signaltest

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net"
	"sync"
	"time"

	"github.com/shunt/shunt/signal"
)

// Line is one home's way to the relay.
type Line struct {
	delay time.Duration
	serve func(signal.Conn)

	mu    sync.Mutex
	cut   bool
	pipes []*pipe
}

// NewLine returns a line with a one-way delay. It runs serve, in a goroutine,
// on the relay's end of each connection.
func NewLine(delay time.Duration, serve func(signal.Conn)) *Line {
	return &Line{delay: delay, serve: serve}
}

// Dial is a signal.Config.Dial. Like TCP and the WebSocket upgrade it takes two
// round trips, and one begun while the line is cut never succeeds.
func (l *Line) Dial(ctx context.Context, _ string) (signal.Conn, error) {
	if l.isCut() {
		<-ctx.Done()
		return nil, ctx.Err()
	}
	select {
	case <-time.After(3 * l.delay):
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	up, down := l.newPipe(), l.newPipe()
	go l.serve(&end{in: up, out: down})
	home := &end{in: down, out: up}
	select {
	case <-time.After(l.delay):
	case <-ctx.Done():
	}
	if l.isCut() || ctx.Err() != nil {
		home.Close()
		return nil, errors.Join(errors.New("the line is down"), ctx.Err())
	}
	return home, nil
}

// Cut holds back all traffic, and tells neither end.
func (l *Line) Cut() { l.change(func() { l.cut = true }) }

// Restore ends a cut. Connections that are still open deliver what was held.
func (l *Line) Restore() { l.change(func() { l.cut = false }) }

// Rebind silences the open connections for good, as a change of address does.
// New ones work.
func (l *Line) Rebind() {
	l.change(func() {
		for _, p := range l.pipes {
			p.dead = true
		}
	})
}

func (l *Line) isCut() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.cut
}

func (l *Line) change(do func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	do()
	for _, p := range l.pipes {
		p.wake()
	}
}

// pipe is one direction of a connection. Line.mu guards it.
type pipe struct {
	line    *Line
	changed chan struct{}
	frames  []timed
	dead    bool
	closed  bool // by its reader
}

// timed is a frame in flight. One without data is the writer's close.
type timed struct {
	due  time.Time
	data []byte
}

func (l *Line) newPipe() *pipe {
	l.mu.Lock()
	defer l.mu.Unlock()
	p := &pipe{line: l, changed: make(chan struct{}, 1)}
	l.pipes = append(l.pipes, p)
	return p
}

func (p *pipe) wake() {
	select {
	case p.changed <- struct{}{}:
	default:
	}
}

func (p *pipe) put(data []byte) {
	if !p.closed {
		p.frames = append(p.frames, timed{due: time.Now().Add(p.line.delay), data: data})
		p.wake()
	}
}

type end struct{ in, out *pipe }

func (e *end) Read() ([]byte, error) {
	p := e.in
	for {
		var due <-chan time.Time
		p.line.mu.Lock()
		switch {
		case p.closed:
			p.line.mu.Unlock()
			return nil, net.ErrClosed
		case p.line.cut || p.dead || len(p.frames) == 0:
		case time.Until(p.frames[0].due) > 0:
			due = time.After(time.Until(p.frames[0].due))
		case p.frames[0].data == nil:
			p.line.mu.Unlock()
			return nil, io.EOF
		default:
			data := p.frames[0].data
			p.frames = p.frames[1:]
			p.line.mu.Unlock()
			return data, nil
		}
		p.line.mu.Unlock()
		select {
		case <-p.changed:
		case <-due:
		}
	}
}

func (e *end) Write(frame []byte) error {
	e.in.line.mu.Lock()
	defer e.in.line.mu.Unlock()
	if e.in.closed {
		return net.ErrClosed
	}
	if frame == nil {
		frame = []byte{}
	}
	e.out.put(bytes.Clone(frame))
	return nil
}

func (e *end) Close() error {
	e.in.line.mu.Lock()
	defer e.in.line.mu.Unlock()
	if !e.in.closed {
		e.in.closed, e.in.frames = true, nil
		e.in.wake()
		e.out.put(nil)
	}
	return nil
}
