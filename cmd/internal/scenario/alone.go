package scenario

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"sync"
	"syscall"

	"github.com/shunt/shunt/cmd/internal/drive"
)

// ErrInterrupted says that a signal stopped a scenario, whose lab was removed.
var ErrInterrupted = errors.New("interrupted")

// Alone plays a scenario outside a test, with its files under dir.
func Alone(s Scenario, programs drive.Programs, dir string) ([]Figure, error) {
	interrupt := make(chan os.Signal, 1)
	signal.Notify(interrupt, os.Interrupt, syscall.SIGTERM)
	defer signal.Stop(interrupt)

	t := &standalone{dir: dir}
	var figures []Figure
	played := t.run(func() { figures = s.Play(t, programs) })
	select {
	case <-played:
	case <-interrupt:
		t.fail(ErrInterrupted)
		t.cleanUp() // which ends its programs, and so the scenario
		<-played
	}
	t.cleanUp()
	return figures, t.err
}

// standalone is a T for a program.
type standalone struct {
	dir string

	mu       sync.Mutex
	err      error // the first
	cleanups []func()
}

// run gives f a goroutine of its own, for Fatalf to end.
func (t *standalone) run(f func()) <-chan struct{} {
	done := make(chan struct{})
	go func() {
		defer close(done)
		f()
	}()
	return done
}

func (t *standalone) fail(err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.err == nil {
		t.err = err
	}
}

func (t *standalone) cleanUp() {
	t.mu.Lock()
	cleanups := t.cleanups
	t.cleanups = nil
	t.mu.Unlock()
	for _, f := range slices.Backward(cleanups) {
		<-t.run(f)
	}
}

func (t *standalone) Helper() {}

func (t *standalone) Fatalf(format string, args ...any) {
	t.fail(fmt.Errorf(format, args...))
	runtime.Goexit()
}

func (t *standalone) Cleanup(f func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.cleanups = append(t.cleanups, f)
}

func (t *standalone) TempDir() string {
	dir, err := os.MkdirTemp(t.dir, "")
	if err != nil {
		t.Fatalf("%v", err)
	}
	return dir
}
