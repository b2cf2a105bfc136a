package main

import (
	"bytes"
	"io"
	"sync/atomic"
	"time"
)

const (
	// maxQueuedWrites is a quarter of an hour of status events.
	maxQueuedWrites = 1024
	// flushTimeout is how long an exit waits for a reader that has stopped reading.
	flushTimeout = 2 * time.Second
)

// An asyncWriter is a Writer that never waits, so that a paused terminal or a full
// pipe cannot stop the game. When it is full it drops the oldest write.
type asyncWriter struct {
	writes  chan []byte
	done    chan struct{}
	dropped atomic.Int64
}

func newAsyncWriter(out io.Writer) *asyncWriter {
	w := &asyncWriter{writes: make(chan []byte, maxQueuedWrites), done: make(chan struct{})}
	go func() {
		defer close(w.done)
		for data := <-w.writes; data != nil; data = <-w.writes {
			_, _ = out.Write(data) // there is nowhere to report it
		}
	}()
	return w
}

func (w *asyncWriter) Write(data []byte) (int, error) {
	if len(data) > 0 {
		w.put(bytes.Clone(data))
	}
	return len(data), nil
}

func (w *asyncWriter) put(data []byte) {
	for {
		select {
		case w.writes <- data:
			return
		default:
		}
		select {
		case <-w.writes:
			w.dropped.Add(1)
		default:
		}
	}
}

// close waits for what is queued to be written.
func (w *asyncWriter) close() {
	w.put(nil)
	select {
	case <-w.done:
	case <-time.After(flushTimeout):
	}
}
