package drive

import (
	"io"
	"time"
)

// Follow records the output of a player that is not a process, such as a browser
// tab's console. The result cannot be signalled, killed or waited for.
func Follow(name string, output io.Reader) *Process {
	p := &Process{Name: name, Started: time.Now(), ended: make(chan struct{}), changed: make(chan struct{})}
	go func() {
		defer close(p.ended)
		p.read(output, true)
	}()
	return p
}
