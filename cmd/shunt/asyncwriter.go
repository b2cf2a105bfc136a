package main

import (
	"bytes"
	"io"
	"sync/atomic"
	"time"
)

const (
	// spoolSize is a quarter of an hour of status events.
	spoolSize = 1024
	// spoolPatience is how long an exit waits for a reader that has stopped reading.
	spoolPatience = 2 * time.Second
)

// A spool is a Writer that never waits, so that a paused terminal or a full
// pipe cannot stop the game. When it is full it drops the oldest write.
type spool struct {
	writes  chan []byte
	done    chan struct{}
	dropped atomic.Int64
}

func newSpool(w io.Writer) *spool {
	s := &spool{writes: make(chan []byte, spoolSize), done: make(chan struct{})}
	go func() {
		defer close(s.done)
		for data := <-s.writes; data != nil; data = <-s.writes {
			_, _ = w.Write(data) // there is nowhere to report it
		}
	}()
	return s
}

func (s *spool) Write(data []byte) (int, error) {
	if len(data) > 0 {
		s.put(bytes.Clone(data))
	}
	return len(data), nil
}

func (s *spool) put(data []byte) {
	for {
		select {
		case s.writes <- data:
			return
		default:
		}
		select {
		case <-s.writes:
			s.dropped.Add(1)
		default:
		}
	}
}

// close waits for what is queued to be written.
func (s *spool) close() {
	s.put(nil)
	select {
	case <-s.done:
	case <-time.After(spoolPatience):
	}
}
