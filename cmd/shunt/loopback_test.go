//go:build !js

package main

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/shunt/shunt/cmd/internal/drive"
	"github.com/shunt/shunt/relay"
)

// A program is the command line run inside this process, where leaks and races show.
type program struct {
	t      *testing.T
	name   string
	stop   context.CancelFunc
	done   chan struct{}
	status int

	mu             sync.Mutex
	stdout, stderr bytes.Buffer
	wrote          chan struct{}
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(data []byte) (int, error) { return f(data) }

func (p *program) into(buffer *bytes.Buffer) io.Writer {
	return writerFunc(func(data []byte) (int, error) {
		p.mu.Lock()
		defer p.mu.Unlock()
		select {
		case p.wrote <- struct{}{}:
		default:
		}
		return buffer.Write(data)
	})
}

// launch runs shunt without a window, in a home of its own unless args name one.
func launch(t *testing.T, name string, args ...string) *program {
	ctx, stop := context.WithCancel(context.Background())
	p := &program{t: t, name: name, stop: stop, done: make(chan struct{}), wrote: make(chan struct{}, 1)}
	args = append([]string{"--headless", "--json", "--no-lan", "--name", name, "--home", t.TempDir()}, args...)
	go func() {
		defer close(p.done)
		p.status = run(ctx, args, p.into(&p.stdout), p.into(&p.stderr))
	}()
	t.Cleanup(func() { p.leave() })
	return p
}

func startRelay(t *testing.T, config relay.Config) string {
	config.Listen, config.DataDir = "127.0.0.1:0", t.TempDir()
	server, err := relay.Start(config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := server.Close(); err != nil {
			t.Error(err)
		}
	})
	return server.URL()
}

func (p *program) output() (stdout, stderr string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.stdout.String(), p.stderr.String()
}

func (p *program) events(kind string) (events []drive.Event) {
	stdout, _ := p.output()
	for line := range strings.Lines(stdout) {
		var e drive.Event
		if err := json.Unmarshal([]byte(line), &e); err != nil {
			p.t.Fatalf("%s printed %q: %v", p.name, line, err)
		}
		if e.Event == kind {
			events = append(events, e)
		}
	}
	return events
}

func (p *program) await(kind string, match func(drive.Event) bool) drive.Event {
	p.t.Helper()
	deadline := time.After(drive.Patience)
	for over := false; ; {
		events := p.events(kind)
		if i := slices.IndexFunc(events, match); i >= 0 {
			return events[i]
		}
		if over {
			stdout, stderr := p.output()
			p.t.Fatalf("%s printed no such %s event:\n%s%s", p.name, kind, stdout, stderr)
		}
		select {
		case <-p.wrote:
		case <-p.done:
			over = true
		case <-deadline:
			over = true
		}
	}
}

func (p *program) first(kind string) drive.Event {
	p.t.Helper()
	return p.await(kind, drive.Is(kind))
}

func (p *program) leave() int {
	p.stop()
	<-p.done
	return p.status
}

func (p *program) exits(want int) *program {
	p.t.Helper()
	select {
	case <-p.done:
	case <-time.After(drive.Patience):
		p.t.Fatalf("%s does not exit", p.name)
	}
	if stdout, stderr := p.output(); p.status != want {
		p.t.Fatalf("%s exited with %d, want %d:\n%s%s", p.name, p.status, want, stdout, stderr)
	}
	return p
}

// fails checks that the program ends with a reason, and returns its message.
func (p *program) fails(reason string) string {
	p.t.Helper()
	e := p.exits(exitFailed).first("error")
	if _, stderr := p.output(); e.Reason != reason || e.Message == "" || !strings.Contains(stderr, e.Message) {
		p.t.Fatalf("%s failed with %q (%s) and printed %q; want %s", p.name, e.Reason, e.Message, stderr, reason)
	}
	return e.Message
}
