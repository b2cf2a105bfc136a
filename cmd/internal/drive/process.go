package drive

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"
)

// Patience is the timeout of every wait. It is long, for a busy machine.
const Patience = 45 * time.Second

// A Process is a running program whose output is being recorded.
type Process struct {
	Name    string
	Started time.Time
	cmd     *exec.Cmd
	ended   chan struct{}

	mu      sync.Mutex
	changed chan struct{} // closed and replaced on each new line
	events  []Event
	log     []string
}

// Start runs cmd under a name used in errors.
func Start(name string, cmd *exec.Cmd) (*Process, error) {
	stdout, outErr := cmd.StdoutPipe()
	stderr, errErr := cmd.StderrPipe()
	if err := errors.Join(outErr, errErr); err != nil {
		return nil, err
	}
	p := &Process{Name: name, Started: time.Now(), cmd: cmd, ended: make(chan struct{}), changed: make(chan struct{})}
	if err := cmd.Start(); err != nil {
		return nil, fmt.Errorf("starting %s: %w", name, err)
	}
	go func() {
		var readers sync.WaitGroup
		readers.Go(func() { p.read(stdout, true) })
		readers.Go(func() { p.read(stderr, false) })
		readers.Wait()
		_ = cmd.Wait() // Wait reports the status
		close(p.ended)
	}()
	return p, nil
}

func (p *Process) read(r io.Reader, events bool) {
	for lines := bufio.NewScanner(r); lines.Scan(); {
		e := Event{At: time.Now()}
		p.mu.Lock()
		if events && json.Unmarshal(lines.Bytes(), &e) == nil {
			p.events = append(p.events, e)
		}
		p.log = append(p.log, e.At.Format("04:05.000 ")+lines.Text())
		close(p.changed)
		p.changed = make(chan struct{})
		p.mu.Unlock()
	}
}

// Await returns the first event read after since that matches.
func (p *Process) Await(since time.Time, match func(Event) bool) (Event, error) {
	var found Event
	err := p.await(func() bool {
		for _, e := range p.events {
			if e.At.After(since) && match(e) {
				found = e
				return true
			}
		}
		return false
	})
	return found, err
}

// AwaitText waits until some line of output holds text, and returns that line.
func (p *Process) AwaitText(text string) (string, error) {
	var found string
	err := p.await(func() bool {
		for _, found = range p.log {
			if strings.Contains(found, text) {
				return true
			}
		}
		return false
	})
	return found, err
}

func (p *Process) await(done func() bool) error {
	deadline := time.After(Patience)
	for over := false; ; {
		p.mu.Lock()
		ok, changed := done(), p.changed
		p.mu.Unlock()
		if ok {
			return nil
		} else if over {
			return fmt.Errorf("%s ended before it printed what was awaited; its output:\n%s", p.Name, p.Log())
		}
		select {
		case <-changed:
		case <-p.ended:
			over = true
		case <-deadline:
			return fmt.Errorf("%s did not print what was awaited within %v; its output:\n%s", p.Name, Patience, p.Log())
		}
	}
}

// Events returns the events of one kind so far.
func (p *Process) Events(kind string) []Event {
	p.mu.Lock()
	defer p.mu.Unlock()
	var out []Event
	for _, e := range p.events {
		if e.Event == kind {
			out = append(out, e)
		}
	}
	return out
}

// Log returns the output so far, with long lines cut short and without the
// status events that merely follow another.
func (p *Process) Log() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	var out strings.Builder
	status := func(i int) bool { return i >= 0 && i < len(p.log) && strings.Contains(p.log[i], `"event":"status"`) }
	for i, line := range p.log {
		if !status(i-1) || !status(i) || !status(i+1) {
			fmt.Fprintf(&out, "%.400s\n", line)
		}
	}
	return out.String()
}

// Signal sends a signal, unless the process has ended.
func (p *Process) Signal(s os.Signal) { _ = p.cmd.Process.Signal(s) }

// Kill ends the process without warning and waits for it.
func (p *Process) Kill() {
	p.Signal(os.Kill)
	<-p.ended
}

// Wait returns the exit status once the process has ended.
func (p *Process) Wait() (int, error) {
	select {
	case <-p.ended:
		return p.cmd.ProcessState.ExitCode(), nil
	case <-time.After(Patience):
		return 0, fmt.Errorf("%s still runs after %v; its output:\n%s", p.Name, Patience, p.Log())
	}
}
